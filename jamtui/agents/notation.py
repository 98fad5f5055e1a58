"""A knob's value as text, the way that models and plans write it: `800`, `wave 400 4000 16`."""

import re

from jamtui.music.moves import Ramp, Value, Wave

_NUMBER = r"-?[0-9]{0,12}\.?[0-9]{1,12}"
_SWEEP = re.compile(rf"(wave|ramp)[ (]+({_NUMBER})[ ,]+({_NUMBER})[ ,]+([0-9]{{1,6}})\)?", re.I)


def read_value(value: Value) -> Value:
    """Anything else is left as it is, for the validator to refuse."""
    if not isinstance(value, str):
        return value
    if sweep := _SWEEP.fullmatch(value.strip()):
        shape = Wave if sweep[1].lower() == "wave" else Ramp
        return shape(float(sweep[2]), float(sweep[3]), int(sweep[4]))
    return float(value) if re.fullmatch(_NUMBER, value.strip()) else value


def write_value(value: Value) -> str:
    match value:
        case Wave():
            return f"wave {value.low:g} {value.high:g} {value.bars}"
        case Ramp():
            return f"ramp {value.start:g} {value.end:g} {value.bars}"
        case int() | float():
            return f"{value:g}"
    return value or ""
