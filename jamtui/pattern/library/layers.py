"""Functions that play a pattern against copies of itself."""

from functools import partial

from jamtui.pattern.core import Pattern, Time, Transform, fmap, pure, shared, stack
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import bind, from_both, from_left, varied
from jamtui.pattern.library.arithmetic import add, multiply, override
from jamtui.pattern.library.registry import CHANGE, EFFECT, define
from jamtui.pattern.library.sounds import control, setting
from jamtui.pattern.limits import check_events, steps
from jamtui.pattern.timing import fast, late, slow

_CHANGED = f"({CHANGE}) -> {CHANGE}"

define("stack", "[P a] -> P a")(stack)
define("overlay <>", f"P a -> {CHANGE}")(lambda *both: stack(both))


@define("superimpose", _CHANGED)
def superimpose(change: Transform, source: Pattern) -> Pattern:
    source = shared(source)
    return stack([source, change(source)])


@define("layer", "[a -> P b] -> a -> P b")
def _layer(changes: list[Transform], source: Pattern) -> Pattern:
    return stack(change(source) for change in changes)


@define("off", f"P Time -> {_CHANGED}", patterned=1)
def _off(delay: Time, change: Transform, source: Pattern) -> Pattern:
    return stack([source, change(late(delay, source))])


@define("juxBy", f"P Double -> ({EFFECT}) -> {EFFECT}")
def _jux_by(widths: Pattern, change: Transform, source: Pattern) -> Pattern:
    source = shared(source)

    def panned(side: float) -> Pattern:
        return from_left(add, source, control("pan", fmap(lambda w: 0.5 + side * w, widths)))

    return stack([panned(-0.5), change(panned(0.5))])


@define("jux", f"({EFFECT}) -> {EFFECT}")
def _jux(change: Transform, source: Pattern) -> Pattern:
    return _jux_by(pure(1.0), change, source)


@define("juxcut", f"({EFFECT}) -> {EFFECT}")
def _jux_cut(change: Transform, source: Pattern) -> Pattern:
    return stack([setting(source, pan=0.0, cut=-1), change(setting(source, pan=1.0, cut=-2))])


@define("jux'", f"[{EFFECT}] -> {EFFECT}")
def _jux_all(changes: list[Transform], source: Pattern) -> Pattern:
    return stack(setting(f(source), add, pan=i / len(changes)) for i, f in enumerate(changes))


@define("weaveWith weave'", f"Time -> P a -> [{CHANGE}] -> P a")
def _weave_with(length: Time, thread: Pattern, changes: list[Transform]) -> Pattern:
    strands = [fast(length, change(slow(length, thread))) for change in changes]
    return slow(length, stack(late(Fraction(-i, len(strands)), s) for i, s in enumerate(strands)))


@define("weave", "Time -> C -> [C] -> C")
def _weave(length: Time, thread: Pattern, patterns: list[Pattern]) -> Pattern:
    return _weave_with(length, thread, [partial(from_left, override, p) for p in patterns])


def copies(count: int, source: Pattern) -> range:
    check_events(count * source.density)
    return steps(count)


@define("spin", f"P Int -> {EFFECT}", patterned=1)
def _spin(count: int, source: Pattern) -> Pattern:
    turns = [Fraction(index, count) for index in copies(count, source)]
    return stack(setting(late(-turn, source), pan=float(turn)) for turn in turns)


@define("stutter", f"Int -> Time -> {CHANGE}")
def _stutter(count: int, gap: Time, source: Pattern) -> Pattern:
    return stack(late(gap * index, source) for index in copies(count, source))


@define("stut", f"P Int -> P Double -> P Time -> {EFFECT}", patterned=3)
def _stut(count: int, floor: float, gap: Time, source: Pattern) -> Pattern:
    def repeat(index: int) -> Pattern:
        gain = (count - index) / count * (1 - floor) + floor
        return late(gap * index, setting(source, multiply, gain=gain))

    return stack([source, *map(repeat, copies(count, source)[1:])])


def _echoes(change: Transform, source: Pattern, count: int, gap: Time) -> Pattern:
    echoes = source
    for _ in copies(count, source)[1:]:
        echoes = stack([change(late(gap, echoes)), source])
    return echoes


@define("stutWith stut' echoWith", f"P Int -> P Time -> {_CHANGED}")
def _stut_with(counts: Pattern, gaps: Pattern, change: Transform, source: Pattern) -> Pattern:
    return varied(partial(_echoes, change, source), [counts, gaps], bind, from_left)


@define("echo", f"P Int -> P Time -> P Double -> {EFFECT}", patterned=3)
def _echo(count: int, gap: Time, feedback: float, source: Pattern) -> Pattern:
    """As from Tidal 1.9. Before that, the name meant something else."""
    return _echoes(lambda echo: setting(echo, multiply, gain=feedback), source, count, gap)


@define("ghost'", f"Time -> {EFFECT}")
def _ghost(gap: Time, source: Pattern) -> Pattern:
    def haunt(delay: Time, pattern: Pattern) -> Pattern:
        quieter = from_both(multiply, pattern, pure({"speed": 1.25, "gain": 0.7}))
        return late(delay, setting(quieter, end=0.2))

    once = superimpose(partial(haunt, gap * 3 / 2), source)
    return superimpose(partial(haunt, gap * 5 / 2), once)


define("ghost", EFFECT)(partial(_ghost, Fraction(1, 8)))
