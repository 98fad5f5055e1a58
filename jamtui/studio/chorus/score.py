"""The score of a Chorus piece. It ignores the chords and can be gamed; it is for Chorus alone."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from operator import ne
from typing import NamedTuple

from jamtui.studio.chorus.rules import REST, SILENT, STEPS, TOP_DEGREE, Grid, Mode, key_of, pitch_of

CONSONANCE = (0.6, 0, 0.3, 1, 1, 0.7, 0.1, 1, 0.9, 0.9, 0.3, 0)
"""By the semitones between two voices, less whole octaves."""
_MOTION = (1, 1, 1, 0.85, 0.85, 0.6, 0.6, 0.6, 0.3, 0.3, 0.3, 0.3, 0.3)
_PULSE = (1, 0.4, 0.7, 0.4)

Pitches = Sequence[int | None]


class Score(NamedTuple):
    consonance: float
    leading: float
    rhythm: float
    novelty: float

    @property
    def piece(self) -> float:
        return 35 * self.consonance + 25 * self.leading + 25 * self.rhythm + 15 * self.novelty


def smoothness(semitones: int) -> float:
    return _MOTION[abs(semitones)] if abs(semitones) < len(_MOTION) else 0


def score_of(grid: Grid, mode: Mode) -> Score:
    key = key_of(mode)
    voices = []
    for voice, bars in enumerate(grid):
        pitches = [pitch_of(key, voice, degree) for degree in range(TOP_DEGREE + 1)]
        voices.append([None if token == REST else pitches[token] for bar in bars for token in bar])
    return Score(_consonance(voices), _leading(voices), _rhythm(voices), _novelty(grid))


def credits_of(grid: Grid, mode: Mode) -> list[float]:
    """By voice: what the piece would lose if that voice were silent."""
    whole = score_of(grid, mode).piece
    return [
        whole - score_of([*grid[:voice], [SILENT] * len(bars), *grid[voice + 1 :]], mode).piece
        for voice, bars in enumerate(grid)
    ]


def _mean(values: Sequence[float], otherwise: float = 0.0) -> float:
    return sum(values) / len(values) if values else otherwise


def _consonance(voices: Sequence[Pitches]) -> float:
    return _mean(
        [
            CONSONANCE[abs(one - other) % 12]
            for ones, others in combinations(voices, 2)
            for one, other in zip(ones, others, strict=True)
            if one is not None and other is not None
        ]
    )


def _leading(voices: Sequence[Pitches]) -> float:
    lines = ([pitch for pitch in voice if pitch is not None] for voice in voices)
    motion = _mean([smoothness(to - start) for line in lines for start, to in pairwise(line)])
    moves = [
        {
            step: (start, to)
            for step, (start, to) in enumerate(pairwise(voice))
            if start is not None and to is not None and start != to
        }
        for voice in voices
    ]
    parallel = [
        {abs(a - b) % 12 for a, b in zip(ones[step], others[step], strict=True)} in ({0}, {7})
        for ones, others in combinations(moves, 2)
        for step in ones.keys() & others.keys()
    ]
    return motion * (1 - 0.5 * _mean(parallel))


def _rhythm(voices: Sequence[Pitches]) -> float:
    sounding = [sum(pitch is not None for pitch in step) for step in zip(*voices, strict=True)]
    onsets = sum(sounding)
    if not onsets:
        return 0.0
    pulse = sum(count * _PULSE[step % 4] for step, count in enumerate(sounding)) / onsets
    filled = onsets / (len(voices) * len(sounding))
    density = max(0, min(1, (filled - 0.05) / 0.15, (0.85 - filled) / 0.30))
    interlock = _mean([1 <= count <= 3 for count in sounding])
    return 0.40 * pulse + 0.35 * density + 0.25 * interlock


def _novelty(grid: Grid) -> float:
    differences = [
        min(sum(map(ne, bars[index], earlier)) for earlier in bars[:index]) / STEPS
        for bars in grid
        for index in range(1, len(bars))
    ]
    return max(0.0, 1 - 2 * abs(_mean(differences, otherwise=0.5) - 0.5))
