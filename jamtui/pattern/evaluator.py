"""Works out the type of a tree, then its value."""

from collections.abc import Callable
from functools import partial
from typing import Any

from jamtui.pattern import inference, tree
from jamtui.pattern.atoms import Kind
from jamtui.pattern.controls import CONTROLS
from jamtui.pattern.core import Pattern
from jamtui.pattern.errors import PatternError, Unsupported
from jamtui.pattern.inference import MismatchError, Type, Variable, resolve, unify
from jamtui.pattern.library import LIBRARY
from jamtui.pattern.library.arithmetic import section
from jamtui.pattern.library.haskell import enumerate_from
from jamtui.pattern.library.registry import converter, curried
from jamtui.pattern.library.sounds import sound
from jamtui.pattern.limits import exact, spend
from jamtui.pattern.mini_pattern import mini_pattern
from jamtui.pattern.parser import parse

# A value is worked out only once the whole tree is typed, from the values of lambdas' parameters.
Values = dict[str, Any]
Scope = dict[str, Type]
Typed = tuple[Type, Callable[[Values], Any]]

_KINDS: dict[str, Kind] = {
    "String": "word",
    "Controls": "word",
    "Note": "note",
    "Double": "number",
    "Int": "int",
    "Time": "time",
    "Bool": "bool",
}


def evaluate(source: str) -> Pattern:
    """The pattern that a line stands for."""
    return _Evaluator(source).pattern(parse(source))


class _Evaluator:
    def __init__(self, source: str) -> None:
        self.source = source
        self.unknown: dict[str, int] = {}
        self.strings: list[tuple[tree.String, Variable]] = []
        self.literals: dict[int, Any] = {}
        self.mismatch: Unsupported | None = None

    def pattern(self, root: tree.Node) -> Pattern:
        type_, value = self.typed(root, {})
        self.expect(("P", Variable()), type_, root, "a line")
        # Strings come first, so that broken mini-notation is found even among unknown names.
        for string, variable in [] if self.mismatch else self.strings:
            self.literals[string.start] = self.string(string, variable)
        if self.unknown:
            names = list(self.unknown)
            message = f"jamtui cannot evaluate {', '.join(names[:5])}; real Tidal may play it"
            raise Unsupported(message, self.unknown[names[0]], self.source, names)
        if self.mismatch:
            raise self.mismatch
        pattern: Pattern = value({})
        return pattern

    def text(self, node: tree.Node) -> str:
        words = " ".join(self.source[node.start : node.end][:200].split())
        return words if len(words) <= 30 else words[:29] + "…"

    def expect(self, wanted: Type, found: Type, node: tree.Node, user: str) -> None:
        try:
            unify(wanted, found)
        except MismatchError:
            wants, has = inference.in_words(wanted), inference.in_words(found)
            other = f"is {has}" if has != wants else "is of another kind"
            message = f"{user} needs {wants} here, and {self.text(node)} {other}"
            self.mismatch = self.mismatch or Unsupported(
                message, node.start, self.source, [self.text(node)]
            )

    def foreign(self, name: str, offset: int) -> Typed:
        self.unknown.setdefault(name, offset)
        return Variable(), lambda _: None

    def typed(self, node: tree.Node, scope: Scope) -> Typed:
        match node:
            case tree.Name():
                return self.name(node.name, node.start, scope)
            case tree.Call():
                function = self.typed(node.function, scope)
                return self.call(function, node.function, node.arguments, scope)
            case tree.Number():
                return self.number(node)
            case tree.String() if "\\" not in node.text:
                self.strings.append((node, variable := Variable(inference.QUOTED)))
                return variable, lambda _: self.literals[node.start]
            case tree.Brackets():
                return self.typed(node.inner, scope)
            case tree.Infix(operator="$"):
                return self.call(self.typed(node.left, scope), node.left, (node.right,), scope)
            case tree.Infix():
                self.check_minus(node)
                function = self.name(node.operator.strip("`"), node.left.end, scope)
                return self.call(function, node, (node.left, node.right), scope)
            case tree.Negation():
                return self.call(self.name("negate", node.start, {}), node, (node.operand,), scope)
            case tree.Section():
                return self.section(node, scope)
            case tree.Lambda():
                return self.function(node.parameters, node.body, scope)
            case tree.ListOf():
                return self.listed(node.items, scope, list)
            case tree.Enumeration():
                ends = tuple(filter(None, (node.first, node.second, node.last)))
                return self.listed(ends, scope, enumerate_from, inference.NUMERIC)
            case tree.TupleOf():
                parts = [self.typed(item, scope) for item in node.items]
                type_ = ("()", *(part[0] for part in parts))
                return type_, lambda values: tuple(part[1](values) for part in parts)
        return self.foreign(self.text(node), node.start)

    def name(self, name: str, offset: int, scope: Scope) -> Typed:
        if name in scope:
            return scope[name], lambda values: values[name]
        if not (entry := LIBRARY.get(name)):
            return self.foreign(name, offset)
        signature = inference.read_signature(entry.signature)
        variables: dict[str, Variable] = {}
        type_, count = inference.instantiate(signature, variables), inference.arity(signature)
        if letter := entry.makes:
            return type_, lambda _: curried(
                partial(entry.function, converter(variables[letter])), count
            )
        return type_, lambda _: curried(entry.function, count)

    def call(
        self, function: Typed, node: tree.Node, arguments: tuple[tree.Node, ...], scope: Scope
    ) -> Typed:
        type_, head = function
        user = node.operator if isinstance(node, tree.Infix | tree.Section) else self.text(node)
        parts = []
        for argument in arguments:
            found, part = self.typed(argument, scope)
            parts.append(part)
            type_ = resolve(type_)
            if type(type_) is not tuple or type_[0] != "->":
                self.expect(arrow := ("->", Variable(), Variable()), type_, node, "an argument")
                type_ = arrow
            self.expect(type_[1], found, argument, user)
            type_ = type_[2]

        def value(values: Values) -> Any:
            spend(1)
            try:
                result = head(values)
                for part in parts:
                    result = result(part(values))
            except PatternError as error:
                raise error if error.source else error.inside(self.source, node.start) from None
            return result

        return type_, value

    def check_minus(self, node: tree.Infix) -> None:
        """`# speed -1` subtracts 1 from a control, which is never meant."""
        before = node.left
        while isinstance(before, tree.Infix):
            before = before.right
        if node.operator == "-" and isinstance(before, tree.Name) and len(before.name) > 1:
            digits = self.source[node.right.start - 1 : node.right.start + 1]
            if before.name in CONTROLS and digits[0] == "-" and digits[1].isdigit():
                message = f"a negative number needs brackets, as in {before.name} (-1)"
                raise PatternError(message, node.right.start - 1, self.source)

    def section(self, node: tree.Section, scope: Scope) -> Typed:
        name = node.operator.strip("`")
        operator = self.name(name, node.start + 1, scope)
        if not node.right:
            return self.call(operator, node, (node.left,) if node.left else (), scope)
        left, right, result = Variable(), Variable(), Variable()
        self.expect(("->", left, ("->", right, result)), operator[0], node, "a section")
        flipped = ("->", right, ("->", left, result))
        function = (flipped, lambda values: partial(section, name, operator[1](values)))
        return self.call(function, node, (node.right,), scope)

    def function(self, parameters: tuple[str, ...], body: tree.Node, scope: Scope) -> Typed:
        if not parameters:
            return self.typed(body, scope)
        name, argument = parameters[0], Variable()
        result, inner = self.function(parameters[1:], body, scope | {name: argument})
        return ("->", argument, result), lambda values: lambda given: inner(values | {name: given})

    def listed(
        self, items: tuple[tree.Node, ...], scope: Scope, gather: Callable[..., Any], needs: int = 0
    ) -> Typed:
        held, parts = Variable(needs), []
        for item in items:
            found, part = self.typed(item, scope)
            self.expect(held, found, item, "this list")
            parts.append(part)
        return ("[]", held), lambda values: gather([part(values) for part in parts])

    def number(self, node: tree.Number) -> Typed:
        try:
            radix = node.text[1:2] in ("x", "X", "o", "O")
            number = exact(str(int(node.text[:99], 0)) if radix else node.text)
        except PatternError as error:
            raise error.inside(self.source, node.start) from None
        if radix or node.text.isdigit():
            type_ = Variable(inference.NUMERIC)
            return type_, lambda _: converter(type_)(int(number))
        type_ = Variable(inference.NUMERIC | inference.FRACTIONAL)
        return type_, lambda _: converter(type_)(number)

    def string(self, node: tree.String, variable: Variable) -> Any:
        type_ = resolve(variable)
        if type(type_) is Variable and not self.unknown:
            unify(type_, ("P", Variable()))
            type_ = resolve(type_)
        if type(type_) is not tuple:
            return node.text
        held = resolve(type_[1])
        if type(held) is Variable:
            if self.unknown:
                return None
            whole = held.needs & inference.INTEGRAL
            held.bound = (
                "Int" if whole else "Double" if held.needs & ~inference.QUOTED else "String"
            )
            held = held.bound
        if held not in _KINDS:
            message = f"{self.text(node)} cannot be read as the kind of value that is needed here"
            self.mismatch = Unsupported(message, node.start, self.source, [self.text(node)])
            return None
        try:
            pattern = mini_pattern(node.text, _KINDS[held])
        except PatternError as error:
            raise error.inside(self.source, node.start + 1) from None
        # Where controls are wanted, a bare string names sounds.
        return sound(pattern) if held == "Controls" else pattern
