"""Functions that speed, shift, cut and reorder time."""

from collections.abc import Callable
from functools import partial
from math import floor
from typing import Any

from jamtui.pattern import timing
from jamtui.pattern.core import (
    NEVER,
    ONE,
    ZERO,
    Hap,
    Pattern,
    Time,
    Transform,
    by_cycle,
    overlap,
    silence,
    stack,
)
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import bind_squeezed
from jamtui.pattern.library.registry import CHANGE, define
from jamtui.pattern.limits import steps
from jamtui.pattern.timing import cat, compress, fast, fastcat, late, rev, slow, zoom

_BY_TIME = f"P Time -> {CHANGE}"
_BY_COUNT = f"P Int -> {CHANGE}"
_AT_SCALE = "P Time -> (P a -> P b) -> P a -> P b"

define("fast density", _BY_TIME, patterned=1)(fast)
define("slow sparsity", _BY_TIME, patterned=1)(slow)
define("fastGap densityGap", _BY_TIME, patterned=1)(timing.fast_gap)
define("~>", _BY_TIME, patterned=1)(late)
define("rotR", f"Time -> {CHANGE}")(late)
define("rev", CHANGE)(rev)
define("zoom", f"(Time, Time) -> {CHANGE}")(zoom)
define("compress", f"(Time, Time) -> {CHANGE}")(compress)
define("cat slowcat slowCat", "[P a] -> P a")(cat)
define("fastcat fastCat", "[P a] -> P a")(fastcat)
define("timeCat timecat", "[(Time, P a)] -> P a")(timing.time_cat)
define("append slowAppend", f"P a -> {CHANGE}")(lambda *both: cat(both))
define("fastAppend", f"P a -> {CHANGE}")(lambda *both: fastcat(both))
define("listToPat fastFromList", "[a] -> P a")(timing.from_list)
define("fromList", "[a] -> P a")(lambda items: slow(Fraction(len(items)), timing.from_list(items)))
define("palindrome", CHANGE)(lambda source: cat([source, rev(source)]))


@define("<~", _BY_TIME, patterned=1)
@define("rotL", f"Time -> {CHANGE}")
def early(by: Time, source: Pattern) -> Pattern:
    return late(-by, source)


@define("iter", _BY_COUNT, patterned=1)
def _iter(count: int, source: Pattern) -> Pattern:
    return cat([early(Fraction(index, count), source) for index in steps(count)])


@define("iter'", _BY_COUNT, patterned=1)
def _iter_back(count: int, source: Pattern) -> Pattern:
    return cat([late(Fraction(index, count), source) for index in steps(count)])


@define("repeatCycles", _BY_COUNT, patterned=1)
def repeat_cycles(count: int, source: Pattern) -> Pattern:
    return cat([source for _ in steps(count)])


@define("linger", _BY_TIME, patterned=1)
def _linger(share: Time, source: Pattern) -> Pattern:
    return slow(share, zoom((1 + share, ONE) if share < 0 else (ZERO, share), source))


@define("trunc", _BY_TIME, patterned=1)
def _trunc(share: Time, source: Pattern) -> Pattern:
    return compress((ZERO, share), zoom((ZERO, share), source))


@define("inside", _AT_SCALE, patterned=1)
def inside(scale: Time, change: Transform, source: Pattern) -> Pattern:
    return fast(scale, change(slow(scale, source)))


@define("outside", _AT_SCALE, patterned=1)
def _outside(scale: Time, change: Transform, source: Pattern) -> Pattern:
    return inside(1 / scale, change, source)


@define("loopFirst", CHANGE)
def _loop_first(source: Pattern) -> Pattern:
    query = by_cycle(lambda b, e, cycle: timing.shifted(source.query(b - cycle, e - cycle), cycle))
    return Pattern(query, source, period=1)


@define("timeLoop", _BY_TIME, patterned=1)
def _time_loop(length: Time, source: Pattern) -> Pattern:
    return _outside(length, _loop_first, source)


@define("playFor", f"Time -> Time -> {CHANGE}")
def _play_for(opens: Time, closes: Time, source: Pattern) -> Pattern:
    def query(begin: Time, end: Time) -> list[Hap]:
        span = overlap(opens, closes, begin, end)
        return source.query(*span) if span else []

    return Pattern(query, source, period=NEVER)


@define("seqP", "[(Time, Time, P a)] -> P a")
def _sequence(parts: list[tuple[Time, Time, Pattern]]) -> Pattern:
    turns = (_play_for(b, e, late(Fraction(floor(b)), part)) for b, e, part in parts)
    return stack(turns, exclusive=True)


@define("seqPLoop", "[(Time, Time, P a)] -> P a")
def _sequence_loop(parts: list[tuple[Time, Time, Pattern]]) -> Pattern:
    first, last = min(part[0] for part in parts), max(part[1] for part in parts)
    return _time_loop(last - first, early(first, _sequence(parts)))


@define("wedge", f"P Time -> P a -> {CHANGE}", patterned=1)
def _wedge(share: Time, first: Pattern, second: Pattern) -> Pattern:
    if share in (0, 1):
        return first if share else second
    rest = late(share, timing.fast_gap(1 / (1 - share), second))
    return stack([timing.fast_gap(1 / share, first), rest])


@define("spread slowspread", "(a -> b -> P c) -> [a] -> b -> P c")
def _spread(function: Callable[[Any], Transform], items: list[Any], source: Pattern) -> Pattern:
    return cat([function(item)(source) for item in items])


@define("fastspread", "(a -> b -> P c) -> [a] -> b -> P c")
def _fast_spread(
    function: Callable[[Any], Transform], items: list[Any], source: Pattern
) -> Pattern:
    return fast(Fraction(len(items)), _spread(function, items, source))


define("spreadf", "[a -> P b] -> a -> P b")(partial(_spread, lambda change: change))


@define("soak", f"Int -> ({CHANGE}) -> {CHANGE}")
def _soak(depth: int, change: Transform, source: Pattern) -> Pattern:
    return _snowball(depth, lambda _: lambda changed: changed, change, source)


@define("snowball", f"Int -> (P a -> {CHANGE}) -> ({CHANGE}) -> {CHANGE}")
def _snowball(
    depth: int, gather: Callable[[Pattern], Transform], change: Transform, source: Pattern
) -> Pattern:
    stages = [source]
    for _ in steps(depth - 1):
        source = change(source)
        stages.append(gather(stages[-1])(source))
    return cat(stages[: max(depth, 0)])


@define("inhabit", "[(String, P a)] -> P String -> P a")
def _inhabit(named: list[tuple[str, Pattern]], names: Pattern) -> Pattern:
    patterns, rest = dict(reversed(named)), silence()
    known = list(patterns.values())
    return bind_squeezed(names, lambda name: patterns.get(name, rest), known, lambda _, v: v)


def slices(count: int, source: Pattern) -> list[Pattern]:
    return [zoom((Fraction(i, count), Fraction(i + 1, count)), source) for i in steps(count)]


@define("squeeze", "P Int -> [P a] -> P a")
def _squeeze(indices: Pattern, patterns: list[Pattern]) -> Pattern:
    if not patterns:
        return silence()
    return bind_squeezed(indices, lambda i: patterns[i % len(patterns)], patterns, lambda _, v: v)


@define("bite", f"P Int -> {_BY_COUNT}", patterned=1)
def _bite(count: int, indices: Pattern, source: Pattern) -> Pattern:
    return _squeeze(indices, slices(count, source))
