"""Functions that change a pattern only at some times, or only some of its events."""

from collections.abc import Callable
from functools import reduce
from math import floor
from typing import Any

from jamtui.pattern.core import (
    HALF,
    NEVER,
    ONE,
    Hap,
    Pattern,
    Time,
    Transform,
    keep,
    onset_of,
    pure,
    shared,
    silence,
    stack,
)
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import bind_clipped, varied
from jamtui.pattern.library.arithmetic import Comparison
from jamtui.pattern.library.registry import CHANGE, EFFECT, define
from jamtui.pattern.library.time import inside
from jamtui.pattern.limits import steps
from jamtui.pattern.timing import cat, compress, fastcat, late, switch, zoom

_CHANGED = f"({CHANGE}) -> {CHANGE}"


@define("every", f"P Int -> {_CHANGED}", patterned=1)
def _every(count: int, change: Transform, source: Pattern, offset: int = 0) -> Pattern:
    if not count:
        return source
    period = abs(count)
    return switch(lambda t: floor(t) % count == offset, change(source), source, period, 1 / period)


@define("every'", f"P Int -> P Int -> {_CHANGED}")
def _every_from(counts: Pattern, offsets: Pattern, change: Transform, source: Pattern) -> Pattern:
    return varied(lambda n, at: _every(n, change, source, at), [counts, offsets], bind_clipped)


@define("foldEvery", f"[Int] -> {_CHANGED}")
def _fold_every(counts: list[int], change: Transform, source: Pattern) -> Pattern:
    return reduce(lambda pattern, count: _every(count, change, pattern), counts[::-1], source)


@define("whenmod", f"P Time -> P Time -> {_CHANGED}", patterned=2)
def _whenmod(length: Time, start: Time, change: Transform, source: Pattern) -> Pattern:
    period = abs(length.numerator) or 1
    share = min(max(float(1 - start / length), 0), 1)
    return switch(lambda t: t % length >= start, change(source), source, period, share).unsteady()


@define("ifp", f"(Int -> Bool) -> ({CHANGE}) -> {_CHANGED}")
def _if(test: Callable[[int], bool], then: Transform, other: Transform, source: Pattern) -> Pattern:
    return switch(lambda time: test(floor(time)), then(source), other(source), NEVER)


@define("when", f"(Int -> Bool) -> {_CHANGED}")
def _when(test: Callable[[int], bool], change: Transform, source: Pattern) -> Pattern:
    return _if(test, change, lambda same: same, source)


@define("brak", CHANGE)
def _brak(source: Pattern) -> Pattern:
    return _every(2, lambda p: late(Fraction(1, 4), fastcat([p, silence()])), source, 1)


@define("filterWhen", f"(Time -> Bool) -> {CHANGE}")
def _filter_when(test: Callable[[Time], bool], source: Pattern) -> Pattern:
    opens = test.bound if isinstance(test, Comparison) and test.sign in (">=", ">") else None
    closes = test.bound if isinstance(test, Comparison) and test.sign in ("<", "<=") else None

    def query(begin: Time, end: Time) -> list[Hap]:
        if opens is not None and begin < end <= opens:
            return []
        return [hap for hap in source.query(begin, end) if test(onset_of(hap))]

    def onset_query(begin: Time, end: Time) -> list[Hap]:
        if opens is None and closes is None:
            return query(begin, end)
        if (not test(begin)) if opens is None else end <= opens:
            return []
        haps = source.onset_query(begin, end)
        return haps if test(begin) and test(end) else [h for h in haps if test(onset_of(h))]

    pattern = Pattern(query, source, period=NEVER)
    pattern.onset_query = onset_query
    return pattern


@define("filterValues", f"(a -> Bool) -> {CHANGE}")
def filter_values(test: Callable[[Any], bool], source: Pattern) -> Pattern:
    return keep(lambda hap: test(hap[4]), source)


@define("within", f"(Time, Time) -> {_CHANGED}")
def _within(span: tuple[Time, Time], change: Transform, source: Pattern) -> Pattern:
    def covered(hap: Hap) -> bool:
        onset = onset_of(hap)
        return bool(span[0] <= onset - floor(onset) < span[1])

    source = shared(source)
    layers = [keep(covered, change(source)), keep(lambda hap: not covered(hap), source)]
    return stack(layers, exclusive=True)


@define("within'", f"(Time, Time) -> {_CHANGED}")
def _within_zoomed(span: tuple[Time, Time], change: Transform, source: Pattern) -> Pattern:
    return _within(span, lambda whole: compress(span, change(zoom(span, whole))), source)


@define("chunk", f"P Int -> {_CHANGED}", patterned=1)
def _chunk(count: int, change: Transform, source: Pattern) -> Pattern:
    changed = change(source)
    spans = [(Fraction(index, count), Fraction(index + 1, count)) for index in steps(count)]
    return cat([_within(span, lambda _: changed, source) for span in spans])


@define("swingBy", f"P Time -> P Time -> {CHANGE}")
def _swing_by(delays: Pattern, counts: Pattern, source: Pattern) -> Pattern:
    def swung(slowed: Pattern) -> Pattern:
        return _within((HALF, ONE), lambda p: varied(lambda by: late(by, p), [delays]), slowed)

    return varied(lambda count: inside(count, swung, source), [counts])


@define("swing", f"P Time -> {CHANGE}")
def _swing(counts: Pattern, source: Pattern) -> Pattern:
    return _swing_by(pure(Fraction(1, 3)), counts, source)


@define("contrast", f"({EFFECT}) -> ({EFFECT}) -> C -> {EFFECT}")
def _contrast(matching: Transform, others: Transform, wanted: Pattern, source: Pattern) -> Pattern:
    def matches(hap: Hap) -> bool:
        onset = onset_of(hap)
        return any(test[4].items() <= hap[4].items() for test in wanted.query(onset, onset))

    source = shared(Pattern(source.query, source, wanted))
    layers = [matching(keep(matches, source)), others(keep(lambda h: not matches(h), source))]
    return stack(layers, exclusive=True)


@define("fix", f"({EFFECT}) -> C -> {EFFECT}")
def _fix(change: Transform, wanted: Pattern, source: Pattern) -> Pattern:
    return _contrast(change, lambda same: same, wanted, source)


@define("unfix", f"({EFFECT}) -> C -> {EFFECT}")
def _unfix(change: Transform, wanted: Pattern, source: Pattern) -> Pattern:
    return _contrast(lambda same: same, change, wanted, source)


@define("select", "P Double -> [P a] -> P a", patterned=1)
def _select(position: float, patterns: list[Pattern]) -> Pattern:
    return patterns[floor(max(0, min(1, position)) * (len(patterns) - 1))]


@define("selectF", f"P Double -> [{CHANGE}] -> {CHANGE}", patterned=1)
def _select_change(position: float, changes: list[Transform], source: Pattern) -> Pattern:
    return changes[floor(max(0, min(0.999999, position)) * len(changes))](source)


@define("pickF", f"P Int -> [{CHANGE}] -> {CHANGE}", patterned=1)
def _pick_change(index: int, changes: list[Transform], source: Pattern) -> Pattern:
    return changes[index % len(changes)](source)
