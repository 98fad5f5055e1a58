"""The rules that are checked on what a line sounds like: density, register, harmony, the grid."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import lcm

from jamtui.music.hearing import LONGEST_PERIOD, Sound, hear, period_of
from jamtui.music.program import Track
from jamtui.music.roles import ROLES
from jamtui.music.spelling import spelt
from jamtui.music.theory import note_name, parse_key

MAX_ONSETS_PER_BAR = 64
MAX_EVENTS_PER_BAR = 128
_FINEST_KICK_GRID = 32
_STEP = 2


@lru_cache(maxsize=128)
def objections(code: str, role: str | None, track: Track, *, club: bool) -> tuple[str, ...]:
    """Each thing wrong with the line, with where it is and what would pass."""
    bars = min(LONGEST_PERIOD, lcm(period_of(code), track.harmony_bars))
    sounds = hear(code, bars)
    if not sounds:
        return ("it is silent",)
    found = list(_density(sounds))
    if role == "beat" and club:
        found += _grid(sounds, bars, track)
    if role and (register := ROLES[role].register) and track.key:
        notes = [(sound.begin, round(sound.pitch)) for sound in sounds if sound.pitch is not None]
        found += _pitches(notes, role, register, track)
    return tuple(found)


def _where(begin: float, track: Track) -> str:
    bar, within = divmod(begin, 1)
    return f"bar {int(bar) + 1}, beat {within * track.beats + 1:.3g}"


def _falls_on(begin: float, steps_per_bar: int) -> bool:
    return abs(begin * steps_per_bar - round(begin * steps_per_bar)) < 1e-6


def _density(sounds: Sequence[Sound]) -> Iterator[str]:
    for what, limit, begins in (
        ("events", MAX_EVENTS_PER_BAR, [sound.begin for sound in sounds]),
        ("onsets", MAX_ONSETS_PER_BAR, {sound.begin for sound in sounds}),
    ):
        bar, count = Counter(map(int, begins)).most_common(1)[0]
        if count > limit:
            yield f"bar {bar + 1} has {count} {what}, and the limit is {limit}"


def _grid(sounds: Sequence[Sound], bars: int, track: Track) -> Iterator[str]:
    for sound in sounds:
        if not _falls_on(sound.begin, _FINEST_KICK_GRID):
            yield f"{_where(sound.begin, track)}: the kick is off the grid; keep to sixteenths"
    struck = {round(s.begin * track.beats) for s in sounds if _falls_on(s.begin, track.beats)}
    for beat in range(bars * track.beats):
        ends_a_phrase = beat // track.beats % 4 == 3
        if beat not in struck and not ends_a_phrase:
            where = _where(beat / track.beats, track)
            yield f"{where} has no kick; it may rest only in every fourth bar"


def _pitches(
    notes: list[tuple[float, int]], role: str, register: tuple[int, int], track: Track
) -> Iterator[str]:
    key = parse_key(track.key or "")
    scale = key.pitch_classes()
    chords = [chord.pitch_classes() for chord in track.chords]
    low, high = register
    for begin, pitch in notes:
        index = track.chord_index(begin)
        if not low <= pitch <= high:
            wrong = f"is outside the {role}'s register, {note_name(low)} to {note_name(high)}"
        elif chords and pitch % 12 in chords[index]:
            continue
        elif pitch % 12 not in scale:
            wrong = f"is not in {track.key}"
        elif not chords:
            continue
        elif _falls_on(begin, track.beats):
            root = track.progression[index]
            wrong = (
                f"is on the beat but not in {track.chords[index]}, whose tones are degrees 0, 2 "
                f"and 4 from its root, or {root}, {(root + 2) % 7} and {(root + 4) % 7} in the key"
            )
        elif _passes_by_step(notes, begin, pitch, 1 / track.beats):
            continue
        else:
            wrong = f"is not in {track.chords[index]}, so it must come or go by step"
        yield f"{_where(begin, track)}: {spelt(pitch, key)} {wrong}"


def _passes_by_step(notes: list[tuple[float, int]], begin: float, pitch: int, beat: float) -> bool:
    """Whether a neighbour is a step away: the note before or after, or any within a beat."""
    first = bisect_left(notes, begin - beat, key=lambda note: note[0])
    last = bisect_right(notes, begin + beat, key=lambda note: note[0])
    near = (notes[index % len(notes)] for index in range(first - 1, last + 1))
    return any(at != begin and 0 < abs(other - pitch) <= _STEP for at, other in near)
