"""A Chorus grid as music: its notes, its faults and its sounds."""

from collections.abc import Sequence
from itertools import groupby

from jamtui.music.faults import Fault, Frame, Note, Part, find_faults
from jamtui.music.theory import Key, diatonic_chords
from jamtui.studio.chorus.rules import REST, VOICES, Grid, Setup, pitch_of
from jamtui.studio.notation import Meter
from jamtui.studio.piece import Piece, Tone, Voice

METER = Meter(4, 4)

_STEP = 0.25
# Every note lasts one step, so `legato` lets it ring a little as a struck note would.
_SOUNDS = (
    ("bass", Tone("jam_piano", 0.93, legato=2)),
    ("chords", Tone("jam_epiano", 0.93, room=0.25, pan=0.35, legato=1.3)),
    ("keys", Tone("jam_pluck", 0.95, room=0.25, pan=0.65, legato=1.3)),
    ("lead", Tone("jam_piano", 0.92, room=0.3, legato=1.3)),
)


def parts_of(grid: Grid, key: Key) -> list[Part]:
    """Silent steps that touch within a bar count as one rest."""
    parts = []
    for voice, bars in enumerate(grid):
        notes, rests, now = [], [], 0.0
        for bar in bars:
            for is_rest, run in groupby(bar, lambda token: token == REST):
                tokens, begin = list(run), now
                now += len(tokens) * _STEP
                if is_rest:
                    rests.append((begin, now))
                    continue
                for index, token in enumerate(tokens):
                    at = begin + index * _STEP
                    notes.append(Note(at, at + _STEP, pitch_of(key, voice, token)))
        parts.append(Part(VOICES[voice], tuple(notes), rests=tuple(rests)))
    return parts


def frame_of(bars: int, key: Key, roots: Sequence[int]) -> Frame:
    return Frame(METER.beats, bars, key, diatonic_chords(key, roots[:bars]))


def faults_of(grid: Grid, key: Key, roots: Sequence[int] = ()) -> list[Fault]:
    """By a song's rules; but a piece with chords still to come has no ending to judge."""
    bars = len(grid[0])
    faults = find_faults(parts_of(grid, key), frame_of(bars, key, roots))
    return [fault for fault in faults if bars >= len(roots) or fault.kind != "unresolved_ending"]


def piece_of(grid: Grid, setup: Setup) -> Piece:
    parts = parts_of(grid, setup.key)
    voices = tuple(Voice(part, *sound) for part, sound in zip(parts, _SOUNDS, strict=True))
    return Piece(f"Chorus in {setup.key_name}", setup.key, setup.bpm, METER, len(grid[0]), voices)
