"""Where a line's knob stands, whether it holds a number, a wave or a ramp."""

from statistics import fmean

from jamtui.music.anatomy import anatomy_of
from jamtui.music.moves import Ramp, Value, Wave
from jamtui.music.rewrite import text_of
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.errors import PatternError
from jamtui.pattern.query import onsets

_LATER = 4096
"""A cycle by which any ramp has arrived."""
_BARS = 64


def knob_setting(code: str, name: str) -> float | None:
    """What a listed knob comes to on average, or None if that cannot be worked out."""
    control = anatomy_of(code).control(name)
    if control is None:
        return vocabulary().knobs[name].rest
    sampled = f"slow {_BARS} $ segment 16 $ fast {_BARS} $ ({text_of(code, control.value)})"
    try:
        values = [float(event.value) for event in onsets(sampled, _LATER, _LATER + _BARS)]
    except (PatternError, TypeError, ValueError):
        return None
    return fmean(values) if values else None


def settles_at(value: Value) -> float | None:
    """The same for a move's value."""
    match value:
        case Wave():
            return (value.low + value.high) / 2
        case Ramp():
            return value.end
        case int() | float():
            return value
    return None
