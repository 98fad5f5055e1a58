"""Chance as a function of time, so that a pattern always makes the same choices."""

from collections.abc import Callable, Sequence

from jamtui.pattern.core import (
    HALF,
    ZERO,
    Hap,
    Pattern,
    Time,
    doubted,
    pure,
    signal,
    silence,
    span_of,
    stack,
    with_haps,
)
from jamtui.pattern.joins import bind_clipped, from_left
from jamtui.pattern.limits import allowance

# The generator is Tidal 1.7's: a xorshift of the position within 300 cycles.
_RANGE = 2**29
_CYCLES = 300


def _signed(bits: int) -> int:
    return (bits + 2**63) % 2**64 - 2**63


def _scramble(seed: int) -> int:
    seed ^= _signed(seed << 13)
    seed ^= seed >> 17
    return seed ^ _signed(seed << 5)


def _seed(time: Time | int) -> int:
    span = time.denominator * _CYCLES
    position = abs(time.numerator) % span * _RANGE // span
    return _scramble(-position if time.numerator < 0 else position)


def random_at(time: Time | int) -> float:
    return _seed(time) % _RANGE / _RANGE


def randoms_at(cycle: int, count: int) -> list[float]:
    seeds = [_seed(cycle)]
    while len(seeds) < count:
        seeds.append(_scramble(seeds[-1]))
    return [seed % _RANGE / _RANGE for seed in seeds]


def noise(shape: Callable[[float], object], offset: Time = ZERO) -> Pattern:
    return signal(lambda time: shape(random_at(time + offset)), chancy=True)


def thinned(amount: float, source: Pattern, offset: Time = ZERO, inverse: bool = False) -> Pattern:
    """Each event is dropped with the chance `amount`; `inverse` keeps just those."""

    def survives(hap: Hap) -> bool:
        begin, end = span_of(hap)
        return (random_at((begin + end) * HALF + offset) > amount) != inverse

    def thin(haps: list[Hap]) -> list[Hap]:
        if not 0 < amount < 1:
            return list(filter(survives, haps))
        return doubted(haps if allowance.every_chance else list(filter(survives, haps)))

    pattern = with_haps(source, thin).with_values_of(source)
    pattern.chancy = True
    return pattern


def gamble(outcome: Pattern, possible: Sequence[Pattern]) -> Pattern:
    """What chance picked, or everything that it might pick when every chance is asked for."""
    everything = stack(possible, exclusive=True)

    def query(begin: Time, end: Time) -> list[Hap]:
        return doubted((everything if allowance.every_chance else outcome).query(begin, end))

    pattern = Pattern(query, everything).with_values_of(everything)
    pattern.chancy = True
    return pattern


def each_cycle(source: Pattern) -> Pattern:
    return from_left(lambda _, value: value, pure(None), source)


def picked_each_cycle(picks: Pattern, patterns: Sequence[Pattern]) -> Pattern:
    return gamble(bind_clipped(each_cycle(picks), lambda pattern: pattern, patterns), patterns)


def one_of(patterns: Sequence[Pattern], offset: Time = ZERO) -> Pattern:
    """A different one of the patterns each cycle."""
    if not patterns:
        return silence()
    return picked_each_cycle(noise(lambda r: patterns[int(r * len(patterns))], offset), patterns)
