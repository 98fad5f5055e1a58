"""What the built-in players share: the song's form, its rhythmic figures and its registers."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from jamtui.config.files import read_toml
from jamtui.music.theory import parse_key
from jamtui.studio.band.brief import Brief

Phrase = Literal["question", "answer", "bridge", "close"]

PHRASE_BARS = 4

# The lengths, in sixteenths, of the figures that fill one bar.
METERS = {
    "2/2": (16,), "2/4": (8,), "3/4": (12,), "4/4": (16,), "5/4": (12, 8), "6/4": (12, 12),
    "7/4": (16, 12), "3/8": (6,), "6/8": (6, 6), "7/8": (8, 6), "9/8": (6, 6, 6),
    "12/8": (6, 6, 6, 6),
}  # fmt: skip


def form_of(bars: int) -> tuple[Phrase, ...]:
    forms: dict[int, tuple[Phrase, ...]] = {
        8: ("question", "close"),
        12: ("question", "bridge", "close"),
        16: ("question", "answer", "bridge", "close"),
    }
    return forms[bars]


@cache
def _figures() -> dict[str, dict[str, list[str]]]:
    return read_toml(Path(__file__).with_name("figures.toml"), dict[str, dict[str, list[str]]])


def figures_for(brief: Brief, use: str) -> list[list[str]]:
    """The choices for each stretch of a bar."""
    figures = _figures()[use][brief.feel]
    return [[f for f in figures if len(f) == length] for length in METERS[str(brief.meter)]]


def bar_length(brief: Brief) -> int:
    """In sixteenths."""
    return sum(METERS[str(brief.meter)])


def strokes(figure: str, bar: int, brief: Brief) -> list[tuple[float, float, str]]:
    """The begin, the end and the symbol of each note of a figure played in a bar from 0."""
    start, step = bar * brief.beats, brief.unit / 16
    notes = re.finditer(r"[^.-]-*", figure)
    return [(start + note.start() * step, start + note.end() * step, note[0][0]) for note in notes]


def home_note(brief: Brief) -> int:
    """The tonic on which the tune ends."""
    return parse_key(brief.key).tonic_near(9)


def tune_centre(brief: Brief) -> int:
    """A low tonic lies at the bottom of the tune's range, and a high one in its middle."""
    home = home_note(brief)
    return home + 5 if home <= 8 else home
