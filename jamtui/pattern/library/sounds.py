"""Controls: functions from a pattern of values to a pattern of settings for the synth."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from jamtui.pattern.controls import CONTROLS
from jamtui.pattern.core import Pattern, fmap, pure
from jamtui.pattern.joins import from_both, from_left
from jamtui.pattern.library.arithmetic import multiply, override
from jamtui.pattern.library.registry import define

_TYPES = {"number": "Double", "note": "Note", "int": "Int", "word": "String"}
_MAKE_THE_NOTES = frozenset({"n", "note", "s", "freq", "octave"})


def control(name: str, source: Pattern) -> Pattern:
    pattern = fmap(lambda value: {name: value}, source)
    if source.smooth and name not in _MAKE_THE_NOTES:
        # A sweep colours a line without changing when it repeats.
        pattern.period = 1
    return pattern


def setting(source: Pattern, merge: Callable[..., Any] = override, **controls: object) -> Pattern:
    """`source # pan 0`, with other merges for `|+` and the like."""
    return from_left(merge, source, pure(controls))


def scaled_by(name: str, factors: Pattern, source: Pattern) -> Pattern:
    return from_left(multiply, source, control(name, fmap(float, factors)))


@lru_cache(maxsize=256)
def _sound(word: str) -> dict[str, object]:
    name, index, *_ = [*filter(None, word.split(":")), "", ""]
    is_number = re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]+)?", index)
    return {"s": name, "n": float(index)} if is_number else {"s": name}


for _name, (_sent, _kind) in CONTROLS.items():
    define(_name, f"P {_TYPES[_kind]} -> C")(partial(control, _sent))
for _name, _type in {"pF": "Double", "pN": "Note", "pI": "Int", "pS": "String"}.items():
    define(_name, f"String -> P {_type} -> C")(control)

sound = define("s sound", "P String -> C")(partial(fmap, _sound))
# Tidal reads these from a controller, and gives the default until one is heard from.
for _name, _type in {"cF": "Double", "cN": "Note", "cI": "Int", "cS": "String"}.items():
    define(_name, f"{_type} -> String -> P {_type}")(lambda default, _: pure(default))
define("midinote", "P Note -> C")(partial(fmap, lambda number: {"note": number - 60}))
define("samples", "P String -> P Int -> P String")(partial(from_both, "{}:{}".format))
