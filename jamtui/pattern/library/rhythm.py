"""Functions that give a pattern a rhythm, or take part of its own away."""

import operator
from functools import partial
from math import floor
from typing import Any

from jamtui.pattern.core import (
    HALF,
    ONE,
    Hap,
    Pattern,
    Time,
    Transform,
    by_cycle,
    fmap,
    overlap,
    pure,
    shared,
    silence,
    span_of,
    stack,
)
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import bind_clipped, bind_squeezed, from_left, varied
from jamtui.pattern.library.conditions import filter_values
from jamtui.pattern.library.registry import CHANGE, Convert, define
from jamtui.pattern.limits import check_events, spend, steps
from jamtui.pattern.timing import cat, compress, euclid, euclidean, fast, fastcat, from_list

_EUCLID = f"P Int -> P Int -> {CHANGE}"

invert = define("inv", "P Bool -> P Bool")(partial(fmap, operator.not_))
define("euclidOff eoff", f"P Int -> {_EUCLID}", patterned=3)(euclid)


@define("struct", f"P Bool -> {CHANGE}")
def struct(rhythm: Pattern, source: Pattern) -> Pattern:
    return from_left(lambda _, value: value, filter_values(bool, rhythm), source)


@define("mask", f"P Bool -> {CHANGE}")
def _mask(gate: Pattern, source: Pattern) -> Pattern:
    return from_left(lambda value, _: value, source, filter_values(bool, gate))


@define("sew", f"P Bool -> P a -> {CHANGE}")
def _sew(gate: Pattern, chosen: Pattern, other: Pattern) -> Pattern:
    return stack([_mask(gate, chosen), _mask(invert(gate), other)], exclusive=True)


@define("stitch", f"P Bool -> P a -> {CHANGE}")
def _stitch(rhythm: Pattern, chosen: Pattern, other: Pattern) -> Pattern:
    return stack([struct(rhythm, chosen), struct(invert(rhythm), other)], exclusive=True)


@define("while", f"P Bool -> ({CHANGE}) -> {CHANGE}")
def _while(gate: Pattern, change: Transform, source: Pattern) -> Pattern:
    source = shared(source)
    return _sew(gate, change(source), source)


@define("euclid", _EUCLID, patterned=2)
def _euclid(hits: int, count: int, source: Pattern) -> Pattern:
    return euclid(hits, count, 0, source)


@define("euclidInv", _EUCLID, patterned=2)
def _euclid_inverse(hits: int, count: int, source: Pattern) -> Pattern:
    rest = silence()
    return fastcat([rest if hit else source for hit in euclidean(hits, count)])


@define("euclidFull", f"P Int -> P Int -> P a -> {CHANGE}", patterned=2)
def _euclid_full(hits: int, count: int, struck: Pattern, between: Pattern) -> Pattern:
    return stack([_euclid(hits, count, struck), _euclid_inverse(hits, count, between)])


@define("segment discretise", f"P Time -> {CHANGE}", patterned=1)
def segment(count: Time, source: Pattern) -> Pattern:
    return from_left(lambda _, value: value, fast(count, pure(None)), source).with_values_of(source)


def _each_event_as(shape: Pattern, source: Pattern) -> Pattern:
    return bind_squeezed(source, lambda _: shape, [shape], lambda value, _: value)


@define("ply", f"P Time -> {CHANGE}", patterned=1)
def _ply(count: Time, source: Pattern) -> Pattern:
    return _each_event_as(fast(count, pure(None)), source)


@define("pressBy", f"P Time -> {CHANGE}", patterned=1)
def _press_by(share: Time, source: Pattern) -> Pattern:
    return _each_event_as(compress((share % 1, ONE - floor(share)), pure(None)), source)


define("press", CHANGE)(partial(_press_by, HALF))


@define("binaryN", "P Int -> P Int -> P Bool", patterned=1)
def _binary(width: int, numbers: Pattern) -> Pattern:
    bits = from_list(steps(width)[::-1])
    return bind_squeezed(numbers, lambda _: bits, [bits], lambda n, bit: bool(n >> bit & 1))


define("binary", "P Int -> P Bool")(partial(_binary, 8))


def _count_up(convert: Convert, count: Any) -> Pattern:
    length = floor(count + 0.5)
    check_events(length)
    return from_list([convert(index) for index in steps(length)])


@define("run", "P n -> P n", makes="n")
def _run(convert: Convert, counts: Pattern) -> Pattern:
    return varied(partial(_count_up, convert), [counts], bind_clipped)


@define("scan", "P n -> P n", makes="n")
def _scan(convert: Convert, counts: Pattern) -> Pattern:
    def growing(count: Any) -> Pattern:
        return cat([_count_up(convert, index + 1) for index in steps(floor(count + 0.5))])

    return varied(growing, [counts], bind_clipped)


@define("rot", f"P Int -> {CHANGE}", patterned=1)
def _rotate_values(by: int, source: Pattern) -> Pattern:
    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        haps = _mended(source.query(Fraction(cycle), Fraction(cycle + 1)))
        spend(len(haps))
        first = by if by >= 0 else max(len(haps) + by, 0)
        return [
            (hap[0], hap[1], *part, haps[(first + index) % len(haps)][4], source.chancy)
            for index, hap in enumerate(haps)
            if (part := overlap(hap[2], hap[3], begin, end))
        ]

    return Pattern(by_cycle(within), source)


def _mended(haps: list[Hap]) -> list[Hap]:
    """Events in time order, with the neighbouring parts of each joined up."""
    mended: list[Hap] = []
    for hap in sorted(haps, key=lambda h: (*span_of(h), repr(h[4]), h[2])):
        last = mended[-1] if mended else None
        if last and last[:2] == hap[:2] and last[3] == hap[2] and last[4] == hap[4]:
            mended[-1] = (*last[:3], *hap[3:])
        else:
            mended.append(hap)
    return mended
