"""Which way a player turns which knob, at each point of a track."""

from random import Random
from typing import NamedTuple

from jamtui.music.dials import Dial, dial
from jamtui.music.knobs import knob_setting
from jamtui.music.legality import knobs_for
from jamtui.music.moves import Ramp, Wave
from jamtui.music.plan import Phase
from jamtui.music.program import Line
from jamtui.music.style import Style
from jamtui.music.vocabulary import Knob

UP, DOWN, SWAY = 1, -1, 0

_KNOBS = {
    "beat": (),
    "bass": ("tone", "acid"),
    "chords": ("lpf", "tone", "room"),
    "texture": ("pan", "room"),
    "perc": ("tone", "pan"),
    "acid": ("acid", "delay", "legato"),
    None: ("lpf", "room", "pan"),
}
_MELODY_KNOBS = ("lpf", "tone", "delay", "room", "legato", "pan")
_BRIGHTER = (("lpf", UP), ("tone", UP), ("acid", UP))
_LIVELIER = (("tone", SWAY), ("acid", SWAY), ("pan", SWAY), ("delay", UP))
_WAYS: dict[Phase, tuple[tuple[str, int], ...]] = {
    "build": (*_BRIGHTER, ("pan", SWAY)),
    "groove": (*_BRIGHTER, *_LIVELIER, ("lpf", SWAY), ("legato", DOWN), ("room", UP)),
    "breakdown": (("room", UP), ("delay", UP), ("legato", UP), ("tone", UP), ("acid", UP)),
    "rebuild": (("tone", UP), ("acid", UP), ("delay", UP)),
    "groove2": (*_BRIGHTER, *_BRIGHTER, *_LIVELIER),
    "outro": (("lpf", DOWN), ("acid", DOWN), ("room", UP), ("delay", UP)),
}
_SWEEPS = ("lpf", "tone", "acid")
_AUDIBLE_TURN = 0.12


class Touch(NamedTuple):
    knob: str
    value: Dial
    words: str
    """With `{}` for the line."""


def touch(line: Line, phase: Phase, style: Style, rng: Random, *, is_hook: bool) -> Touch | None:
    knobs, usual = knobs_for(line, style), _KNOBS.get(line.role, _MELODY_KNOBS)
    ways = [(name, way) for name, way in _WAYS[phase] if name in knobs and name in usual]
    if is_hook and phase != "outro":
        # The hook stays bright and in the middle.
        ways = [(name, way) for name, way in ways if way == UP]
    if not ways:
        return None
    name, way = rng.choice(ways)
    if way == SWAY:
        return _sway(line, name, knobs[name], rng)
    # A filter's range is six octaves, and one of them is plenty.
    by = rng.uniform(0.13, 0.2) if knobs[name].octaves else rng.uniform(0.18, 0.32)
    return _turn(line, name, knobs[name], way * by, style.phrase)


def _sway(line: Line, name: str, knob: Knob, rng: Random) -> Touch | None:
    if isinstance(dial(line.code, name), Wave):
        return None
    wave = Wave(*knob.usual, rng.choice((8, 16, 16, 32)))
    if name == "pan":
        return Touch(name, wave, "let {} drift across the room")
    if name != "lpf" and (now := knob_setting(line.code, name)) is not None:
        # Round where it stands, which is where the block's sound was chosen.
        wave = Wave(knob.at(knob.place(now) - 0.2), knob.at(knob.place(now) + 0.2), wave.bars)
    return Touch(name, wave, "let {} swell and ebb")


def _turn(line: Line, name: str, knob: Knob, by: float, bars: int) -> Touch | None:
    if (now := knob_setting(line.code, name)) is None:
        return None
    low, high = map(knob.place, knob.usual)
    place = knob.place(now)
    goal = min(high, max(low, place + by))
    if (goal - place) * by < 0 or abs(goal - place) < _AUDIBLE_TURN:
        return None
    words = f"{knob.up if by > 0 else knob.down} {{}}"
    if isinstance(wave := dial(line.code, name), Wave):
        low, high = (knob.at(knob.place(end) + goal - place) for end in (wave.low, wave.high))
        return Touch(name, Wave(low, high, wave.bars), words)
    if name in _SWEEPS:
        return Touch(name, Ramp(knob.at(place), knob.at(goal), bars), f"{words} over {bars} bars")
    return Touch(name, knob.at(goal), words)
