"""Turns the tree of mini-notation into a pattern."""

from functools import lru_cache, partial
from typing import Any

from jamtui.pattern import mini_tree as tree
from jamtui.pattern.atoms import Kind, chord_notes, read_atom
from jamtui.pattern.chance import one_of, thinned
from jamtui.pattern.core import ONE, Pattern, Time, fmap, pure, silence, stack
from jamtui.pattern.errors import PatternError, Unsupported
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import bind_clipped, from_both, varied
from jamtui.pattern.limits import check_events, steps
from jamtui.pattern.mini import parse_mini
from jamtui.pattern.timing import (
    euclid,
    euclidean,
    fast,
    from_list,
    late,
    slow,
    tabulated,
    time_cat,
)

_LARGEST_TABLE = 512


@lru_cache(maxsize=128)
def mini_pattern(text: str, kind: Kind) -> Pattern:
    pattern = _Builder(text).build(parse_mini(text, kind), kind)
    if pattern.constant or pattern.chancy:
        return pattern
    small = max(pattern.density, 1) * pattern.period <= _LARGEST_TABLE
    return tabulated(pattern) if small else pattern


class _Builder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.gambles = 0

    def next_offset(self) -> Time:
        """Each `?` and `|` reads chance at a slightly different time, so that they differ."""
        self.gambles += 1
        return Fraction(self.gambles - 1, 10_000)

    def build(self, node: tree.MiniNode, kind: Kind) -> Pattern:
        try:
            if isinstance(node, tree.Modified):
                return self.modified(node, self.build(node.inner, kind), kind)
            return self.plain(node, kind)
        except PatternError as error:
            raise error if error.source else error.inside(self.text, node.start) from None

    def plain(self, node: tree.MiniNode, kind: Kind) -> Pattern:
        match node:
            case tree.Word():
                return stack(map(pure, read_atom(node.text, kind)))
            case tree.Sequence():
                return self.sequence(node, kind)[1]
            case tree.Stack():
                return stack(self.build(part, kind) for part in node.parts)
            case tree.Choice():
                return one_of([self.build(part, kind) for part in node.parts], self.next_offset())
            case tree.Alternation():
                return stack(_at_rate(pure(ONE), *self.sequence(p, kind)) for p in node.parts)
            case tree.Polymeter():
                parts = [self.sequence(part, kind) for part in node.parts]
                rate = self.build(node.rate, "time") if node.rate else pure(parts[0][0])
                return stack(_at_rate(rate, *part) for part in parts)
            case tree.Range():
                ends = [self.build(node.first, kind), self.build(node.last, kind)]
                return varied(_from_to, ends, bind_clipped)
            case tree.Variable():
                name = f"^{node.name}"
                raise Unsupported(f"{name} is a value that only Tidal holds", names=[name])
        return silence()

    def sequence(self, node: tree.Sequence, kind: Kind) -> tuple[Time, Pattern]:
        """A sequence's length in steps, and its pattern."""
        weighted: list[tuple[Time, Pattern]] = []
        for step in node.steps:
            weight = step.weight if isinstance(step, tree.Elongate) else ONE
            copies = len(steps(step.count)) if isinstance(step, tree.Repeat) else 1
            weighted += [(weight, self.build(step, kind))] * copies
        size = sum((weight for weight, _ in weighted), Fraction(0))
        if len(weighted) == 1 and weighted[0][1].constant:
            return size, weighted[0][1]
        return size, time_cat(weighted)

    def modified(self, node: tree.Modified, inner: Pattern, kind: Kind) -> Pattern:
        match node:
            case tree.Fast():
                return varied(lambda rate: fast(rate, inner), [self.build(node.factor, "time")])
            case tree.Slow():
                return varied(lambda rate: slow(rate, inner), [self.build(node.factor, "time")])
            case tree.Degrade():
                return thinned(node.chance, inner, self.next_offset())
            case tree.Euclid():
                numbers = [self.build(node.hits, "int"), self.build(node.steps, "int")]
                numbers.append(self.build(node.rotation, "int") if node.rotation else pure(0))
                rhythm = _truths if kind == "bool" else euclid
                return varied(partial(rhythm, source=inner), numbers)
            case tree.Chord():
                names = [self.build(part, "word") for part in (node.name, *node.modifiers)]
                return varied(partial(_chord, kind), [inner, *names], bind_clipped)
        return inner


def _at_rate(rate: Pattern, size: Time, pattern: Pattern) -> Pattern:
    if not size:
        return pattern
    return varied(lambda steps_a_cycle: fast(steps_a_cycle / size, pattern), [rate])


def _truths(hits: int, count: int, rotation: int, source: Pattern) -> Pattern:
    """In a pattern of truths, the steps between the hits are false, not rests."""
    if not count:
        return silence()
    truths = from_both(lambda hit, truth: hit == truth, from_list(euclidean(hits, count)), source)
    return late(Fraction(-rotation, count), truths)


def _from_to(first: Any, last: Any) -> Pattern:
    if isinstance(first, str | bool):
        return from_list([first, last])
    low, high = sorted((first, last))
    # Haskell's ranges of fractions run up to half a step past their end.
    count = int(high - low + 1.5) if not isinstance(low, int) else high - low + 1
    check_events(count)
    values = [low + step for step in steps(count)]
    return from_list(values if first <= last else values[::-1])


def _chord(kind: Kind, root: float, name: str, *modifiers: str) -> Pattern:
    notes = stack(map(pure, chord_notes(root, name, list(modifiers))))
    return fmap(int, notes) if kind == "int" else notes
