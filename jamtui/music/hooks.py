"""Writes a hook over a progression, and describes one so that the next can differ from it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import gcd
from random import Random
from typing import NamedTuple

from jamtui.music.style import Hook
from jamtui.music.tunes import BAR, Step, Tune, degrees_of, write_tune
from jamtui.pattern.query import onsets, period

_SIXTEENTH = BAR // 16
_BEAT = 4
_RANGE = range(-3, 10)
_DRAFTS = 8

# Four bars: `a` is the motif, `b` another, `?` a pause on the way and `.` the close.
_FORMS = ("aaa.", "aaa.", "a?a.", "a?a.", "aba.", "aab.")
# How far each of the first three bars sits above the first. The third is the peak.
_LIFTS = ((0, 0, 2), (0, 0, 1), (0, 1, 2), (0, -1, 2), (0, 1, 3), (0, 0, 3))
_INTERVALS = {-1: 6, 1: 5, -2: 3, 2: 3, 0: 2, 3: 1.2, 4: 1, -3: 0.6}
_THREE_NOTES = ((0, 1, 2), (0, 2, 3), (0, 1, 3), (0, 2, 4))


class Shape(NamedTuple):
    """What a listener remembers of a hook's first bar."""

    rhythm: tuple[float, ...]
    contour: tuple[int, ...]


def shape_of(hook: str) -> Shape:
    notes = onsets(f'n "{hook}"', 0, 1, every_chance=True)
    degrees = [float(note.value["n"]) for note in notes]
    return Shape(
        tuple(float(note.begin) for note in notes),
        tuple((b > a) - (b < a) for a, b in pairwise(degrees)),
    )


def degrees_in(hook: str) -> set[float]:
    source = f'n "{hook}"'
    return {float(note.value["n"]) for note in onsets(source, 0, period(source), every_chance=True)}


def write_hook(
    hook: Hook, progression: Sequence[int], rng: Random, *, three_notes: bool = False
) -> str:
    """One motif, fitted to each chord in turn; it peaks in bar three and settles in bar four."""
    roots = list(progression) * (4 // gcd(4, len(progression)))
    rhythms = {
        "a": rng.choice(hook.rhythms),
        "b": rng.choice(hook.rhythms),
        "?": rng.choice(hook.endings),
        ".": rng.choice(hook.endings),
    }
    form = [rhythms[letter] for letter in rng.choice(_FORMS)]
    allowed = _three_pitches(roots, rng) if three_notes else _RANGE
    drafts = [_draft(form, roots, allowed, rng) for _ in range(_DRAFTS)]
    return write_tune(min(drafts, key=_weakness))


def _is_chord_tone(degree: int, root: int) -> bool:
    return (degree - root) % 7 in (0, 2, 4)


def _three_pitches(roots: Sequence[int], rng: Random) -> list[int]:
    """Three with a tone of every chord among them, which any three neighbours have."""
    sets = [[floor + step for step in steps] for floor in range(5) for steps in _THREE_NOTES]
    return rng.choice(
        [s for s in sets if all(any(_is_chord_tone(d, root) for d in s) for root in roots)]
    )


def _motif(notes: int, rng: Random) -> list[int]:
    """Mostly steps. A leap turns back, and a third of motifs bounce off one note."""
    path = [rng.choice((0, 2, 2, 4, 4))]
    bounces = notes > 4 and rng.random() < 0.3
    for index in range(1, notes):
        last = path[-1] - path[-2] if index > 1 else 0
        if bounces and index > 1:
            path.append(path[-2] + (rng.choice((-1, -1, 1)) if index % 2 else 0))
        elif abs(last) > 2:
            path.append(path[-1] - last // abs(last))
        else:
            path.append(path[-1] + rng.choices(list(_INTERVALS), list(_INTERVALS.values()))[0])
    return path


def _draft(form: Sequence[str], roots: Sequence[int], allowed: Sequence[int], rng: Random) -> Tune:
    motif = _fitted(form[0], _motif(form[0].count("x"), rng), roots[0], allowed)
    lifts, tune = rng.choice(_LIFTS), list[list[Step]]()
    for bar, root in enumerate(roots):
        rhythm, notes = form[bar % 4], form[bar % 4].count("x")
        if bar % 4 == 3:
            # It walks home, to where the motif will start again.
            side = 1 if degrees_of(tune)[-1] >= motif[0] - 1 else -1
            wanted = [motif[0] - 1 + side * (notes - 1 - index) for index in range(notes)]
        else:
            shape = motif if rhythm == form[0] else (motif[::-1] * notes)[:notes]
            wanted = [degree + lifts[bar % 4] for degree in shape]
        degrees = iter(_fitted(rhythm, wanted, root, allowed) if bar else motif)
        tune.append(
            [
                Step(next(degrees) if run[0] == "x" else None, len(run) * _SIXTEENTH)
                for run in re.findall(r"x_*|[._]+", rhythm)
            ]
        )
    return tune


def _fitted(rhythm: str, wanted: Sequence[int], root: int, allowed: Sequence[int]) -> list[int]:
    """The line nearest in shape, with chord tones where the ear rests and steps between."""
    notes = list(re.finditer("x_*", rhythm))
    best: list[tuple[float, list[int]]] = [(0.0, [])]
    for index, (note, goal) in enumerate(zip(notes, wanted, strict=True)):
        firm = note.start() % _BEAT == 0 or len(note[0]) >= _BEAT or index == len(notes) - 1
        choices = [degree for degree in allowed if not firm or _is_chord_tone(degree, root)]
        interval = goal - wanted[index - 1]
        best = [
            min(
                (
                    cost + 0.5 * abs(degree - goal) + _bend(line, degree, interval, root),
                    [*line, degree],
                )
                for cost, line in best
            )
            for degree in sorted(choices, key=lambda degree: abs(degree - goal))[:5]
        ]
    return min(best)[1]


def _bend(line: list[int], degree: int, interval: int, root: int) -> float:
    """What it costs to go on to this degree, where the motif moves by `interval`."""
    if not line:
        return 0
    moved = degree - line[-1]
    if not _is_chord_tone(line[-1], root) and abs(moved) != 1:
        return 1000
    turns_otherwise = (moved > 0, moved < 0) != (interval > 0, interval < 0)
    return 0.6 * abs(moved - interval) + 1.5 * turns_otherwise


def _weakness(tune: Tune) -> float:
    """A tune is easy to sing and to remember: a motif that recurs, steps, and one high point."""
    line, bars = degrees_of(tune), [degrees_of([bar]) for bar in tune]
    moves = [after - before for before, after in pairwise([*line, line[0]])]
    shapes = [[after - before for before, after in pairwise(bar)] for bar in bars]
    echoes = sum(shape == shapes[0] for shape in shapes[1:4])
    peak = max(line)
    return (
        sum(max(0, abs(move) - 3) for move in moves)
        + sum(abs(one) > 2 and one * other > 1 for one, other in pairwise(moves))
        + 1.5 * sum(one == other == 0 for one, other in pairwise(moves))
        + 8 * max(0, 0.4 - sum(abs(move) == 1 for move in moves) / len(moves))
        + 2 * max(0, 3 - len(set(bars[0])))
        + 10 * (len(set(line)) < 3)
        + max(0, 4 - (peak - min(line)), peak - min(line) - 8)
        + (peak in bars[0])
        + (peak in bars[3])
        + (line[-1] % 7 not in (0, 1, 2, 4))
        - 1.2 * min(echoes, 2)
    )
