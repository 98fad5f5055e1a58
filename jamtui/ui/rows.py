"""Rows of inked text, which is what every widget draws. Nothing in a row is ever markup.

An ink is words: a colour of the theme, `bold`, `italic`, `strike`, `underline`, or `on COLOUR`.
Where two words disagree the later wins.
"""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

Run = tuple[str, str]
"""Text, and its ink."""
Row = tuple[Run, ...]


def inked(text: str, ink: str = "") -> Row:
    return ((text, ink),) if text else ()


def gap(cells: int) -> Row:
    return inked(" " * cells)


def gauge(share: float, cells: int, ink: str) -> Row:
    """A rule that is heavy for this share of its length."""
    lit = round(min(1, max(0, share)) * cells)
    return inked("━" * lit, ink) + inked("─" * (cells - lit), "faint")


def plain(row: Row) -> str:
    return "".join(text for text, _ in row)


def width_of(row: Row) -> int:
    return sum(cell_len(text) for text, _ in row)


def over(row: Row, ink: str) -> Row:
    """The row with an ink laid over its own."""
    return tuple((text, f"{own} {ink}") for text, own in row)


def under(row: Row, ink: str) -> Row:
    """The row with an ink that its own may override."""
    return tuple((text, f"{ink} {own}") for text, own in row)


def joined(parts: Iterable[Row], between: Row = ((" · ", "faint"),)) -> Row:
    row: Row = ()
    for part in filter(None, parts):
        row += between + part if row else part
    return row


def cut(row: Row, start: int, end: int | None = None) -> Row:
    """A slice of the row, by character."""
    runs, position = [], 0
    for text, ink in row:
        if end is not None and position >= end:
            break
        if part := text[max(start - position, 0) : None if end is None else end - position]:
            runs.append((part, ink))
        position += len(text)
    return tuple(runs)


def marked(row: Row, start: int, end: int, ink: str) -> Row:
    return cut(row, 0, start) + over(cut(row, start, end), ink) + cut(row, end)


def clipped(row: Row, width: int) -> Row:
    """At most this wide, ending in an ellipsis if any is lost."""
    if width_of(row) <= width:
        return row
    runs, room = [], width - 1
    for text, ink in row:
        if room <= 0:
            break
        runs.append((text if cell_len(text) <= room else set_cell_size(text, room), ink))
        room -= cell_len(text)
    return (*runs, ("…", "muted")) if width > 0 else ()


def fitted(row: Row, width: int) -> Row:
    """Exactly this wide."""
    row = clipped(row, width)
    return row + gap(width - width_of(row))


def spread(left: Row, right: Row, width: int) -> Row:
    """One row at each end. The left gives way."""
    right = clipped(right, width)
    room = width - width_of(right)
    return fitted(clipped(left, room - bool(right)), room) + right


def fullest(choices: Sequence[Row], width: int) -> Row:
    """The first of these that fits, or else the last."""
    return next((row for row in choices if width_of(row) <= width), choices[-1])


def lines_of(row: Row) -> list[Row]:
    lines: list[list[Run]] = [[]]
    for text, ink in row:
        for index, part in enumerate(text.split("\n")):
            if index:
                lines.append([])
            lines[-1] += inked(part, ink)
    return [tuple(line) for line in lines]


def wrapped(
    row: Row, width: int, indent: int = 0, *, before: Sequence[str] = (), most: int | None = None
) -> list[Row]:
    """Broken at spaces, for choice ahead of the first of `before`. Line ends are kept.

    With `most`, the last row holds as much of the rest as it can, and then an ellipsis.
    """
    rows: list[Row] = []
    width = max(width, indent + 2)
    lines = lines_of(row)
    for number, line in enumerate(lines, 1):
        text, start, margin = plain(line), 0, 0
        while len(rows) + 1 != most:
            window = text[start : start + width + 4]
            if cell_len(window) <= width - margin:
                break
            end, resume = _break(window, width - margin, before)
            rows.append(gap(margin) + cut(line, start, start + end))
            start, margin = start + resume, indent
        rows.append(gap(margin) + cut(line, start))
        if len(rows) == most:
            rows[-1] = clipped(rows[-1] + inked(" …" * (number < len(lines)), "muted"), width)
            break
    return rows


def _break(text: str, cells: int, before: Sequence[str]) -> tuple[int, int]:
    """Where a row ends, and where the next begins."""
    room = max(len(chop_cells(text, cells)[0]), 1)
    places = (text.rfind(f" {mark}", 0, room + 1 + len(mark)) for mark in before)
    best = next((at for at in places if at >= room // 2), text.rfind(" ", 0, room + 1))
    return (best, best + 1) if best > room // 4 else (room, room)


def window_start(count: int, height: int, chosen: int, start: int = 0) -> int:
    """Where a list's window begins, moved as little as will keep the chosen item in it."""
    return max(0, min(max(start, chosen - height + 1), chosen, count - height))


def chosen_row(left: Row, right: Row, width: int, chosen: bool) -> Row:
    """A row of a list, which the chosen one's pointer and ground set apart."""
    row = inked("▸ " if chosen else "  ", "bold accent") + spread(left, right, width - 3) + gap(1)
    return under(row, "on selected") if chosen else row
