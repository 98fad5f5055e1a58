"""How loud each line is, and what the mix adds to it."""

import math
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from jamtui.music.anatomy import anatomy_of
from jamtui.music.program import Line, Scene
from jamtui.music.roles import ROLES
from jamtui.music.style import Style

FADE_IN_BARS = 4
FADE_OUT_BARS = 2
FADE_DEPTH_DB = -30.0
ROOM_FOR_MELODY_DB = -2.5
CROWDED_DB = -1.5
CROWDED_FROM = 6
UNMEASURED_LUFS = -20.0
"""What the instruments are built to give at gain 1."""

MEASUREMENTS = Path(__file__).parent / "styles" / "loudness.json"

# Reverb and delay belong to the orbit, so a line that sends to one also has to shape it.
_ORBIT_EFFECTS = {
    "room": (("size", 0.8),),
    "delay": (("lock", 1.0), ("delaytime", 0.1875), ("delayfeedback", 0.4)),
}


class Mix(NamedTuple):
    """What goes round a line on its way to Tidal."""

    decibels: float = 0.0
    duck: float = 0.0
    defaults: tuple[tuple[str, float], ...] = ()
    """Controls that the line's own values win over."""


def gain_for(decibels: float) -> float:
    """SuperDirt's amplitude is `gain` to the fourth power."""
    return math.pow(10, decibels / 80)


@cache
def measured_loudness() -> dict[str, float]:
    """LUFS at gain 1, by `style/role/block/sound/pattern`."""
    return msgspec.json.decode(MEASUREMENTS.read_bytes(), type=dict[str, float])


def level_for(style: Style, role: str, block: str, sound: str, pattern: str) -> float:
    """The trim in dB that brings a line to its role's target."""
    target = style.loudness.get(role, ROLES[role].loudness)
    name = f"{style.name}/{role}/{block}/{sound}/"
    measured = measured_loudness().get(name + pattern)
    return round(
        target - (_nearest_loudness(name, role, sound) if measured is None else measured), 1
    )


@cache
def _nearest_loudness(name: str, role: str, sound: str) -> float:
    """For a line that was not measured: its block's mean, or else its sound's in that role."""
    table = measured_loudness()
    alike = [lufs for key, lufs in table.items() if key.startswith(name)] or [
        lufs for key, lufs in table.items() if key.split("/")[1:4:2] == [role, sound]
    ]
    return fmean(alike) if alike else UNMEASURED_LUFS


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
    anatomy = anatomy_of(line.code)
    used = (settings for name, settings in _ORBIT_EFFECTS.items() if anatomy.control(name))
    return Mix(decibels, duck, tuple(setting for settings in used for setting in settings))
