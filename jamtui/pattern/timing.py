"""Moving patterns in time, and putting them one after another."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import floor

from jamtui.pattern.core import (
    NEVER,
    ONE,
    ZERO,
    Hap,
    Pattern,
    Query,
    Time,
    by_cycle,
    common_period,
    mean_density,
    pure,
    silence,
    stack,
)
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.limits import check_events, spend, steps


def shifted(haps: list[Hap], by: Time | int) -> list[Hap]:
    """Events moved later. Most are whole, and then two sums do for four."""
    return [
        (None, None, b + by, e + by, v, c)
        if wb is None
        else (x := wb + by, y := we + by, x if b is wb else b + by, y if e is we else e + by, v, c)
        for wb, we, b, e, v, c in haps
    ]


def _scaled(haps: list[Hap], by: Time) -> list[Hap]:
    return [
        (None, None, b * by, e * by, v, c)
        if wb is None
        else (x := wb * by, y := we * by, x if b is wb else b * by, y if e is we else e * by, v, c)
        for wb, we, b, e, v, c in haps
    ]


def late(by: Time, source: Pattern) -> Pattern:
    if not by:
        return source
    query = source.query
    pattern = Pattern(lambda b, e: shifted(query(b - by, e - by), by), source)
    if (wave := source.wave) and (source.seamless or by.denominator == 1):
        pattern.wave, pattern.seamless = (lambda time: wave(time - by)), source.seamless
    return pattern.with_values_of(source)


def fast(rate: Time, source: Pattern) -> Pattern:
    if rate <= 0:
        return rev(fast(-rate, source)) if rate else silence()
    if rate == 1:
        return source
    query, length = source.query, 1 / rate
    pattern = Pattern(
        lambda b, e: _scaled(query(b * rate, e * rate), length),
        source,
        density=source.density * float(rate),
        period=NEVER if source.period == NEVER else (source.period * length).numerator,
    )
    if (wave := source.wave) and (source.seamless or rate.numerator == 1):
        pattern.wave, pattern.seamless = (lambda time: wave(time * rate)), source.seamless
    return pattern.with_values_of(source)


def slow(rate: Time, source: Pattern) -> Pattern:
    return fast(1 / rate, source) if rate else silence()


def rev(source: Pattern) -> Pattern:
    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        m = Fraction(2 * cycle + 1)
        return [
            (None, None, m - e, m - b, v, c)
            if wb is None
            else (x := m - we, y := m - wb, x if e is we else m - e, y if b is wb else m - b, v, c)
            for wb, we, b, e, v, c in source.query(m - end, m - begin)
        ]

    return Pattern(by_cycle(within), source).with_values_of(source)


def cat(patterns: Sequence[Pattern]) -> Pattern:
    """One pattern a cycle, each carrying on from where it stopped."""
    if not patterns:
        return silence()

    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        turn, index = divmod(cycle, len(patterns))
        skipped = Fraction(cycle - turn)
        return shifted(patterns[index].query(begin - skipped, end - skipped), skipped)

    period = len(patterns) * common_period(*{pattern.period for pattern in patterns})
    pattern = Pattern(by_cycle(within), *patterns, density=mean_density(patterns), period=period)
    return pattern.with_values_of(*patterns)


def fastcat(patterns: Sequence[Pattern]) -> Pattern:
    return fast(Fraction(len(patterns)), cat(patterns))


def from_list(values: Sequence[object]) -> Pattern:
    return fastcat([pure(value) for value in values])


def _stretched_in_cycle(haps: list[Hap], by: Time, offset: Time) -> list[Hap]:
    """Tidal measures both ends of a span from the cycle in which it begins."""

    def move(begin: Time, end: Time) -> tuple[Time, Time]:
        cycle = floor(begin)
        origin = offset + cycle
        return (begin - cycle) * by + origin, (end - cycle) * by + origin

    moved: list[Hap] = []
    for wb, we, b, e, v, c in haps:
        part = move(b, e)
        whole = (None, None) if wb is None else part if b == wb and e == we else move(wb, we)
        moved.append((whole[0], whole[1], *part, v, c))
    return moved


def squeezed(
    query: Query, slot: tuple[Time, Time], begin: Time, end: Time, cycle: int
) -> list[Hap]:
    """Ask about a span of one cycle, in which the pattern is squeezed into a slot."""
    opens, closes = slot[0] + cycle, slot[1] + cycle
    if begin >= closes or end < opens or begin < end == opens:
        return []
    width = slot[1] - slot[0]
    first, last = (max(begin, opens) - opens) / width, (min(end, closes) - opens) / width
    return _stretched_in_cycle(query(first + cycle, last + cycle), width, slot[0])


def compress(slot: tuple[Time, Time], source: Pattern) -> Pattern:
    if not 0 <= slot[0] < slot[1] <= 1:
        return silence()
    query = by_cycle(lambda begin, end, cycle: squeezed(source.query, slot, begin, end, cycle))
    return Pattern(query, source).with_values_of(source)


def fast_gap(rate: Time, source: Pattern) -> Pattern:
    return compress((ZERO, 1 / max(rate, ONE)), source) if rate else silence()


def time_cat(weighted: Sequence[tuple[Time, Pattern]]) -> Pattern:
    """One cycle shared out by weight."""
    if not weighted:
        return silence()
    patterns = [pattern for _, pattern in weighted]
    ends = list(accumulate(weight for weight, _ in weighted))
    edges = [ZERO, *(end / ends[-1] for end in ends)]
    if any(weight <= 0 for weight, _ in weighted):
        return stack(compress((edges[i], edges[i + 1]), p) for i, p in enumerate(patterns))

    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        haps: list[Hap] = []
        index, last = bisect_right(edges, begin - cycle) - 1, end - cycle
        while True:
            slot = (edges[index], edges[index + 1])
            haps += squeezed(patterns[index].query, slot, begin, end, cycle)
            if slot[1] >= last:
                return haps
            index += 1

    density = sum(pattern.density for pattern in patterns)
    return Pattern(by_cycle(within), *patterns, density=density).with_values_of(*patterns)


def zoom(span: tuple[Time, Time], source: Pattern) -> Pattern:
    start, width = span[0], span[1] - span[0]
    if width <= 0:
        return silence()
    stretch = 1 / width

    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        origin = start + cycle
        haps = source.query((begin - cycle) * width + origin, (end - cycle) * width + origin)
        return _stretched_in_cycle(haps, stretch, -start * stretch)

    density = source.density * float(width)
    return Pattern(by_cycle(within), source, density=density).with_values_of(source)


def switch(
    test: Callable[[Time], bool],
    chosen: Pattern,
    otherwise: Pattern,
    period: int,
    share: float = 0.5,
) -> Pattern:
    """One of two patterns, by when each cycle's query begins; `chosen` plays that `share`."""
    query = by_cycle(lambda b, e, _: (chosen if test(b) else otherwise).query(b, e))
    period = common_period(period, chosen.period, otherwise.period)
    density = share * chosen.density + (1 - share) * otherwise.density
    pattern = Pattern(query, chosen, otherwise, density=density, period=period)
    return pattern.with_values_of(chosen, otherwise)


def euclidean(hits: int, count: int) -> list[bool]:
    """Hits spread evenly over steps, by Bjorklund's method. Negative hits give the gaps."""
    if hits < 0:
        return [not step for step in euclidean(-hits, count)]
    front, back = [[True] for _ in steps(hits)], [[False] for _ in steps(count - hits)]
    while min(len(front), len(back)) > 1:
        paired = min(len(front), len(back))
        front, back = (
            [a + b for a, b in zip(front, back, strict=False)],
            front[paired:] or back[paired:],
        )
    return [step for group in front + back for step in group]


def euclid(hits: int, count: int, rotation: int, source: Pattern) -> Pattern:
    if not count:
        return silence()
    check_events(hits * source.density)
    rest = silence()
    rhythm = fastcat([source if hit else rest for hit in euclidean(hits, count)])
    return late(Fraction(-rotation, count), rhythm)


def tabulated(source: Pattern) -> Pattern:
    """A steady pattern without chance, answered from a table of the cycles in its period."""
    table: dict[int, list[Hap]] = {}

    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        row = cycle % source.period
        if (haps := table.get(row)) is None:
            haps = table[row] = [
                (wb, we, wb if b == wb else b, we if e == we else e, v, c)
                for wb, we, b, e, v, c in source.query(Fraction(row), Fraction(row + 1))
            ]
        spend(1 + len(haps) // 4)
        skipped = Fraction(cycle - row)
        first, last = begin - skipped, end - skipped
        if first == last:
            haps = [(wb, we, first, last, v, c) for wb, we, b, e, v, c in haps if b <= first < e]
        elif last - first != 1:
            haps = [
                (wb, we, b if b >= first else first, e if e <= last else last, v, c)
                for wb, we, b, e, v, c in haps
                if b < last and e > first
            ]
        return shifted(haps, skipped) if skipped else haps

    return Pattern(by_cycle(within), source).with_values_of(source)
