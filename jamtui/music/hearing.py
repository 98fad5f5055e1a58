"""What a line sounds like: its events, after its wrappers, over its whole period."""

from functools import lru_cache
from typing import NamedTuple

from jamtui.music.anatomy import PITCH_CONTROLS, anatomy_of
from jamtui.music.rewrite import without_control
from jamtui.pattern.errors import PatternError
from jamtui.pattern.query import onsets, period

LONGEST_PERIOD = 32

_PLAYS_NOTES = (*PITCH_CONTROLS, "s", "sound", "octave")


class Sound(NamedTuple):
    """Times are in bars from the line's cycle 0. What chance may drop counts as played."""

    begin: float
    end: float
    pitch: float | None
    name: str
    colour: int
    """Differs where a wrapper gives the event other controls, or leaves it to chance."""


@lru_cache(maxsize=128)
def bare(code: str) -> str:
    """The line without its closing effects, so that turning a knob needs no new query."""
    for control in reversed(anatomy_of(code).controls):
        if control.name not in _PLAYS_NOTES:
            code = without_control(code, control)
    return code


def period_of(code: str) -> int:
    return period(bare(code), LONGEST_PERIOD)


def hear(code: str, bars: int) -> tuple[Sound, ...]:
    """The first bars of a line. Raises PatternError for one that cannot be queried."""
    return _hear(bare(code), bars)


def hear_whole(code: str) -> tuple[Sound, ...]:
    return hear(code, period_of(code))


def can_hear(code: str) -> bool:
    try:
        hear_whole(code)
    except PatternError:
        return False
    return True


@lru_cache(maxsize=96)
def _hear(code: str, bars: int) -> tuple[Sound, ...]:
    repeat = period(code, LONGEST_PERIOD)
    if bars < repeat:
        return tuple(sound for sound in _hear(code, repeat) if sound.begin < bars)
    if bars > repeat and repeat < LONGEST_PERIOD:
        once = _hear(code, repeat)
        return tuple(
            Sound(begin + shift, end + shift, pitch, name, colour)
            for shift in range(0, bars, repeat)
            for begin, end, pitch, name, colour in once
            if begin + shift < bars
        )
    sounds = []
    for event in onsets(code, 0, bars, every_chance=True):
        if not isinstance(event.value, dict):
            raise PatternError("this is a pattern of bare values; give it a sound with `s`")
        controls = dict(event.value)
        name, pitch = str(controls.pop("s", "")), controls.pop("note", None)
        # On a sample, `n` picks a file; on a synth, it is the note.
        if pitch is None and name.startswith(("jam_", "super")):
            pitch = controls.pop("n", None)
        colour = hash((event.uncertain, frozenset(controls.items())))
        heard = None if pitch is None else float(pitch)
        sounds.append(Sound(float(event.begin), float(event.end), heard, name, colour))
    return tuple(sounds)
