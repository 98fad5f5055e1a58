"""The brief: everything that players who cannot hear one another must agree on."""

import re
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from jamtui.errors import JamError
from jamtui.music.faults import Frame
from jamtui.music.theory import QUALITIES, Chord, parse_key
from jamtui.studio.notation import Meter
from jamtui.text import one_line

Timbre = Literal["piano", "soft", "plucked", "synth", "heavy"]
Feel = Literal["calm", "flowing", "lively", "driving"]
Style = Literal[
    "trance", "techno", "hardcore", "deephouse", "darkwave", "lofi", "downtempo", "ambient", "piano"
]
Player = Literal["lead", "harmony", "bass", "drums"]

PITCHED_PLAYERS: tuple[Player, ...] = ("lead", "harmony", "bass")
SLOWEST, FASTEST = 40, 240

_SYMBOL = re.compile("([A-Ga-g][#b]?)(.*)")
_SPELLINGS = {"": "major", "maj": "major", "m": "minor", "min": "minor", "min7": "m7", "M7": "maj7"}


class Brief(Struct, frozen=True, kw_only=True):
    title: str
    description: str
    key: str
    bpm: Annotated[int, Meta(ge=SLOWEST, le=FASTEST)]
    """Quarter notes a minute, in any meter."""
    beats: Annotated[int, Meta(ge=1, le=16)]
    unit: Literal[1, 2, 4, 8, 16]
    bars: Annotated[int, Meta(ge=8, le=16)]
    chords: Annotated[tuple[str, ...], Meta(min_length=1, max_length=16)]
    """An entry for each bar. Several chords in one entry share the bar evenly."""
    drums: bool
    groove: bool
    riff: bool
    feel: Feel
    timbre: Timbre
    style: Style

    def __post_init__(self) -> None:
        try:
            parse_key(self.key)
        except JamError as error:
            raise ValueError(str(error)) from error
        for entry in self.chords:
            _bar_of_chords(entry, self.beats)

    @property
    def meter(self) -> Meter:
        return Meter(self.beats, self.unit)

    @property
    def players(self) -> tuple[Player, ...]:
        return (*PITCHED_PLAYERS, "drums") if self.drums else PITCHED_PLAYERS

    def chords_in(self, bar: int) -> str:
        """Of a bar counted from 0. The last entry covers any further bars."""
        return self.chords[min(bar, len(self.chords) - 1)]

    def summary(self) -> str:
        return f"{parse_key(self.key)} · {self.meter} · {self.bpm} bpm · {self.bars} bars"


@lru_cache(maxsize=32)
def frame_of(brief: Brief, bars: int = 0) -> Frame:
    """For the brief's length, or for `bars` if that is longer."""
    bars = max(bars, brief.bars)
    entries = (brief.chords_in(bar) for bar in range(bars))
    chords = tuple(chord for entry in entries for chord in _bar_of_chords(entry, brief.beats))
    return Frame(brief.beats, bars, parse_key(brief.key), chords, brief.groove, brief.riff)


def _bar_of_chords(entry: str, beats: int) -> list[Chord]:
    symbols = entry.split()
    if not 1 <= len(symbols) <= 4:
        raise ValueError(f"`{one_line(entry, 40)}` must hold one to four chords for its bar")
    return [_chord(symbol, beats / len(symbols)) for symbol in symbols]


def _chord(symbol: str, beats: float) -> Chord:
    match = _SYMBOL.fullmatch(symbol)
    quality = _SPELLINGS.get(match[2], match[2]) if match else None
    if not match or quality not in QUALITIES:
        suffixes = ", ".join(name for name in QUALITIES if name not in ("major", "minor"))
        raise ValueError(
            f"`{one_line(symbol, 20)}` is not a chord; write a root alone, or with m, {suffixes}"
        )
    return Chord(match[1].capitalize(), quality, beats)
