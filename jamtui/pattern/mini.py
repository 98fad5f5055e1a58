"""Mini-notation: parse it, list its words, and print it so that every Tidal reads it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from jamtui.pattern import mini_tree as tree
from jamtui.pattern.atoms import Kind, read_atom
from jamtui.pattern.errors import Unsupported
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.limits import check_length
from jamtui.pattern.mini_parser import MiniParser
from jamtui.pattern.mini_tree import MiniNode, Word

__all__ = ["MiniNode", "Word", "parse_mini", "print_mini", "words"]

# Tidal 1.7 reads the `2 e` of `c*2 e` as two eighths.
_RUNS_TOGETHER = re.compile(r"[*/@][0-9.%]+ [whqestfx][^A-Za-z]?$")


@lru_cache(maxsize=256)
def parse_mini(text: str, kind: Kind = "any") -> MiniNode:
    """The tree of a pattern string. A `kind` holds its words to that spelling, as Tidal would."""
    check_length(text)
    return MiniParser(text).read(kind)


def words(node: MiniNode) -> list[Word]:
    """The words that are played, in order: not rests, nor the numbers after `*` or in `(3,8)`."""
    inner: Iterable[MiniNode] = ()
    match node:
        case Word():
            return [node]
        case tree.Sequence():
            inner = node.steps
        case tree.Stack() | tree.Choice() | tree.Alternation() | tree.Polymeter():
            inner = node.parts
        case tree.Range():
            inner = (node.first, node.last)
        case tree.Modified():
            inner = (node.inner,)
    return [word for child in inner for word in words(child)]


def print_mini(node: MiniNode) -> str:
    """The same pattern in one spelling, which Tidal 1.7, 1.9 and 1.10 all read."""
    return " ".join(_steps(node)) if isinstance(node, tree.Sequence) else _step(node)


def _steps(sequence: tree.Sequence) -> list[str]:
    texts: list[str] = []
    for step in sequence.steps:
        # A polymeter's rate would swallow the steps after it.
        text = _step(step) if step is sequence.steps[-1] else _closed(step)
        if texts and _RUNS_TOGETHER.search(f"{texts[-1][-50:]} {text[:2]}"):
            text = _apart(step)
        texts.append(text)
    return texts


def _apart(node: MiniNode) -> str:
    """A step that starts with a bracket, and keeps its weight."""
    if isinstance(node, tree.Repeat | tree.Elongate):
        return _step(replace(node, inner=tree.Sequence(node.start, node.end, (node.inner,))))
    return f"[{_step(node)}]"


def _closed(node: MiniNode) -> str:
    return f"[{_step(node)}]" if isinstance(node, tree.Polymeter) and node.rate else _step(node)


def _operand(node: MiniNode, *bare: type) -> str:
    """A step that a sign can follow. Of modified steps, only the `bare` kinds need no brackets."""
    if isinstance(node, tree.Modified | tree.Range | tree.Variable) and not isinstance(node, bare):
        return f"[{_step(node)}]"
    return _closed(node)


def _joined(parts: Iterable[tree.Sequence | None], separator: str) -> str:
    return separator.join(print_mini(part) for part in parts if part)


def _step(node: MiniNode) -> str:
    signed = (tree.Fast, tree.Slow, tree.Euclid, tree.Degrade)
    match node:
        case Word():
            return _word(node.text)
        case tree.Variable():
            return f"^{node.name}"
        case tree.Sequence():
            return f"[{print_mini(node)}]"
        case tree.Stack():
            return f"[{_joined(node.parts, ', ')}]"
        case tree.Choice():
            return f"[{_joined(node.parts, ' | ')}]"
        case tree.Alternation():
            return f"<{_joined(node.parts, ', ')}>"
        case tree.Polymeter():
            rate = f"%{print_mini(node.rate)}" if node.rate else ""
            # Without the space, Tidal takes {- for the start of a comment.
            return f"{{{_joined(node.parts, ', ')}}}{rate}".replace("{-", "{ -")
        case tree.Range():
            return f"{_operand(node.first)} .. {_operand(node.last)}"
        case tree.Fast():
            return f"{_operand(node.inner)}*{_operand(node.factor)}"
        case tree.Slow():
            return f"{_operand(node.inner)}/{_operand(node.factor)}"
        case tree.Euclid():
            numbers = _joined((node.hits, node.steps, node.rotation), ",")
            return f"{_operand(node.inner, *signed[:2])}({numbers})"
        case tree.Degrade():
            chance = "" if node.chance == 0.5 else re.sub(r"(?<=\d)0+$", "", f"{node.chance:.12f}")
            return f"{_operand(node.inner, *signed[:3])}?{chance}"
        case tree.Repeat():
            return f"{_operand(node.inner, *signed)}!{node.count}"
        case tree.Elongate():
            return f"{_operand(node.inner, *signed)}@{_ratio(node.weight)}"
        case tree.Chord():
            message = "Tidal 1.7 reads no pattern inside a chord; write <c'maj e'min>"
            raise Unsupported(message, node.start, names=["'"])
    return "~"


def _word(text: str) -> str:
    """Versions spell voicings differently, so an unusual one is written out as its notes."""
    if text.count("'") < 2 or re.fullmatch(r"[^']*'[^']*'(?:[0-9]+|i+|o)", text):
        return text
    if not re.fullmatch(r"[-+]?(?:[0-9.]+|[a-g][sfn]*[0-9]*)?", root := text.partition("'")[0]):
        raise Unsupported(f"{root} is no note to build a chord on", names=[text])
    return f"[{', '.join(f'{note:g}' for note in read_atom(text, 'note'))}]"


def _ratio(value: Fraction) -> str:
    if value.denominator > 1000 and Fraction(float(value)) == value:
        return repr(float(value))
    return str(value).replace("/", "%")
