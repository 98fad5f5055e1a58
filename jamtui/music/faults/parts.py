"""What the fault rules look at, and what they find. Time is in beats from the first bar."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from jamtui.music.theory import Chord, Key

WEIGHTS = {
    "dissonance": 1,
    "parallels": 2,
    "out_of_key": 1,
    "off_chord": 1,
    "bland": 2,
    "unanswered_leap": 1,
    "empty_bar": 3,
    "unresolved_ending": 2,
}

_HAIR = 1e-9


class Note(NamedTuple):
    begin: float
    end: float
    pitch: int

    @property
    def length(self) -> float:
        return self.end - self.begin


class Fault(NamedTuple):
    kind: str
    bar: int | None
    """Counted from 1; None for a fault of a whole part."""
    parts: tuple[str, ...]
    """The part most to blame comes first."""
    text: str


def fault_count(faults: Iterable[Fault]) -> int:
    return sum(WEIGHTS[fault.kind] for fault in faults)


@dataclass(frozen=True)
class Part:
    name: str
    notes: tuple[Note, ...]
    """In order of their beginnings."""
    pitched: bool = True
    rests: tuple[tuple[float, float], ...] = ()
    """The begin and end of each rest as it was written. Only the dullness rules read them."""

    @cached_property
    def onsets(self) -> frozenset[float]:
        return frozenset(note.begin for note in self.notes)

    @cached_property
    def _timeline(self) -> tuple[list[float], list[tuple[int, ...]]]:
        changes = sorted(self.onsets | {note.end for note in self.notes})
        pitches: list[tuple[int, ...]] = [()] * (len(changes) + 1)
        for begin, end, pitch in sorted(self.notes, key=lambda note: note.pitch):
            for index in range(bisect_right(changes, begin), bisect_right(changes, end)):
                pitches[index] += (pitch,)
        return changes, pitches

    def sounding(self, instants: Iterable[float]) -> list[tuple[int, ...]]:
        """The pitches that sound at each instant, from the lowest."""
        changes, pitches = self._timeline
        return [pitches[bisect_right(changes, instant)] for instant in instants]


@dataclass(frozen=True, eq=False)
class Frame:
    """What the parts share. Without a key or chords, the rules that need them are skipped."""

    beats: int
    bars: int
    key: Key | None = None
    chords: tuple[Chord, ...] = ()
    """The last one covers any further bars."""
    groove: bool = False
    """The drums and the bass are meant to pulse, and the bass to follow the harmony."""
    riff: bool = False
    """The melody is meant to loop."""

    @cached_property
    def _chord_ends(self) -> list[float]:
        return list(accumulate(chord.beats for chord in self.chords))[:-1]

    @cached_property
    def _chord_tones(self) -> list[frozenset[int]]:
        return [chord.pitch_classes() for chord in self.chords] or [frozenset()]

    def chord_at(self, beat: float) -> Chord:
        return self.chords[bisect_right(self._chord_ends, beat + _HAIR)]

    def tones_at(self, beat: float) -> frozenset[int]:
        """The pitch classes of the chord; none if there are no chords."""
        return self._chord_tones[bisect_right(self._chord_ends, beat + _HAIR)]

    def bar_of(self, beat: float) -> int:
        return int(beat // self.beats) + 1

    def is_strong(self, beat: float) -> bool:
        into = beat % self.beats
        return into == 0 or (self.beats % 2 == 0 and into == self.beats / 2)


def bass_of(parts: Sequence[Part]) -> Part | None:
    pitched = (part for part in parts if part.pitched and part.notes)
    return min(pitched, key=lambda part: min(note.pitch for note in part.notes), default=None)


def melody_of(parts: Sequence[Part]) -> Part | None:
    pitched = (part for part in parts if part.pitched and part.notes)
    return max(pitched, key=lambda part: max(note.pitch for note in part.notes), default=None)
