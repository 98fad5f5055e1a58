"""A pattern is a function from a span of time to events, with what is known of it beforehand."""

from collections.abc import Callable, Iterable, Sequence
from math import floor, lcm
from typing import Any

from jamtui.pattern.fraction import Fraction
from jamtui.pattern.limits import allowance, check_events, spend

Time = Fraction
# The whole's begin and end (None for a wave), the part's begin and end, the value, and whether
# chance had a say. A bare tuple, because making these is most of the cost of a query.
Hap = tuple[Any, Any, Time, Time, Any, bool]
Query = Callable[[Time, Time], list[Hap]]
Transform = Callable[["Pattern"], "Pattern"]

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
NEVER = 10**9
_COST_OF_BUILDING = 40
_MOST_VALUES = 256


class Pattern:
    """Lists that `query` returns may be shared, so nothing changes one in place."""

    __slots__ = (
        *("chancy", "constant", "density", "onset_query", "period", "query", "seamless"),
        *("smooth", "steady", "values", "wave"),
    )

    def __init__(
        self,
        query: Query,
        *sources: "Pattern",
        density: float | None = None,
        period: int | None = None,
    ) -> None:
        spend(_COST_OF_BUILDING)
        self.query = query
        # Like `query`, but free to leave out the tails of events that began earlier.
        self.onset_query = query
        # Roughly the events in an average cycle.
        self.density: float = 0.0
        # Whole cycles after which it repeats, chance aside.
        self.period = 1
        self.chancy = False
        # A wave: it has a value at every moment, and no onsets.
        self.smooth = bool(sources)
        # Its events are the same however the queries are cut.
        self.steady = True
        for source in sources:
            if source.density > self.density:
                self.density = source.density
            if source.period != self.period:
                self.period = common_period(self.period, source.period)
            self.chancy |= source.chancy
            self.smooth &= source.smooth
            self.steady &= source.steady
        if density is not None:
            check_events(density)
            self.density = density
        if period is not None:
            self.period = min(period, NEVER)
        # Every value that it can have, when that is known.
        self.values: tuple[Any, ...] | None = None
        # One event a cycle, always `values[0]`.
        self.constant = False
        # A wave's value for a span within one cycle, from the middle of that span.
        self.wave: Callable[[Time], Any] | None = None
        # `wave` also holds for spans that cross cycles.
        self.seamless = False

    @property
    def value(self) -> Any:
        assert self.values
        return self.values[0]

    def with_values_of(self, *sources: "Pattern") -> "Pattern":
        if all(source.values is not None for source in sources):
            values = tuple(value for source in sources for value in source.values or ())
            self.values = values if len(values) <= _MOST_VALUES else None
        return self

    def unsteady(self) -> "Pattern":
        self.steady = False
        return self


def common_period(*periods: int) -> int:
    return min(lcm(*periods), NEVER)


def mean_density(patterns: Sequence[Pattern]) -> float:
    return sum(pattern.density for pattern in patterns) / max(len(patterns), 1)


def overlap(begin: Time, end: Time, other_begin: Time, other_end: Time) -> tuple[Time, Time] | None:
    """What two spans share. An instant belongs to a span that begins there, not one that ends."""
    first = begin if begin > other_begin else other_begin
    last = end if end < other_end else other_end
    if first < last:
        return first, last
    if first > last or begin < end == last or other_begin < other_end == last:
        return None
    return first, last


def by_cycle(within: Callable[[Time, Time, int], list[Hap]]) -> Query:
    """A query made of one that is only ever asked about a span within one numbered cycle."""

    def query(begin: Time, end: Time) -> list[Hap]:
        cycle = floor(begin)
        if end <= cycle + 1:
            return within(begin, end, cycle)
        spend(floor(end) - cycle)
        haps: list[Hap] = []
        while end > cycle + 1:
            boundary = Fraction(cycle + 1)
            haps += within(begin, boundary, cycle)
            begin, cycle = boundary, cycle + 1
        return haps + within(begin, end, cycle)

    return query


def silence() -> Pattern:
    def query(_begin: Time, _end: Time) -> list[Hap]:
        spend(1)
        return []

    pattern = Pattern(query)
    pattern.values = ()
    return pattern


def pure(value: Any) -> Pattern:
    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        spend(1)
        return [(Fraction(cycle), Fraction(cycle + 1), begin, end, value, False)]

    pattern = Pattern(by_cycle(within), density=1)
    pattern.constant, pattern.values = True, (value,)
    return pattern


def signal(wave: Callable[[Time], Any], period: int = 1, chancy: bool = False) -> Pattern:
    def query(begin: Time, end: Time) -> list[Hap]:
        spend(1)
        return [(None, None, begin, end, wave((begin + end) * HALF), chancy)]

    pattern = Pattern(query, density=1, period=period).unsteady()
    pattern.wave, pattern.chancy = wave, chancy
    pattern.smooth = pattern.seamless = True
    return pattern


def with_haps(
    source: Pattern, change: Callable[[list[Hap]], list[Hap]], times: float = 1
) -> Pattern:
    """A pattern whose events are those of `source`, changed, and up to `times` as many."""
    query = source.query
    return Pattern(lambda b, e: change(query(b, e)), source, density=source.density * times)


def fmap(change: Callable[[Any], Any], source: Pattern) -> Pattern:
    if source.constant:
        return pure(change(source.value))
    pattern = with_haps(
        source, lambda haps: [(wb, we, b, e, change(v), c) for wb, we, b, e, v, c in haps]
    )
    if wave := source.wave:
        pattern.wave, pattern.seamless = (lambda time: change(wave(time))), source.seamless
    return pattern


def keep(test: Callable[[Hap], bool], source: Pattern) -> Pattern:
    return with_haps(source, lambda haps: [hap for hap in haps if test(hap)]).with_values_of(source)


def stack(patterns: Iterable[Pattern], exclusive: bool = False) -> Pattern:
    """All at once. `exclusive` layers share out the same events, so they are no denser."""
    layers = list(patterns)
    if len(layers) < 2:
        return layers[0] if layers else silence()

    def together(queries: list[Query]) -> Query:
        def query(begin: Time, end: Time) -> list[Hap]:
            haps: list[Hap] = []
            for layer in queries:
                haps += layer(begin, end)
            spend(len(haps) // 4)
            return haps

        return query

    density = mean_density(layers) if exclusive else sum(layer.density for layer in layers)
    pattern = Pattern(together([layer.query for layer in layers]), *layers, density=density)
    pattern.onset_query = together([layer.onset_query for layer in layers])
    return pattern.with_values_of(*layers)


def shared(source: Pattern) -> Pattern:
    """The same pattern, answering a repeated query from memory, for use in several layers."""
    if source.constant or source.smooth:
        return source
    last: tuple[object, list[Hap]] = (None, [])

    def query(begin: Time, end: Time) -> list[Hap]:
        nonlocal last
        question, answer = (begin, end, allowance.every_chance), last
        if answer[0] != question:
            answer = last = (question, source.query(begin, end))
        spend(1)
        return answer[1]

    return Pattern(query, source).with_values_of(source)


def onset_of(hap: Hap) -> Time:
    """Where an event's whole begins, or for a wave, its part."""
    return hap[2] if hap[0] is None else hap[0]


def span_of(hap: Hap) -> tuple[Time, Time]:
    return (hap[2], hap[3]) if hap[0] is None else (hap[0], hap[1])


def doubted(haps: list[Hap]) -> list[Hap]:
    return [(wb, we, b, e, v, True) for wb, we, b, e, v, _ in haps]
