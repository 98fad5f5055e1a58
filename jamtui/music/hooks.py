"""Writes a hook over a progression, and describes one so that the next can differ from it."""

from collections.abc import Sequence
from itertools import pairwise
from math import gcd
from random import Random
from typing import NamedTuple

from jamtui.music.style import Hook
from jamtui.pattern.query import onsets, period

STEPS = 16
_BEAT = 4
_LOWEST, _HIGHEST = -2, 9

# The path of one bar, in degrees from where it starts; it is stretched over the bar's notes.
_CONTOURS = (
    (0, 2, 4, 2),
    (4, 2, 0, 2),
    (0, 0, 1, 3),
    (3, 2, 1, 0),
    (0, 4, 3, 2),
    (2, 0, 2, 4),
    (0, -1, 0, 2),
    (4, 4, 3, 0),
    (2, 3, 2, 0),
    (0, 3, 0, 2),
)
# How far each bar of four sits above the first. The third is the peak.
_LIFTS = ((0, 0, 2, 0), (0, 1, 3, 0), (0, -1, 2, 1), (0, 0, 1, -1))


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
    rhythm, ending = rng.choice(hook.rhythms), rng.choice(hook.endings)
    contour, lifts = rng.choice(_CONTOURS), rng.choice(_LIFTS)
    floor = rng.randint(0, 3)
    # Any three neighbouring degrees hold a tone of every triad.
    allowed = range(floor + 1, floor + 4) if three_notes else range(_LOWEST, _HIGHEST + 1)
    length = len(progression) * (4 // gcd(4, len(progression)))
    bars = []
    for bar in range(length):
        closes = bar % 4 == 3
        path = (*contour[:2], contour[0] + 1, contour[0]) if closes else contour
        wanted = [floor + lifts[bar % 4] + height for height in path]
        steps = ending if closes else rhythm
        degrees = _fitted(steps, wanted, progression[bar % len(progression)], allowed)
        bars.append(_bar(steps, degrees))
    return f"<{' '.join(bars)}>"


def _fitted(steps: str, path: Sequence[int], root: int, allowed: range) -> list[int]:
    """Chord tones on the beats, on long notes and at the bar's ends; steps towards them between."""
    starts = [index for index, step in enumerate(steps) if step == "x"]
    tones = [degree for degree in allowed if (degree - root) % 7 in (0, 2, 4)]
    degrees: list[int] = []
    following = None
    for index in reversed(range(len(starts))):
        along = index * (len(path) - 1) / max(1, len(starts) - 1)
        low = min(int(along), len(path) - 2)
        wanted = path[low] + (path[low + 1] - path[low]) * (along - low)
        start = starts[index]
        firm = start % _BEAT == 0 or index == 0 or steps[start + 1 : start + 4] == "___"
        choices = list(tones)
        if not firm and following is not None and following in tones:
            choices += [d for d in (following - 1, following + 1) if d in allowed]
        following = min(choices, key=lambda d: abs(d - wanted) + 0.6 * (d == following))
        degrees.append(following)
    return degrees[::-1]


def _bar(steps: str, degrees: Sequence[int]) -> str:
    notes = iter(degrees)
    tokens: list[tuple[str, int]] = []
    for step in steps:
        if step == "x":
            tokens.append((str(next(notes)), 1))
        elif tokens and (step == "_" or tokens[-1][0] == "~"):
            tokens[-1] = (tokens[-1][0], tokens[-1][1] + 1)
        else:
            tokens.append(("~", 1))
    unit = gcd(*(length for _, length in tokens))
    return f"[{' '.join(word if n == unit else f'{word}@{n // unit}' for word, n in tokens)}]"
