"""The fixed facts of Chorus, and what a seed draws."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from jamtui.music.theory import Chord, Key, diatonic_chords, parse_key

Mode = Literal["ionian", "dorian", "aeolian", "mixolydian"]

VOICES = ("bass", "tenor", "alto", "soprano")
STEPS = 16
REST, TOP_DEGREE = -1, 13
FEWEST_BARS, USUAL_BARS, MOST_BARS = 4, 8, 16
MOST_SAID, MOST_NOTED = 100, 600

_ROOTS = (0, 2, 3, 5, 7, 9)
_TEMPOS = (84, 90, 96, 102, 108)
_PROGRESSIONS = ((0, 3, 4, 0), (0, 5, 3, 4), (0, 4, 5, 3), (5, 3, 0, 4))

Token = Annotated[int, Meta(ge=REST, le=TOP_DEGREE)]
Bar = Annotated[tuple[Token, ...], Meta(min_length=STEPS, max_length=STEPS)]
Grid = Sequence[Sequence[Bar]]
"""By voice from the bass up, then by bar."""
Voice = Annotated[int, Meta(ge=0, le=3)]

SILENT: Bar = (REST,) * STEPS


def key_of(mode: Mode, root: int = 0) -> Key:
    return parse_key(f"C {mode}").shifted(root)


def pitch_of(key: Key, voice: int, degree: int) -> int:
    return 12 * (voice - 2) + key.root + key.semitones(degree)


class Setup(Struct, frozen=True):
    """Stored outright in a game's journal, so that a replay needs no random numbers."""

    voices: tuple[Voice, Voice, Voice, Voice]
    """The voice of each seat."""
    root: Annotated[int, Meta(ge=0, le=11)]
    mode: Mode
    bpm: Annotated[int, Meta(ge=40, le=240)]
    roots: Annotated[tuple[int, ...], Meta(min_length=FEWEST_BARS, max_length=MOST_BARS)]
    """The scale degree of each bar's chord."""

    def __post_init__(self) -> None:
        if len(set(self.voices)) != len(VOICES):
            raise ValueError("each seat needs a voice of its own")

    @property
    def bars(self) -> int:
        return len(self.roots)

    @property
    def key(self) -> Key:
        return key_of(self.mode, self.root)

    @property
    def key_name(self) -> str:
        return f"{self.key.spelling()[0]} {self.mode}"

    @property
    def chords(self) -> tuple[Chord, ...]:
        return diatonic_chords(self.key, self.roots)


def is_chord_tone(degree: int, root: int) -> bool:
    return (degree - root) % 7 in (0, 2, 4)


def draw_setup(seed: int, bars: int = USUAL_BARS) -> Setup:
    random = Random(seed)
    first, second, third, fourth = random.sample(range(len(VOICES)), len(VOICES))
    root, mode, bpm = map(random.choice, (_ROOTS, get_args(Mode), _TEMPOS))
    roots = (random.choice(_PROGRESSIONS) * MOST_BARS)[:bars]
    return Setup((first, second, third, fourth), root, mode, bpm, roots)


def with_bar(grid: Grid, voice: int, target: int, steps: Bar) -> Grid:
    line = (*grid[voice][:target], steps, *grid[voice][target + 1 :])
    return (*grid[:voice], line, *grid[voice + 1 :])
