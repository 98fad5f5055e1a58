"""The effects, synth controls and wrappers that agents may use, from vocabulary.toml."""

import math
from functools import cache
from pathlib import Path

from msgspec import Struct

from jamtui.config.files import read_toml

PERFORMERS_LINE = "any"
"""Stands among the roles for a line of the performer's that has none."""


class Knob(Struct, frozen=True, forbid_unknown_fields=True):
    low: float
    high: float
    usual: tuple[float, float]
    """The part of the range that suits any line."""
    rest: float
    """What is heard when the line does not set it."""
    roles: tuple[str, ...]
    sounds_like: str
    up: str
    down: str
    """`up` and `down` are verbs for turning it."""
    octaves: bool = False
    """Heard as a ratio, as a filter's frequency is."""
    own: bool = False
    """A synth's own control, set with `pF`."""
    only_on: tuple[str, ...] = ()
    """Prefixes of the sounds that have it."""

    def place(self, value: float) -> float:
        """Where a value lies along the range, as it is heard, from 0 to 1."""
        if self.octaves:
            return math.log(max(value, self.low) / self.low, self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def at(self, place: float) -> float:
        """The round value at a place along the range."""
        place = min(1.0, max(0.0, place))
        if self.octaves:
            return float(f"{self.low * (self.high / self.low) ** place:.2g}")
        return round(self.low + place * (self.high - self.low), 2)


class WrapperKind(Struct, frozen=True, forbid_unknown_fields=True):
    roles: tuple[str, ...]
    sounds_like: str
    verb: str
    """A reason for using it, with `{}` for the line."""
    moves_time: bool = False
    """It goes round the degrees, so that the chords stay where they are."""
    needs_degrees: bool = False
    keeps_the_notes: bool = False
    """It suits a composed part, whose notes and their order are the point."""
    family: str = ""
    """A line takes one wrapper of a family."""


class Vocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    knobs: dict[str, Knob]
    wrappers: dict[str, WrapperKind]


@cache
def vocabulary() -> Vocabulary:
    return read_toml(Path(__file__).with_suffix(".toml"), Vocabulary)
