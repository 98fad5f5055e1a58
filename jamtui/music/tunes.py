"""A tune of single notes, as bars of steps that can be edited and written out again."""

from math import gcd
from typing import NamedTuple

from jamtui.pattern.query import onsets, period

BAR = 6720
"""Ticks: sixty-fourths, triplets and bars of five or seven all come out whole."""


class Step(NamedTuple):
    degree: int | None
    """None is a rest."""
    ticks: int


Tune = list[list[Step]]


def read_tune(pattern: str) -> Tune | None:
    """None unless it plays one whole degree at a time, and holds none over a bar line."""
    source, bars = f'n "{pattern}"', []
    for bar in range(period(source)):
        steps, now = [], 0
        for note in onsets(source, bar, bar + 1, every_chance=True):
            begin, end = (round((at - bar) * BAR) for at in (note.begin, note.end))
            if not now <= begin < end <= BAR or note.value["n"] % 1:
                return None
            steps += [Step(None, begin - now), Step(int(note.value["n"]), end - begin)]
            now = end
        bars.append(_tidied([*steps, Step(None, BAR - now)]))
    return bars


def write_tune(tune: Tune) -> str:
    return f"<{' '.join(map(_bar, tune))}>"


def degrees_of(tune: Tune) -> list[int]:
    return [step.degree for bar in tune for step in bar if step.degree is not None]


def _tidied(steps: list[Step]) -> list[Step]:
    """With rests that follow one another joined, and nothing of no length."""
    kept: list[Step] = []
    for step in steps:
        if kept and step.degree is None and kept[-1].degree is None:
            kept[-1] = Step(None, kept[-1].ticks + step.ticks)
        elif step.ticks:
            kept.append(step)
    return kept


def _bar(steps: list[Step]) -> str:
    steps = _tidied(steps)
    unit = gcd(*(step.ticks for step in steps))
    words = [
        ("~" if degree is None else str(degree)) + (f"@{ticks // unit}" if ticks > unit else "")
        for degree, ticks in steps
    ]
    return f"[{' '.join(words)}]" if len(words) > 1 else words[0]
