"""Combining patterns: which gives the rhythm, and how a pattern of patterns becomes one."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from math import floor, prod
from typing import Any

from jamtui.pattern.core import (
    HALF,
    NEVER,
    Hap,
    Pattern,
    Time,
    by_cycle,
    doubted,
    fmap,
    mean_density,
    overlap,
    span_of,
    with_haps,
)
from jamtui.pattern.limits import check_events, spend
from jamtui.pattern.timing import squeezed

Merge = Callable[[Any, Any], Any]

_FEW_EVENTS = 24
_FEW_VARIANTS = 32


def from_left(merge: Merge, left: Pattern, right: Pattern) -> Pattern:
    """The left's events, each merged with what the right holds during it."""
    if right.constant:
        return _with_constant(merge, left, right.value)

    def query(begin: Time, end: Time) -> list[Hap]:
        haps = _trimmed(left.query(begin, end))
        spend(len(haps))
        if right.wave:
            return _sample(merge, haps, right)
        others = None
        if right.steady and len(haps) > 1 and right.density <= _FEW_EVENTS:
            others = right.query(begin, end)
            if len(others) == 1 and others[0][2] == begin and others[0][3] == end:
                value, chancy = others[0][4:]
                return [(wb, we, b, e, merge(v, value), c or chancy) for wb, we, b, e, v, c in haps]
            if len(others) > _FEW_EVENTS or begin == end:
                others = None
        merged: list[Hap] = []
        for hap in haps:
            _meet(merge, hap, right.query(*span_of(hap)) if others is None else others, merged)
        return merged

    pattern = Pattern(query, left, right, density=left.density)
    pattern.smooth, pattern.steady = left.smooth, left.steady
    return pattern


def _with_constant(merge: Merge, left: Pattern, value: Any) -> Pattern:
    if left.constant or left.smooth:
        return fmap(lambda own: merge(own, value), left)

    def merged(haps: list[Hap]) -> list[Hap]:
        return [(wb, we, b, e, merge(v, value), c) for wb, we, b, e, v, c in _trimmed(haps)]

    return with_haps(left, merged)


def _trimmed(haps: list[Hap]) -> list[Hap]:
    """Squeezing a long event can leave a part outside its whole. Any merge cuts that off."""
    for wb, we, b, e, _, _ in haps:
        if (b is not wb or e is not we) and wb is not None and (b < wb or e > we):
            parts = (overlap(*span_of(hap), hap[2], hap[3]) for hap in haps)
            return [(*h[:2], *part, *h[4:]) for h, part in zip(haps, parts, strict=True) if part]
    return haps


def _meet(merge: Merge, hap: Hap, others: list[Hap], merged: list[Hap]) -> None:
    wb, we, b, e, v, c = hap
    for other in others:
        if other[2] <= e and other[3] >= b and (part := overlap(b, e, other[2], other[3])):
            merged.append((wb, we, *part, merge(v, other[4]), c or other[5]))
    check_events(len(merged) / 2)


def _sample(merge: Merge, haps: list[Hap], right: Pattern) -> list[Hap]:
    wave, seamless, chancy = right.wave, right.seamless, right.chancy
    assert wave
    merged: list[Hap] = []
    for hap in haps:
        wb, we, b, e, v, c = hap
        if wb is not None and (seamless or we <= floor(wb) + 1):
            merged.append((wb, we, b, e, merge(v, wave((wb + we) * HALF)), c or chancy))
        else:
            _meet(merge, hap, right.query(*span_of(hap)), merged)
    return merged


def from_right(merge: Merge, left: Pattern, right: Pattern) -> Pattern:
    return from_left(lambda own, other: merge(other, own), right, left)


def from_both(merge: Merge, left: Pattern, right: Pattern) -> Pattern:
    """An event wherever either has one. A wave on either side leaves no onsets."""
    if right.constant and (left.constant or left.smooth):
        return from_left(merge, left, right)
    if left.constant and right.smooth:
        return from_right(merge, left, right)

    def query(begin: Time, end: Time) -> list[Hap]:
        merged: list[Hap] = []
        haps = _trimmed(left.query(begin, end))
        spend(len(haps))
        for hap in haps:
            wb, we, b, e, v, c = hap
            if wb is None:
                _meet(merge, hap, right.query(b, e), merged)
            elif right.constant and we <= floor(wb) + 1:
                merged.append((wb, we, b, e, merge(v, right.value), c))
            elif not right.smooth:
                for other in right.query(wb, we):
                    if other[0] is not None and (whole := overlap(wb, we, other[0], other[1])):
                        _meet(merge, (*whole, b, e, v, c), [other], merged)
        for wave in [] if right.steady else right.query(begin, end):
            if wave[0] is None:
                struck = [hap for hap in left.query(wave[2], wave[3]) if hap[0] is not None]
                _meet(lambda own, other: merge(other, own), wave, struck, merged)
        return merged

    pattern = Pattern(query, left, right)
    pattern.smooth = left.smooth or right.smooth
    return pattern


def bind(outer: Pattern, inner: Callable[[Any], Pattern], known: Sequence[Pattern] = ()) -> Pattern:
    """During each outer event, the inner pattern for its value, with its own wholes."""

    def query(begin: Time, end: Time) -> list[Hap]:
        haps: list[Hap] = []
        for _, _, b, e, value, chancy in outer.query(begin, end):
            found = inner(value).query(b, e)
            spend(1 + len(found) // 4)
            haps += doubted(found) if chancy else found
        return haps

    return _joined(query, outer, known)


def bind_clipped(
    outer: Pattern, inner: Callable[[Any], Pattern], known: Sequence[Pattern] = ()
) -> Pattern:
    """Like `bind`, but an inner event is cut to the outer one."""

    def query(begin: Time, end: Time) -> list[Hap]:
        haps: list[Hap] = []
        for hap in outer.query(begin, end):
            haps += _clipped(hap, inner(hap[4]).query(hap[2], hap[3]))
        return haps

    return _joined(query, outer, known)


def bind_squeezed(
    outer: Pattern, inner: Callable[[Any], Pattern], known: Sequence[Pattern], merge: Merge
) -> Pattern:
    """A cycle of the inner pattern fitted into each outer event.

    As in Tidal 1.7, an outer event that crosses the end of a cycle is lost.
    """

    def query(begin: Time, end: Time) -> list[Hap]:
        haps: list[Hap] = []
        for hap in outer.query(begin, end):
            opens, closes = span_of(hap)
            cycle = floor(opens)
            if opens < closes <= cycle + 1:
                slot = (opens - cycle, closes - cycle)
                found = squeezed(inner(hap[4]).query, slot, hap[2], hap[3], cycle)
                haps += [(*h[:4], merge(hap[4], h[4]), h[5]) for h in _clipped(hap, found)]
        return haps

    return Pattern(query, outer, *known, density=outer.density * mean_density(known))


def _clipped(outer: Hap, haps: list[Hap]) -> list[Hap]:
    spend(1 + len(haps))
    clipped: list[Hap] = []
    for wb, we, b, e, v, c in haps:
        whole = (None, None) if wb is None or outer[0] is None else overlap(*outer[:2], wb, we)
        if whole and (part := overlap(outer[2], outer[3], b, e)):
            clipped.append((whole[0], whole[1], *part, v, c or outer[5]))
    return clipped


def _joined(query: Callable[..., list[Hap]], outer: Pattern, known: Sequence[Pattern]) -> Pattern:
    pattern = Pattern(
        query,
        outer,
        *known,
        density=mean_density(known) or outer.density,
        period=None if known else NEVER,
    )
    pattern.smooth = bool(known) and all(variant.smooth for variant in known)
    return pattern.with_values_of(*known) if known else pattern.unsteady()


def varied(
    build: Callable[..., Pattern],
    parameters: Sequence[Pattern],
    join: Callable[[Pattern, Callable[[Any], Pattern], Sequence[Pattern]], Pattern] = bind,
    pairing: Callable[[Merge, Pattern, Pattern], Pattern] = from_both,
) -> Pattern:
    """`build(*values)`, where the values come from patterns: `fast "<1 2>"`."""
    if join is bind and all(parameter.constant for parameter in parameters):
        return _cut_at_cycles(build(*(parameter.value for parameter in parameters)))
    arguments = fmap(lambda value: (value,), parameters[0])
    for parameter in parameters[1:]:
        arguments = pairing(lambda earlier, value: (*earlier, value), arguments, parameter)
    variant = lru_cache(maxsize=2 * _FEW_VARIANTS)(lambda values: build(*values))
    # Building every variant now finds one that is too large before it is due to play.
    choices = [set(parameter.values or ()) for parameter in parameters]
    few = prod(map(len, choices)) <= _FEW_VARIANTS
    return join(arguments, variant, [variant(v) for v in product(*choices)] if few else [])


def _cut_at_cycles(source: Pattern) -> Pattern:
    """Tidal asks about each cycle apart even for a constant parameter, which a wave can tell."""
    query = source.query
    pattern = Pattern(by_cycle(lambda begin, end, _: query(begin, end)), source)
    pattern.wave = source.wave
    return pattern.with_values_of(source)
