"""Reads mini-notation into its tree."""

import re
from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from jamtui.pattern import mini_tree as tree
from jamtui.pattern.atoms import RATIO, SPELLINGS, Kind, ratio, read_atom
from jamtui.pattern.errors import LimitError, PatternError
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.limits import MAX_BRACKETS, MAX_STEPS, exact, too_many_brackets
from jamtui.pattern.mini_tree import MiniNode, Sequence

_CLOSERS = {"[": "]", "{": "}", "<": ">", "(": ")"}
_EXPECTED: dict[Kind, str] = {
    "word": "a name",
    "note": "a number or a note name",
    "number": "a number",
    "int": "a whole number",
    "time": "a number",
    "bool": "t, f, 1 or 0",
    "any": "a name or a number",
}
_compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)


class MiniParser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.depth = 0

    def read(self, kind: Kind) -> MiniNode:
        try:
            node = self.layers(kind)
            if self.next:
                raise self.unexpected(kind)
        except PatternError as error:
            raise error if error.source else error.inside(self.text, self.at) from None
        return node

    @property
    def next(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, expression: str) -> str:
        match = _compiled(expression).match(self.text, self.at)
        if not match:
            return ""
        self.at = match.end()
        return match[0]

    def skip_spaces(self) -> None:
        while self.next.isspace():
            self.at += 1

    def sign(self) -> str:
        """Step over a sign and the spaces after it."""
        sign = self.next
        self.at += 1
        self.skip_spaces()
        return sign

    def unexpected(self, kind: Kind) -> PatternError:
        if not self.next:
            return PatternError(f"the pattern ends too soon; add {_EXPECTED[kind]}")
        if self.next in "]}>)":
            return PatternError(f"this {self.next} closes nothing; remove it")
        if self.next in "*/(!@_?":
            return PatternError(f"this {self.next} must come straight after a step or a [group]")
        return PatternError(f"expected {_EXPECTED[kind]} here, not {self.next!r}")

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_BRACKETS:
            raise too_many_brackets(self.at, self.text)

    def close(self, start: int, kind: Kind) -> None:
        opener = self.text[start]
        if not self.next:
            message = f"this {opener} is never closed; add {_CLOSERS[opener]}"
            raise PatternError(message, start, self.text)
        if self.next != _CLOSERS[opener]:
            if self.next in "]}>),|":
                raise PatternError(f"expected {_CLOSERS[opener]} here, to close the {opener}")
            raise self.unexpected(kind)
        self.at += 1

    def layers(self, kind: Kind) -> MiniNode:
        start = self.at
        first = self.sequence(kind)
        if (separator := self.next) not in (",", "|"):
            return first
        parts = self.parts(first, separator, kind)
        if self.next in (",", "|"):
            raise PatternError(", and | cannot be mixed; put one of them in [brackets]")
        return (tree.Stack if separator == "," else tree.Choice)(start, self.at, parts)

    def parts(self, first: Sequence, separator: str, kind: Kind) -> tuple[Sequence, ...]:
        parts = [first]
        while self.next == separator:
            self.at += 1
            parts.append(self.sequence(kind))
        return tuple(parts)

    def sequence(self, kind: Kind) -> Sequence:
        self.skip_spaces()
        start = self.at
        feet: list[list[MiniNode]] = [[]]
        while True:
            if self.next == ".":
                if self.text[self.at + 1 : self.at + 2] == ".":
                    raise PatternError(".. needs a number on each side, as in 0 .. 7")
                self.sign()
                feet.append([])
            elif part := self.part(kind):
                feet[-1].append(self.step(part, kind))
            else:
                break
        if len(feet) > 1 and not feet[-1]:
            feet.pop()
            if len(feet) == 1:
                dot = self.text.rindex(".", 0, self.at)
                raise PatternError("this . divides nothing; remove it", dot, self.text)
        steps: list[MiniNode] = (
            feet[0] if len(feet) == 1 else [_spanning(foot, start) for foot in feet]
        )
        whole = _spanning(steps, start)
        if self.next == "?" and steps:
            whole = _spanning([self.degrade(whole)], start)
            self.skip_spaces()
        return whole

    def step(self, part: MiniNode, kind: Kind) -> MiniNode:
        self.skip_spaces()
        if self.take(r"\.\.\s*"):
            if not (last := self.part(kind)):
                raise self.unexpected(kind)
            self.skip_spaces()
            return tree.Range(part.start, last.end, part, last)
        if self.next in ("@", "_"):
            weight, end = self.total(rf"[@_](?:{RATIO})?")
            if weight <= 0:
                raise PatternError("a step's weight must be above 0", end - 1, self.text)
            return tree.Elongate(part.start, end, part, weight)
        if self.next == "!":
            count, end = self.total(r"![0-9]*")
            if count > MAX_STEPS:
                message = f"over the limit of {MAX_STEPS:,} steps; repeat it less"
                raise LimitError(message, part.end, self.text)
            return tree.Repeat(part.start, end, part, max(int(count), 0))
        return part

    def total(self, expression: str) -> tuple[Fraction, int]:
        """The sum of a run of signs, such as `_ _` or `!2 !`, and where it ends."""
        total, end = Fraction(1), self.at
        while mark := self.take(expression):
            total += ratio(mark[1:]) - 1 if mark[1:] else 1
            end = self.at
            self.skip_spaces()
        return total, end

    def part(self, kind: Kind) -> MiniNode | None:
        if not (node := self.atom(kind)):
            return None
        depth = self.depth
        signs = ""
        while True:
            # Tidal allows a space before a sign, except after a name.
            if not (isinstance(node, tree.Word) and _hugs(node.text, kind)):
                self.skip_spaces()
            if self.next not in ("*", "/", "(", "?", "'"):
                self.depth = depth
                return node
            signs += self.next
            if kind in ("word", "bool", "time") and not re.fullmatch(r"\??[*/]?\(?\??", signs):
                raise PatternError(f"put the step before this {self.next} in [brackets]")
            self.deeper()
            node = self.modified(node)

    def modified(self, inner: MiniNode) -> MiniNode:
        if self.next == "?":
            return self.degrade(inner)
        if self.next == "(":
            return self.euclid(inner)
        if self.next == "'":
            names = []
            while self.take("'"):
                names.append(self.required("word"))
            return tree.Chord(inner.start, names[-1].end, inner, names[0], tuple(names[1:]))
        speed = tree.Fast if self.sign() == "*" else tree.Slow
        factor = self.required("time")
        # A sign after a bracketed factor belongs to the factor: a*<1 2>/2 is a*[<1 2>/2].
        if not isinstance(factor, tree.Word):
            self.skip_spaces()
            if self.next in ("*", "/"):
                self.deeper()
                factor = self.modified(factor)
        return speed(inner.start, factor.end, inner, factor)

    def required(self, kind: Kind) -> MiniNode:
        if self.next == "~" or not (node := self.atom(kind)):
            if self.next:
                raise PatternError(f"expected {_EXPECTED[kind]} here, not {self.next!r}")
            raise self.unexpected(kind)
        return node

    def degrade(self, inner: MiniNode) -> MiniNode:
        self.at += 1
        chance = self.take(r"[0-9]+(?:\.[0-9]+(?:e-?[0-9]+)?|e-?[0-9]+)")
        if self.next.isdigit():
            raise PatternError("a chance needs a decimal point, as in ?0.3")
        return tree.Degrade(inner.start, self.at, inner, float(exact(chance or "0.5")))

    def euclid(self, inner: MiniNode) -> MiniNode:
        start = self.at
        self.at += 1
        hits, *rest = self.parts(self.sequence("int"), ",", "int")
        self.close(start, "int")
        if len(rest) not in (1, 2):
            message = "a Euclidean rhythm takes two or three numbers, as in (3,8)"
            raise PatternError(message, start, self.text)
        return tree.Euclid(inner.start, self.at, inner, hits, rest[0], (*rest, None)[1])

    def atom(self, kind: Kind) -> MiniNode | None:
        start, first = self.at, self.next
        if first in ("[", "<", "{"):
            self.deeper()
            group = self.group(kind)
            self.depth -= 1
            return group
        if first == "^":
            name = self.take(r"\^[\w:.-]*")[1:]
            return tree.Variable(start, self.at, name)
        if text := self.take(SPELLINGS[kind]):
            try:
                read_atom(text, kind)
            except PatternError as error:
                raise error.inside(self.text, start) from None
            return tree.Word(start, self.at, text)
        # Tidal 1.10 also reads a lone `-` as a rest.
        if self.take(r"~|-(?![\w'])"):
            return tree.Rest(start, self.at)
        return None

    def group(self, kind: Kind) -> MiniNode:
        start, opener = self.at, self.next
        after = self.text[:start].rstrip()[-1:]
        if (
            kind != "any"
            and self.text.startswith("{-", start)
            and after
            and after in "[]<>{}(),|~."
        ):
            raise PatternError("Tidal takes {- for a comment here; put a space after the {")
        self.at += 1
        if opener == "[":
            inner = self.layers(kind)
            self.close(start, kind)
            return replace(inner, start=start, end=self.at)
        parts = self.parts(self.sequence(kind), ",", kind)
        self.close(start, kind)
        if opener == "<":
            return tree.Alternation(start, self.at, parts)
        if not self.take(r"\s*%"):
            return tree.Polymeter(start, self.at, parts, None)
        # As in Tidal, the rate takes every number up to the next bracket: `{a b}%4 2`.
        rate = self.sequence("time")
        if not rate.steps:
            raise PatternError("% needs a number of steps after it, as in {a b c}%4")
        return tree.Polymeter(start, rate.end, parts, rate)


def _hugs(word: str, kind: Kind) -> bool:
    return kind in ("word", "bool") or not word[-1].isdigit()


def _spanning(steps: list[MiniNode], start: int) -> Sequence:
    if not steps:
        return Sequence(start, start, ())
    return Sequence(steps[0].start, steps[-1].end, tuple(steps))
