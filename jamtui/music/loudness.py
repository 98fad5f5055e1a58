"""How loud a line is at gain 1, worked out from what scripts/measure_levels.py has measured.

Each instrument's notes were rendered at several lengths, pitches and knob settings, which gives a
figure for any pattern. Each block was rendered too, and corrects that figure for its own lines.
"""

import math
from bisect import bisect
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean

import msgspec

from jamtui.config.files import read_text
from jamtui.errors import JamError
from jamtui.music.dials import Dial, dial
from jamtui.music.hearing import bare
from jamtui.music.moves import Ramp, Wave
from jamtui.pattern.errors import PatternError
from jamtui.pattern.query import Event, onsets

FILE_NAME = "loudness.json"
SHIPPED = Path(__file__).parent / "styles" / FILE_NAME
UNMEASURED_LUFS = -20.0
"""Taken for a line of samples."""

_BARS_HEARD = 4
_METER_WINDOW = 0.4
# A filter that is nearly shut is meant to be faint, and must not be turned up to make it good.
_MOST_MADE_GOOD_DB = 4.0

Curve = tuple[tuple[float, float], ...]
"""Decibels at each of some rising values."""


class Response(msgspec.Struct, frozen=True, omit_defaults=True):
    """One instrument's measurements."""

    length: Curve
    """The energy of a note held for so many seconds, as the LUFS of one such note a second."""
    pitch: Curve = ()
    knobs: dict[str, Curve] = {}
    ring: float | None = None
    """How long it sounds, if that does not depend on the note."""


class Measurements(msgspec.Struct, frozen=True, omit_defaults=True):
    sounds: dict[str, Response] = {}
    blocks: dict[str, float] = {}
    """How much louder than `estimate` each `style/role/block/sound` came out, and how much louder
    again each `style/role/block:variant`."""


def read_measurements(path: Path) -> Measurements:
    try:
        return msgspec.json.decode(read_text(path), type=Measurements)
    except msgspec.DecodeError as error:
        raise JamError(f"{path}: {error}; delete it and measure the style again") from error


@cache
def shipped() -> Measurements:
    return read_measurements(SHIPPED)


@lru_cache(maxsize=128)
def estimate(code: str, bar_seconds: float) -> float:
    """In LUFS."""
    sounds = shipped().sounds
    try:
        events = onsets(bare(code), 0, _BARS_HEARD)
    except PatternError:
        return UNMEASURED_LUFS
    events = [e for e in events if isinstance(e.value, dict) and e.value.get("s") in sounds]
    if not events:
        return UNMEASURED_LUFS
    legato = dial(code, "legato")
    stretch = legato if isinstance(legato, float) else 1.0
    notes = Counter(
        (e.value["s"], _seconds(e, bar_seconds) * stretch, e.value.get("note")) for e in events
    )
    turned = {name: _turned(code, sounds[name]) for name in {name for name, _, _ in notes}}
    energy = sum(
        count * 10 ** ((_note(sounds[name], held, pitch) + turned[name]) / 10)
        for (name, held, pitch), count in notes.items()
    )
    return 10 * math.log10(energy / _seconds_heard(events, bar_seconds, stretch))


def _seconds(event: Event, bar_seconds: float) -> float:
    return float(event.end - event.begin) * bar_seconds


def _along(curve: Curve, value: float) -> float:
    after = bisect(curve, value, key=lambda point: point[0])
    if after in (0, len(curve)):
        return curve[max(0, after - 1)][1] if curve else 0.0
    (left, low), (right, high) = curve[after - 1 : after + 1]
    return low + (high - low) * (value - left) / (right - left)


def _note(response: Response, held: float, pitch: float | None) -> float:
    by_octaves = tuple((math.log2(seconds), level) for seconds, level in response.length)
    tilt = 0.0 if pitch is None else _along(response.pitch, pitch)
    return _along(by_octaves, math.log2(max(held, 0.001))) + tilt


def _turned(code: str, response: Response) -> float:
    changes = (_change(curve, dial(code, name)) for name, curve in response.knobs.items())
    return sum(max(-_MOST_MADE_GOOD_DB, change) for change in changes)


def _change(curve: Curve, setting: Dial | None) -> float:
    match setting:
        case Wave(low=low, high=high):
            return fmean(_along(curve, value) for value in (low, (low + high) / 2, high))
        case Ramp(start=start, end=end):
            # A line has one level, so a sweep may take it under its target but never over.
            return max(_along(curve, start), _along(curve, end))
    return 0.0 if setting is None else _along(curve, setting)


def _seconds_heard(events: list[Event], bar_seconds: float, stretch: float) -> float:
    """A loudness meter leaves the rests out, so a sparse line is as loud as its notes."""
    heard, until, last = 0.0, 0.0, _BARS_HEARD * bar_seconds
    for event in events:
        begin = float(event.begin) * bar_seconds
        rings = shipped().sounds[event.value["s"]].ring or _seconds(event, bar_seconds) * stretch
        end = max(until, min(begin + rings + _METER_WINDOW, max(last, begin + rings)))
        heard, until = heard + end - max(begin, until), end
    return max(heard, _METER_WINDOW)
