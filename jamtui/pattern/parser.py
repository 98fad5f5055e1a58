"""Tidal source to a tree. Haskell that is not known is kept opaque; broken code is an error."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from jamtui.pattern.controls import kind_of_control
from jamtui.pattern.errors import PatternError
from jamtui.pattern.limits import MAX_DEPTH, check_length, too_deep
from jamtui.pattern.mini import parse_mini
from jamtui.pattern.tokens import KEYWORDS, Token, nest
from jamtui.pattern.tree import (
    Brackets,
    Call,
    Enumeration,
    Infix,
    Lambda,
    ListOf,
    Name,
    Negation,
    Node,
    Number,
    Opaque,
    Section,
    String,
    TupleOf,
)

# Tidal declares no fixity for `#`, `|+`, `<~` and the rest, so they all get Haskell's default.
_DEFAULT_FIXITY = (9, "left")
_FIXITIES = {
    operator: (precedence, side)
    for precedence, side, operators in (
        (9, "right", "."),
        (8, "right", "** ^ ^^"),
        (7, "left", "* / % `div` `mod` `rem` `quot`"),
        (6, "left", "+ -"),
        (6, "right", "<>"),
        (5, "right", "++ :"),
        (4, "left", "<$> <$ <*> <* *> == /= < <= > >= `elem`"),
        (3, "right", "&&"),
        (2, "right", "||"),
        (1, "left", ">> >>= &"),
        (1, "right", "=<<"),
        (0, "right", "$ $!"),
    )
    for operator in operators.split()
}
_TIDAL_OPERATOR = re.compile(r"#|<~|~>|\|[-+*/%<>]\|?|[-+*/%<>]\|")
_RESERVED = frozenset({"::", "=", "|", "<-", "->", "=>", "@", "~", ".."}) | KEYWORDS
_RUNS_TO_THE_END = frozenset({"\\", "let", "if", "case", "do"})

Tokens = Sequence[Token]


@lru_cache(maxsize=256)
def parse(source: str) -> Node:
    """The tree of one expression. A backticked operator keeps its backticks."""
    check_length(source)
    tokens = nest(source)
    if not tokens:
        raise PatternError('there is no pattern here; try s "bd*4"', 0, source)
    root = _Parser(source).expression(tokens)
    level = [root]
    for _ in range(MAX_DEPTH):
        for node in level:
            _check_mini_notation(node, source)
        if not (level := [child for node in level for child in children(node)]):
            return root
    raise too_deep(level[0].start, source)


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly inside one, in source order."""
    match node:
        case Name() | Number() | String():
            return ()
        case Call():
            return (node.function, *node.arguments)
        case Infix():
            return (node.left, node.right)
        case Brackets():
            return (node.inner,)
        case Section():
            return tuple(filter(None, (node.left, node.right)))
        case ListOf() | TupleOf():
            return node.items
        case Negation():
            return (node.operand,)
        case Lambda():
            return (node.body,)
        case Enumeration():
            return tuple(filter(None, (node.first, node.second, node.last)))
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all inside it: parents first, then left to right."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(children(node)))


def print_tree(root: Node, source: str) -> str:
    """The text of a parsed line: the tree's leaves, set in the layout of its source."""
    pieces, position = [], 0
    for node in walk(root):
        match node:
            case Name(name=text) | Number(text=text):
                pieces += [source[position : node.start], text]
            case String():
                pieces += [source[position : node.start], f'"{node.text}"']
            case _:
                continue
        position = node.end
    return "".join(pieces) + source[position:]


def _check_mini_notation(node: Node, source: str) -> None:
    """A control's string is certainly mini-notation, whatever unknown code surrounds it."""
    match node:
        case Call(function=Name(name=name), arguments=(String() as string,)):
            if (kind := kind_of_control(name)) and "\\" not in string.text:
                try:
                    parse_mini(string.text, kind)
                except PatternError as error:
                    raise error.inside(source, string.start + 1) from None


def _fixity(operator: str) -> tuple[int, str]:
    return _FIXITIES.get(operator, _DEFAULT_FIXITY)


def _is_operator(token: Token) -> bool:
    return token.kind == "operator" and token.text != "\\" and token.text not in _RESERVED


def _is_foreign(tokens: Tokens) -> bool:
    """Whether these tokens use syntax that has no node, before any that runs to the end."""
    for token in tokens:
        if token.text in _RUNS_TO_THE_END:
            return False
        if token.text in _RESERVED or token.text == "{" or token.kind in ("other", "comma"):
            return True
    return False


def _split(tokens: Tokens, separator: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.depth = 0

    def fail(self, message: str, offset: int) -> PatternError:
        return PatternError(message, offset, self.source)

    def expression(self, tokens: Tokens) -> Node:
        if _is_foreign(tokens):
            return Opaque(tokens[0].start, tokens[-1].end)
        self.depth += 1
        if self.depth > MAX_DEPTH // 2:
            raise too_deep(tokens[0].start, self.source)
        operands: list[Node] = []
        # Each waiting operator, and whether it is a minus sign with nothing on its left.
        waiting: list[tuple[Token, bool]] = []
        index = 0
        while True:
            if index < len(tokens) and tokens[index].text == "-":
                waiting.append((tokens[index], True))
                index += 1
            operand, index = self.application(tokens, index)
            operands.append(operand)
            if index == len(tokens):
                break
            while waiting and self.binds_first(waiting[-1][0], tokens[index]):
                _reduce(operands, *waiting.pop())
            waiting.append((tokens[index], False))
            index += 1
        while waiting:
            _reduce(operands, *waiting.pop())
        self.depth -= 1
        return operands[0]

    def binds_first(self, earlier: Token, later: Token) -> bool:
        (left, side), (right, later_side) = _fixity(earlier.text), _fixity(later.text)
        if left != right:
            return left > right
        if side != later_side and any(_TIDAL_OPERATOR.fullmatch(t.text) for t in (earlier, later)):
            message = f"{earlier.text} and {later.text} cannot be mixed; add brackets or a $"
            raise self.fail(message, later.start)
        return side == "left"

    def application(self, tokens: Tokens, index: int) -> tuple[Node, int]:
        atoms: list[Node] = []
        while index < len(tokens) and not _is_operator(tokens[index]):
            if tokens[index].text in _RUNS_TO_THE_END:
                atoms.append(self.open_ended(tokens[index:]))
                index = len(tokens)
            else:
                atoms.append(self.atom(tokens[index]))
                index += 1
        if not atoms:
            if index == len(tokens):
                raise self.fail(f"{tokens[-1].text} needs something after it", tokens[-1].start)
            raise self.fail(f"{tokens[index].text} needs something before it", tokens[index].start)
        if len(atoms) == 1:
            return atoms[0], index
        return Call(atoms[0].start, atoms[-1].end, atoms[0], tuple(atoms[1:])), index

    def open_ended(self, tokens: Tokens) -> Node:
        start, end = tokens[0].start, tokens[-1].end
        if _is_operator(tokens[-1]):
            raise self.fail(f"{tokens[-1].text} needs something after it", tokens[-1].start)
        arrow = next((i for i, token in enumerate(tokens) if token.text == "->"), 0)
        names, body = tokens[1:arrow], tokens[arrow + 1 :]
        simple = all(name.kind == "name" and name.text not in KEYWORDS for name in names)
        if tokens[0].text == "\\" and names and simple and body:
            return Lambda(start, end, tuple(name.text for name in names), self.expression(body))
        return Opaque(start, end)

    def atom(self, token: Token) -> Node:
        match token.kind:
            case "name":
                return Name(token.start, token.end, token.text)
            case "number":
                return Number(token.start, token.end, token.text)
            case "string":
                return String(token.start, token.end, token.text[1:-1])
            case "group":
                return self.round(token) if token.text == "(" else self.square(token)
        return Opaque(token.start, token.end)

    def round(self, group: Token) -> Node:
        start, end, inner = group.start, group.end, group.inner
        parts = _split(inner, ",")
        if not all(parts):
            return Opaque(start, end)
        if len(parts) > 1:
            return TupleOf(start, end, tuple(self.expression(part) for part in parts))
        first, last = inner[0], inner[-1]
        if len(inner) == 1 and _is_operator(first):
            return Section(start, end, first.text, None, None)
        if _is_operator(first) and first.text != "-":
            right = self.expression(inner[1:])
            if isinstance(right, Infix) and _TIDAL_OPERATOR.fullmatch(first.text):
                message = f"after ({first.text}, put the rest in brackets of its own"
                raise self.fail(message, right.start)
            return Section(start, end, first.text, None, right)
        if _is_operator(last):
            left = self.expression(inner[:-1])
            if last.text == "$" and isinstance(left, Infix) and left.operator == "$":
                raise self.fail("$ needs something after it", last.start)
            return Section(start, end, last.text, left, None)
        return Brackets(start, end, self.expression(inner))

    def square(self, group: Token) -> Node:
        start, end, inner = group.start, group.end, group.inner
        if any(token.text == "|" for token in inner):
            return Opaque(start, end)
        head, *tail = _split(inner, "..")
        parts = _split(head, ",") if head else []
        if not all(parts):
            comma = [token for token in head if token.text == ","][max(parts.index([]) - 1, 0)]
            raise self.fail("this comma needs an item on each side; remove it", comma.start)
        items = tuple(self.expression(part) for part in parts)
        if not tail:
            return ListOf(start, end, items)
        if len(items) not in (1, 2) or len(tail) > 1 or not tail[0]:
            return Opaque(start, end)
        second = items[1] if len(items) == 2 else None
        return Enumeration(start, end, items[0], second, self.expression(tail[0]))


def _reduce(operands: list[Node], operator: Token, is_sign: bool) -> None:
    right = operands.pop()
    if is_sign:
        operands.append(Negation(operator.start, right.end, right))
    else:
        left = operands.pop()
        operands.append(Infix(left.start, right.end, operator.text, left, right))
