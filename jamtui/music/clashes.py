"""Each live line's share of the harmonic faults, quickly enough to be asked for every card.

A song's rules apply, with a groove's exemption for the bass. Those about dullness and endings do
not, since a loop is meant to repeat. A pair of lines is judged at its own onsets, so that a new
hi-hat adds no clashes, and two notes that both belong to the chord never clash.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from math import ceil, isfinite

from jamtui.music.faults.harmony import dissonances, parallels, stray_notes
from jamtui.music.faults.parts import WEIGHTS, Fault, Frame, Note, Part
from jamtui.music.hearing import hear
from jamtui.music.program import Line, Track
from jamtui.music.theory import Chord, parse_key
from jamtui.pattern.errors import PatternError

FEWEST_BARS, MOST_BARS = 4, 8

_DRUM = re.compile("kick|tom|snare|hat|clap")
"""These may be tuned with `note`, and still take no part in the harmony."""


def clashes(track: Track, lines: Mapping[str, Line]) -> dict[str, int]:
    """A fault between two lines goes to the one more to blame, so the shares add up."""
    # Over one or two chords a line still has phrases of its own, so a short progression repeats.
    repeats = ceil(FEWEST_BARS / track.harmony_bars)
    bars = min(MOST_BARS, repeats * track.harmony_bars)
    frame = _frame(track.beats, bars, track.key, track.chords * repeats)
    codes = {channel: line.code for channel, line in lines.items() if not line.muted}
    alone = {channel: _alone(code, frame) for channel, code in codes.items()}
    shares = {channel: strays for channel, (_, strays) in alone.items()}
    lowest = {channel: low for channel, (low, _) in alone.items() if low is not None}
    # From the bottom up, which makes the first of them the bass.
    pitched = sorted(lowest, key=lambda channel: (lowest[channel], channel))
    for lower, upper in combinations(pitched, 2):
        blame = _between(codes[lower], codes[upper], frame, lower == pitched[0])
        shares[lower] += blame["lower"]
        shares[upper] += blame["upper"]
    return shares


@lru_cache(maxsize=16)
def _frame(beats: int, bars: int, key: str | None, chords: tuple[Chord, ...]) -> Frame:
    return Frame(beats, bars, parse_key(key) if key else None, chords if key else ())


@lru_cache(maxsize=96)
def _notes(code: str, frame: Frame) -> tuple[Note, ...]:
    def beat(bars: float) -> float:
        # On a binary grid, so that a third of a bar of 3/4 is exactly one beat.
        return round(bars * frame.beats * 65536) / 65536

    try:
        sounds = hear(code, frame.bars)
    except PatternError:
        return ()
    notes = (
        Note(beat(sound.begin), beat(sound.end), round(sound.pitch))
        for sound in sounds
        if sound.pitch is not None and isfinite(sound.pitch) and not _DRUM.search(sound.name)
    )
    return tuple(sorted(notes))


@lru_cache(maxsize=96)
def _part(name: str, code: str, frame: Frame) -> Part:
    return Part(name, _notes(code, frame))


@lru_cache(maxsize=128)
def _alone(code: str, frame: Frame) -> tuple[int | None, int]:
    """A line's lowest pitch, and its faults against the key and the chords."""
    part = _part("upper", code, frame)
    lowest = min((note.pitch for note in part.notes), default=None)
    return lowest, _blame(stray_notes(part, frame)).total()


@lru_cache(maxsize=512)
def _between(lower: str, upper: str, frame: Frame, has_bass: bool) -> Counter[str]:
    one, other = _part("lower", lower, frame), _part("upper", upper, frame)
    instants = sorted(one.onsets | other.onsets)
    faults = [*dissonances(one, other, instants, frame, spare_chord=True)]
    return _blame(
        faults if has_bass else [*faults, *parallels(one, other, instants, frame, spare_chord=True)]
    )


def _blame(faults: Iterable[Fault]) -> Counter[str]:
    blame: Counter[str] = Counter()
    for fault in faults:
        blame[fault.parts[0]] += WEIGHTS[fault.kind]
    return blame
