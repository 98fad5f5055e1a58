"""Keys, scale degrees and chords. Pitches are Tidal's: semitones from middle C."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from msgspec import Struct

from jamtui.errors import JamError
from jamtui.text import one_line

NOTE_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
_LETTERS = "CDEFGAB"

# Named as Tidal's `scale` names them.
MODES = {
    "major": (0, 2, 4, 5, 7, 9, 11),
    "minor": (0, 2, 3, 5, 7, 8, 10),
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
}
_MODE_ALIASES = {"": "major", "maj": "major", "ionian": "major"} | dict.fromkeys(
    ("m", "min", "aeolian"), "minor"
)

# Each quality is named by the suffix that it takes in a chord symbol, but for the two triads.
QUALITIES = {
    "major": (0, 4, 7),
    "minor": (0, 3, 7),
    "dim": (0, 3, 6),
    "aug": (0, 4, 8),
    "sus2": (0, 2, 7),
    "sus4": (0, 5, 7),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
    "m7b5": (0, 3, 6, 10),
    "6": (0, 4, 7, 9),
    "m6": (0, 3, 7, 9),
}
MAX_CHORDS = 16
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii")
_QUALITY_OF = {intervals: name for name, intervals in QUALITIES.items()}


def pitch_class(name: str) -> int:
    """`F#` is 6, and so is `Gb`."""
    return (NOTE_NAMES.index(name[0].upper()) + name[1:].count("#") - name[1:].count("b")) % 12


def note_name(pitch: float) -> str:
    """Middle C, pitch 0, is `C4`."""
    octave, step = divmod(round(pitch), 12)
    return f"{NOTE_NAMES[step]}{octave + 4}"


class Key(NamedTuple):
    root: int
    mode: str

    def __str__(self) -> str:
        return f"{self.spelling()[0]} {self.mode}"

    def spelling(self) -> tuple[str, ...]:
        """The scale with each letter once and the fewest accidentals: G# minor, but Db major."""
        return _spelling(self)

    def semitones(self, degree: int) -> int:
        """How far a scale degree lies above the tonic."""
        octave, step = divmod(degree, 7)
        return 12 * octave + MODES[self.mode][step]

    def pitch_classes(self) -> frozenset[int]:
        return frozenset((self.root + step) % 12 for step in MODES[self.mode])

    def tonic_near(self, pitch: int) -> int:
        """The tonic that lies within a tritone of a pitch."""
        return pitch + (self.root - pitch + 5) % 12 - 5

    def shifted(self, semitones: int) -> "Key":
        return Key((self.root + semitones) % 12, self.mode)


@cache
def _spelling(key: Key) -> tuple[str, ...]:
    def from_letter(first: int) -> tuple[str, ...]:
        names = []
        for degree, step in enumerate(MODES[key.mode]):
            letter = _LETTERS[(first + degree) % 7]
            sharps = (key.root + step - pitch_class(letter) + 6) % 12 - 6
            names.append(letter + "#" * sharps + "b" * -sharps)
        return tuple(names)

    usual = _LETTERS.index(NOTE_NAMES[key.root][0])
    return min(
        map(from_letter, (usual, usual - 1, usual + 1)), key=lambda names: len("".join(names))
    )


@lru_cache(maxsize=256)
def parse_key(text: str) -> Key:
    """`A minor`, `f# dorian`, `Bbm` or `C`."""
    if match := re.fullmatch(r"([a-g][#b]?)\s*([a-z]*)", text.strip().lower()):
        mode = _MODE_ALIASES.get(match[2], match[2])
        if mode in MODES:
            return Key(pitch_class(match[1]), mode)
    raise JamError(
        f"`{one_line(text, 40)}` is not a key; write one like `A minor`, in {', '.join(MODES)}"
    )


def parse_progression(text: str) -> tuple[int, ...]:
    """Root degrees from `0 5 2 6` or `i VI III VII`."""
    names = {
        name: degree for degree, numeral in enumerate(_NUMERALS) for name in (numeral, str(degree))
    }
    chords = text.lower().replace(",", " ").split()
    if not 1 <= len(chords) <= MAX_CHORDS or not names.keys() >= set(chords):
        raise JamError(
            f"`{one_line(text, 40)}` is not a progression; write up to {MAX_CHORDS} roots, "
            "like `0 5 2 6` or `i VI III VII`"
        )
    return tuple(names[chord] for chord in chords)


class Chord(Struct, frozen=True):
    root: str
    quality: str
    beats: float
    voicing: tuple[int, ...] = ()
    """Scale degrees from the tonic, as a chord part plays them."""

    def __str__(self) -> str:
        return self.root + {"major": "", "minor": "m"}.get(self.quality, self.quality)

    def pitch_classes(self) -> frozenset[int]:
        root = pitch_class(self.root)
        return frozenset((root + interval) % 12 for interval in QUALITIES[self.quality])


def nearest_degree(degree: int) -> int:
    """The same step within a fourth of the tonic, so that parts keep their register."""
    return (degree + 3) % 7 - 3


def diatonic_chords(
    key: Key, progression: Sequence[int], beats: float = 4, *, sevenths: bool = False
) -> tuple[Chord, ...]:
    """The key's own chord on each degree, voiced to move as little as it can."""
    chords = []
    home = previous = tuple(range(0, 7 if sevenths else 5, 2))
    for degree in progression:
        tones = [degree + step for step in home]
        root = key.semitones(degree)
        quality = _QUALITY_OF[tuple(key.semitones(tone) - root for tone in tones)]
        previous = _closest_voicing(key, tones, previous)
        chords.append(Chord(key.spelling()[degree % 7], quality, beats, previous))
    return tuple(chords)


def _closest_voicing(key: Key, tones: Sequence[int], previous: Sequence[int]) -> tuple[int, ...]:
    def effort(voicing: list[int]) -> int:
        pitches = [key.semitones(degree) for degree in voicing]
        rubs = sum(high - low in (1, 13) for low in pitches for high in pitches)
        return sum(abs(a - b) for a, b in zip(voicing, previous, strict=True)) + 6 * rubs

    places = [[d for d in range(-3, 9) if (d - tone) % 7 == 0] for tone in tones]
    return tuple(min((sorted(voicing) for voicing in product(*places)), key=effort))
