"""Functions of chance."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from math import floor
from typing import Any

from jamtui.pattern.chance import (
    each_cycle,
    gamble,
    noise,
    one_of,
    picked_each_cycle,
    random_at,
    randoms_at,
    thinned,
)
from jamtui.pattern.core import (
    Hap,
    Pattern,
    Time,
    Transform,
    by_cycle,
    fmap,
    pure,
    shared,
    signal,
    silence,
    stack,
)
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import bind, varied
from jamtui.pattern.library.registry import CHANGE, Convert, define
from jamtui.pattern.library.rhythm import segment
from jamtui.pattern.library.time import early, repeat_cycles, slices
from jamtui.pattern.library.waves import as_type
from jamtui.pattern.limits import spend, steps
from jamtui.pattern.timing import cat, fast, from_list, switch

_CHANGED = f"({CHANGE}) -> {CHANGE}"
_LIKELIHOODS = {
    "almostNever": 0.1,
    "rarely": 0.25,
    "sometimes": 0.5,
    "often": 0.75,
    "almostAlways": 0.9,
}

define("rand", "P x", makes="x")(noise)
define("brand", "P Bool")(partial(noise, lambda share: share < 0.5))
define("degrade", CHANGE)(partial(thinned, 0.5))
define("degradeBy", f"P Double -> {CHANGE}", patterned=1)(thinned)
define("unDegradeBy", f"P Double -> {CHANGE}", patterned=1)(partial(thinned, inverse=True))
define("always", _CHANGED)(lambda change, source: change(source))
define("never", _CHANGED)(lambda _, source: source)


@define("perlin", "P x", makes="x")
def _perlin(convert: Convert) -> Pattern:
    def wander(time: Time) -> float:
        cycle = floor(time)
        x, here, there = float(time - cycle), random_at(cycle), random_at(cycle + 1)
        return here + x**3 * (x * (6 * x - 15) + 10) * (there - here)

    return as_type(convert, signal(wander, chancy=True))


@define("irand", "P Int -> P n", makes="n")
def _whole_numbers(convert: Convert, counts: Pattern) -> Pattern:
    def below(count: int) -> Pattern:
        return noise(lambda share: convert(floor(share * count)))

    return varied(below, [counts])


@define("choose", "[a] -> P a")
def _choose(items: list[Any]) -> Pattern:
    if not items:
        return silence()
    pattern = noise(lambda share: items[floor(share * len(items))])
    pattern.values = tuple(items)
    return pattern


@define("chooseBy", "P Double -> [a] -> P a")
def _choose_by(shares: Pattern, items: list[Any]) -> Pattern:
    return fmap(lambda s: items[floor(s * len(items)) % len(items)], shares) if items else silence()


@define("wchoose", "[(a, Double)] -> P a")
def _choose_weighted(pairs: list[tuple[Any, float]]) -> Pattern:
    totals = list(accumulate(weight for _, weight in pairs))
    return noise(lambda share: pairs[bisect_right(totals, share * totals[-1])][0])


@define("cycleChoose", "[a] -> P a")
def _choose_each_cycle(items: list[Any]) -> Pattern:
    return gamble(each_cycle(_choose(items)), [pure(item) for item in items])


@define("randcat", "[P a] -> P a")
def _random_cat(patterns: list[Pattern]) -> Pattern:
    in_turn = cat(patterns)
    turns = [early(Fraction(index), in_turn) for index in range(len(patterns))]
    return one_of(turns)


@define("wrandcat", "[(P a, Double)] -> P a")
def _random_cat_weighted(pairs: list[tuple[Pattern, float]]) -> Pattern:
    return picked_each_cycle(_choose_weighted(pairs), [pattern for pattern, _ in pairs])


@define("spreadChoose spreadr", "(a -> b -> P c) -> [a] -> b -> P c")
def _spread_by_chance(
    function: Callable[[Any], Transform], items: list[Any], source: Any
) -> Pattern:
    return one_of([function(item)(source) for item in items])


@define("sometimesBy", f"P Double -> {_CHANGED}")
def _sometimes_by(likelihoods: Pattern, change: Transform, source: Pattern) -> Pattern:
    source = shared(source)
    left = varied(lambda amount: thinned(amount, source), [likelihoods])
    picked = varied(lambda amount: thinned(amount, source, inverse=True), [likelihoods])
    return stack([left, change(picked)], exclusive=True)


def _with_likelihood(likelihood: float, change: Transform, source: Pattern) -> Pattern:
    return _sometimes_by(pure(likelihood), change, source)


for _name, _likelihood in _LIKELIHOODS.items():
    define(_name, _CHANGED)(partial(_with_likelihood, _likelihood))


@define("someCyclesBy somecyclesBy", f"P Double -> {_CHANGED}", patterned=1)
def _some_cycles_by(likelihood: float, change: Transform, source: Pattern) -> Pattern:
    changed = change(source)
    outcome = switch(lambda time: random_at(floor(time)) < likelihood, changed, source, 1)
    return gamble(outcome, [source, changed]) if 0 < likelihood < 1 else outcome


define("someCycles somecycles", _CHANGED)(partial(_some_cycles_by, 0.5))


def _rearranged(order: Pattern, count: int, source: Pattern) -> Pattern:
    pieces = [fast(Fraction(count), repeat_cycles(count, piece)) for piece in slices(count, source)]
    return bind(order, pieces.__getitem__, pieces) if pieces else silence()


@define("scramble", f"P Int -> {CHANGE}", patterned=1)
def _scramble(count: int, source: Pattern) -> Pattern:
    return _rearranged(segment(Fraction(count), _choose(list(steps(count)))), count, source)


@define("shuffle", f"P Int -> {CHANGE}", patterned=1)
def _shuffle(count: int, source: Pattern) -> Pattern:
    places = from_list(steps(count))

    def within(begin: Time, end: Time, cycle: int) -> list[Hap]:
        spend(count)
        order = sorted(range(count), key=randoms_at(cycle, count).__getitem__)
        return [(*hap[:4], order[hap[4]], True) for hap in places.query(begin, end)]

    order = Pattern(by_cycle(within), places)
    order.chancy = True
    return _rearranged(order, count, source)
