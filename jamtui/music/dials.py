"""Reads a knob back from a line, as the number, wave or ramp that would set it."""

import re

from jamtui.music.anatomy import anatomy_of
from jamtui.music.moves import Ramp, Wave
from jamtui.music.rewrite import text_of

Dial = float | Wave | Ramp

_NUMBER = r"([0-9]+(?:\.[0-9]+)?)"
_SWEEP = re.compile(rf"\(range {_NUMBER} {_NUMBER} \$ (?:rotR \S+ \$ )?slow ([0-9]+) (sine|envL)\)")


def dial(code: str, name: str) -> Dial | None:
    """None where the line does not set it, or sets it in some other way."""
    control = anatomy_of(code).control(name)
    text = text_of(code, control.value) if control else ""
    if sweep := _SWEEP.fullmatch(text):
        shape = Wave if sweep[4] == "sine" else Ramp
        return shape(float(sweep[1]), float(sweep[2]), int(sweep[3]))
    return float(text) if re.fullmatch(_NUMBER, text) else None
