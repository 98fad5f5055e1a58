"""The agent log: the newest entries, and a bounded history behind them."""

from collections import deque
from collections.abc import Iterable

from jamtui.sets.story import Entry
from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.rows import Row, inked

KEPT = 500
ROOMY = 40
_WHO_INKS = {"You": "accent", "Director": "mini", "Judge": "control", "Narrator": "string"}
_MARKS = {"info": "", "warning": "! ", "error": "✗ "}


def entry_parts(entry: Entry, digits: int = 3) -> tuple[Row, Row]:
    """The bar and speaker, and what they said. `↗` marks an entry that opens to an exchange."""
    who = r.fitted(inked(entry.who, _WHO_INKS.get(entry.who, "primary")), 10)
    ink = "" if entry.level == "info" else entry.level
    opens = inked("↗ " * (entry.exchange is not None), "primary")
    said = opens + inked(_MARKS[entry.level] + entry.text, ink)
    return inked(f"{entry.bar:>{digits}} ", "muted") + who, said


class AgentLog(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.entries: deque[Entry] = deque(maxlen=KEPT)
        entitle(self, "agents")

    def add(self, entries: Iterable[Entry]) -> None:
        self.entries.extend(entries)
        self.redraw()

    def show(self, entries: Iterable[Entry]) -> None:
        self.entries.clear()
        self.add(entries)

    def draw(self, width: int, height: int) -> list[Row]:
        rows: list[Row] = []
        targets: list[Entry] = []
        digits = max(2, len(str(self.entries[-1].bar)) if self.entries else 0)
        for entry in reversed(self.entries):
            head, said = entry_parts(entry, digits)
            margin = r.width_of(head) if width >= ROOMY else digits + 1
            lines = r.wrapped(head + said, width, margin, most=min(3, height - len(rows)))
            rows[:0] = lines
            targets[:0] = [entry] * len(lines)
            if len(rows) >= height:
                break
        self.targets = targets
        return rows
