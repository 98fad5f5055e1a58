"""A change to one line: the span before and after, each beside its lane."""

from jamtui.engine.events import LineChange
from jamtui.ui import rows as r
from jamtui.ui.code import (
    channel_ink,
    difference,
    elided,
    folded,
    highlighted,
    shown_from,
    with_change,
    wrapped_code,
)
from jamtui.ui.rows import Row, inked
from jamtui.ui.steps import STEPS, Bar, bar_of, lane_cells, lane_row, pitch_range

BARS_COMPARED = 8
WIDE = 84


def diff_rows(change: LineChange, cycle: int, width: int, height: int = 2) -> list[Row]:
    """A `−` row and a `+` row, or just the one for a line that leaves or enters.

    The lanes show the first bar from `cycle` in which the two differ.
    """
    cells = 2 * STEPS if width >= WIDE else STEPS
    room = width - cells - 4
    bars = _telling_bars(change, cycle)
    lanes = [lane_cells(bar, pitch_range(bars), cells, 1)[0] for bar in bars]
    sides = zip(
        (inked("− ", "bold error"), inked("+ ", "bold good")),
        _sides(change, room, height),
        (lane_row(lanes[0], "muted"), lane_row(lanes[1], channel_ink(change.channel))),
        strict=True,
    )
    return [
        r.gap(2) + line if y else sign + r.fitted(line, room) + r.gap(2) + lane
        for sign, lines, lane in sides
        for y, line in enumerate(lines)
    ]


def summary_row(change: LineChange, cycle: int, width: int) -> Row:
    """One row of a card that changes several lines."""
    name = r.fitted(inked(change.channel, f"bold {channel_ink(change.channel)}"), 3)
    return name + (diff_rows(change, cycle, width - 3, 1) or [()])[-1]


def _sides(change: LineChange, room: int, height: int) -> list[list[Row]]:
    before, after = (folded(highlighted(code or "")) for code in (change.before, change.after))
    if not (before and after):
        return [wrapped_code(code, room, 2, height) if code else [] for code in (before, after)]
    start, end_before, end_after = difference(r.plain(before), r.plain(after))
    # Both rows begin at the same character, so that the eye can drop from one to the other.
    first = shown_from(before, start, max(end_before, end_after), room)
    return [
        [elided(with_change(before, start, end_before, "underline on removed"), first)],
        [elided(with_change(after, start, end_after, "bold underline on added"), first)],
    ]


def _telling_bars(change: LineChange, first: int) -> tuple[Bar | None, ...]:
    def both(cycle: int) -> tuple[Bar | None, ...]:
        return tuple(bar_of(code, cycle) if code else () for code in (change.before, change.after))

    pairs = map(both, range(first, first + BARS_COMPARED))
    return next((pair for pair in pairs if pair[0] != pair[1]), both(first))
