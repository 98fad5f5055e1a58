"""Waves and ramps, which have a value at every moment and no onsets."""

import math
from collections.abc import Callable
from functools import partial

from jamtui.pattern.core import NEVER, Hap, Pattern, Time, fmap, signal, span_of
from jamtui.pattern.library.registry import Convert, define
from jamtui.pattern.timing import fastcat

Shape = Callable[[Time], float]


def _sine(time: Time) -> float:
    return math.sin(math.pi * 2 * float(time))


def _saw(time: Time) -> float:
    return float(time) % 1


def _ramp(time: Time) -> float:
    return 0.0 if time < 0 else 1.0 if time > 1 else float(time)


_QUARTER = Time(1, 4)
_CYCLIC: dict[str, Shape] = {
    "sine": lambda time: (_sine(time) + 1) / 2,
    "sine2": _sine,
    "cosine": lambda time: (_sine(time - _QUARTER) + 1) / 2,
    "cosine2": lambda time: _sine(time - _QUARTER),
    "saw": _saw,
    "saw2": lambda time: _saw(time) * 2 - 1,
    "isaw": lambda time: 1 - _saw(time),
    "isaw2": lambda time: 1 - _saw(time) * 2,
    "square": lambda time: float(_saw(time) >= 0.5),
    "square2": lambda time: 1.0 if _saw(time) >= 0.5 else -1.0,
}
_ONCE: dict[str, Shape] = {
    "envL": _ramp,
    "envLR": lambda time: 1 - _ramp(time),
    "envEq": lambda time: math.sqrt(math.sin(math.pi / 2 * _ramp(1 - time))),
    "envEqR": lambda time: math.sqrt(math.cos(math.pi / 2 * _ramp(1 - time))),
}


def as_type(convert: Convert, floats: Pattern) -> Pattern:
    return floats if convert is float else fmap(convert, floats)


def _wave(name: str, convert: Convert) -> Pattern:
    return as_type(convert, signal(_CYCLIC[name]))


def _triangle(suffix: str, convert: Convert) -> Pattern:
    return fastcat([_wave(f"saw{suffix}", convert), _wave(f"isaw{suffix}", convert)])


for _name in _CYCLIC:
    define(_name, "P x", makes="x")(partial(_wave, _name))
for _name, _shape in _ONCE.items():
    define(_name, "P Double")(partial(signal, _shape, NEVER))
define("tri", "P x", makes="x")(partial(_triangle, ""))
define("tri2", "P x", makes="x")(partial(_triangle, "2"))


@define("smooth", "P x -> P x")
def _smooth(source: Pattern) -> Pattern:
    """Slides from each value to the next."""

    def query(begin: Time, end: Time) -> list[Hap]:
        middle = (begin + end) / 2
        for hap in source.query(middle, middle)[:1]:
            (opens, closes), value = span_of(hap), hap[4]
            for following in source.query(closes, closes)[:1] if opens < closes else []:
                value += (following[4] - value) * ((middle - opens) / (closes - opens))
            return [(begin, end, begin, end, value, hap[5])]
        return []

    return Pattern(query, source).unsteady()
