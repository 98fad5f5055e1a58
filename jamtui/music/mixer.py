"""How loud each line is, and what the mix adds to it."""

import math
from statistics import fmean
from typing import NamedTuple

from jamtui.music.anatomy import anatomy_of
from jamtui.music.loudness import estimate
from jamtui.music.program import Line, Scene
from jamtui.music.roles import ROLES
from jamtui.music.style import Style
from jamtui.pattern.errors import PatternError

FADE_IN_BARS = 4
FADE_OUT_BARS = 2
FADE_DEPTH_DB = -20.0
ROOM_FOR_MELODY_DB = -2.5
CROWDED_DB = -1.5
CROWDED_FROM = 6
REVERB_SIZE = 0.8
ECHO_BEATS = 0.75
ECHO_FEEDBACK = 0.4


class Mix(NamedTuple):
    """What goes round a line on its way to Tidal."""

    decibels: float = 0.0
    duck: float = 0.0
    defaults: tuple[tuple[str, float], ...] = ()
    """Controls that the line's own values win over."""


def gain_for(decibels: float) -> float:
    """SuperDirt's amplitude is `gain` to the fourth power."""
    return math.pow(10, decibels / 80)


def target_for(style: Style, role: str, block: str) -> float:
    """In LUFS."""
    known = style.block(role, block)
    return style.loudness.get(role, ROLES[role].loudness) + (known.louder if known else 0)


def variant_key(role: str, block: str, pattern: str) -> str:
    return f"{role}/{block}:{''.join(pattern.split())}"


def level_for(style: Style, role: str, block: str, sound: str, code: str) -> float:
    """The trim in dB that brings a line to its target, whatever its notes, knobs and wrappers."""
    name = f"{role}/{block}/"
    measured = [style.measured[name + sound]] if name + sound in style.measured else None
    measured = measured or [db for key, db in style.measured.items() if key.startswith(name)]
    heard = estimate(code, style.bar_seconds) + fmean(measured or [0])
    for slot in anatomy_of(code).slots:
        # Some variants fall on their own echoes, which no estimate foresees.
        heard += style.measured.get(variant_key(role, block, slot.string.text), 0)
    return round(target_for(style, role, block) - heard, 1)


def mix_of(scene: Scene, line: Line) -> Mix:
    if line.level is None or line.role is None:
        return Mix()
    role, heard = ROLES[line.role], scene.heard()
    melodies = sum(ROLES[other.role].melodic for other in heard.values() if other.role)
    decibels = line.level
    if line.role in ("chords", "texture") and melodies >= 2:
        decibels += ROOM_FOR_MELODY_DB
    if role.melodic and len(heard) >= CROWDED_FROM:
        decibels += CROWDED_DB
    # The duck follows the grid and not the kick itself, so it has to stop when the kick does.
    kicking = any(other.role == "beat" for other in heard.values())
    duck = round(scene.track.duck * role.duck, 2) if scene.track and kicking else 0.0
    return Mix(decibels, duck, _orbit_settings(line, scene.track.quarters if scene.track else 4))


def _orbit_settings(line: Line, quarters: float) -> tuple[tuple[str, float], ...]:
    """Reverb and delay belong to the orbit, so a line that sends to one also has to shape it."""
    try:
        anatomy, settings = anatomy_of(line.code), {}
    except PatternError:
        # Only a journal edited by hand holds such a line, and whoever plays it names its channel.
        return ()
    if anatomy.control("room"):
        settings["size"] = REVERB_SIZE
    if anatomy.control("delay"):
        # With `lock`, the time is in bars, so the echoes follow every change of tempo.
        settings |= {
            "lock": 1.0,
            "delaytime": ECHO_BEATS / quarters,
            "delayfeedback": ECHO_FEEDBACK,
        }
    return tuple(settings.items())
