"""A line's onsets as a step lane: hits, pitch heights, and what is left to chance."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from math import isfinite
from typing import NamedTuple

from jamtui.pattern.errors import PatternError
from jamtui.pattern.query import Event, onsets
from jamtui.ui.rows import Row, over

STEPS = 16
DENSE = 128
"""A line with more onsets in a bar fills its lane anyway, so it is queried once, and thinned."""
HEARD_CYCLES = 4
UNKNOWN = "no preview"
_BLOCKS = " ▁▂▃▄▅▆▇█"

Pitches = tuple[float, float]


class Hit(NamedTuple):
    at: float
    """How far into its bar."""
    pitch: float | None = None
    length: float = 0.0
    certain: bool = True


Bar = tuple[Hit, ...]


def bar_of(code: str, cycle: int) -> Bar | None:
    """What an expression plays in a cycle, or None if jamtui cannot tell."""
    first = _query(code, 0)
    return first if first is None or len(first) > DENSE else _query(code, cycle)


def heard_bar(heard: Iterable[tuple[float, float | None]], cycle: int) -> Bar:
    """The same from the onsets that Tidal reported."""
    return tuple(Hit(at % 1, note) for at, note in heard if int(at) == cycle % HEARD_CYCLES)


def pitch_range(bars: Iterable[Bar | None]) -> Pitches:
    """Of the notes that are drawn, which in a chord is the top one."""
    pitches: list[float] = []
    for bar in bars:
        notes = sorted((hit.at, hit.pitch) for hit in bar or () if hit.pitch is not None)
        pitches += dict(notes).values()
    return (min(pitches), max(pitches)) if pitches else (0, 0)


def lane_cells(bar: Bar | None, pitches: Pitches, cells: int, height: int) -> list[str]:
    """One bar's glyphs, top row first."""
    if bar is None:
        return [" " * cells] * (height - 1) + [UNKNOWN.center(cells)]
    each = cells // STEPS
    grid = [[" "] * cells for _ in range(height)]
    grid[-1] = [" " if cell % each else "·" for cell in range(cells)]
    for hit in bar:
        if hit.pitch is not None and hit.length >= 0.25:
            start = int(hit.at * cells)
            for cell in range(start, min(cells, start + int(hit.length * cells) - each + 1)):
                grid[-1][cell] = "▁"
    # Drawn last, and so seen: what is certain, and the top note of a chord.
    for hit in sorted(bar, key=lambda hit: (hit.certain, hit.pitch or 0)):
        cell = min(cells - 1, int(hit.at * cells + 1e-6))
        for row, glyph in zip(grid, _column(hit, pitches, height), strict=True):
            row[cell] = glyph
    return ["".join(row) for row in grid]


@lru_cache(maxsize=1024)
def lane_row(glyphs: str, ink: str, playhead: int | None = None, ground: str = "") -> Row:
    """A row of glyphs, inked. The playhead is a rule, or lights the hit beneath it."""
    if playhead is None or UNKNOWN in glyphs:
        return over(_inked(glyphs, ink), ground)
    glyph = glyphs[playhead]
    head = ("│", "faint") if glyph in " ·▁" else (glyph, ink if ink == "faint" else "bold text")
    return over(
        (*_inked(glyphs[:playhead], ink), head, *_inked(glyphs[playhead + 1 :], ink)), ground
    )


def _inked(glyphs: str, ink: str) -> Row:
    runs: list[tuple[str, str]] = []
    for glyph_ink, group in groupby(glyphs, lambda glyph: _ink_of(glyph, ink)):
        text = "".join(group)
        if runs and glyph_ink in (None, runs[-1][1]):
            runs[-1] = (runs[-1][0] + text, runs[-1][1])
        else:
            runs.append((text, glyph_ink or "faint"))
    return tuple(runs)


def _ink_of(glyph: str, ink: str) -> str | None:
    return None if glyph == " " else "faint" if glyph == "·" or glyph.isalpha() else ink


def _column(hit: Hit, pitches: Pitches, height: int) -> Sequence[str]:
    if not hit.certain:
        return " " * (height - 1) + "▯"
    if hit.pitch is None:
        return " " * (height - 1) + "▮"
    low, high = pitches
    share = min(1, max(0, (hit.pitch - low) / (high - low))) if high > low else 0.25
    # The top eighth stays clear, so that lanes on neighbouring rows do not run together.
    eighths = 2 + height // 2 + round(share * (8 * height - 3 - height // 2))
    return [_BLOCKS[min(8, max(0, eighths - 8 * row))] for row in reversed(range(height))]


@lru_cache(maxsize=512)
def _query(code: str, cycle: int) -> Bar | None:
    try:
        events = onsets(code, cycle, cycle + 1, every_chance=True)
        return tuple(_hit(event, cycle) for event in events[:: len(events) // (4 * DENSE) + 1])
    except PatternError:
        return None


def _hit(event: Event, cycle: int) -> Hit:
    value = event.value if isinstance(event.value, dict) else {}
    pitch = next((value[name] for name in ("note", "n", "midinote") if name in value), None)
    known = isinstance(pitch, int | float) and isfinite(pitch)
    at, length = float(event.begin - cycle), float(event.end - event.begin)
    return Hit(at, pitch if known else None, length, not event.uncertain)
