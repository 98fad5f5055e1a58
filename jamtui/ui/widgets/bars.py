"""The thin bars: lasting warnings and hints, and the footer of keys."""

import re
from collections.abc import Sequence

from textual.timer import Timer

from jamtui.text import one_line
from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas
from jamtui.ui.rows import Row, inked

SAYING_SECONDS = 4
MOST_WARNINGS = 2
_FOLDERS = re.compile(r"(?<![\w:/])(?:~|[A-Za-z]:)?[/\\](?:[^/\\:;,\n]+[/\\])+")

KeyHints = Sequence[tuple[str, str]]
"""Keys, each with a word or two."""


def without_folders(text: str) -> str:
    """The text with each path cut down to its file's name, for the audience's eyes."""
    return _FOLDERS.sub("", text)


def key_row(hints: KeyHints, between: int = 2) -> Row:
    pairs = (((key, "bold accent"), (f" {words}", "muted")) for key, words in hints if key)
    return r.joined(pairs, r.gap(between))


class Notices(Canvas):
    """Takes no room while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self._notices: list[Row] = []
        self.display = False

    def show(self, warnings: Sequence[str], hint: Row = ()) -> None:
        notices = [inked(f"! {one_line(text)}", "bold warning") for text in warnings]
        if (more := len(notices) - MOST_WARNINGS) > 0:
            notices[MOST_WARNINGS:] = []
            notices[-1] = inked(f"({more} more in the log) ", "warning") + notices[-1]
        notices += [hint] if hint else []
        if len(notices) != len(self._notices):
            self.display = bool(notices)
            self.styles.height = len(notices)
        self._notices = notices
        self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        return [r.clipped(notice, width) for notice in self._notices]


class Footer(Canvas):
    """The keys that matter now. A passing message takes their place, but for the pinned ones."""

    GROUND = "surface"

    def __init__(self) -> None:
        super().__init__()
        self._hints: KeyHints = ()
        self._pinned: KeyHints = ()
        self._saying: Row = ()
        self._timer: Timer | None = None

    def show(self, hints: KeyHints, pinned: KeyHints) -> None:
        """As many of `hints` as fit, from the first."""
        self._hints, self._pinned = hints, pinned
        self.redraw()

    def say(self, text: str, ink: str = "") -> None:
        if self._timer:
            self._timer.stop()
        self._saying = inked(one_line(text), f"bold {ink}")
        self._timer = self.set_timer(SAYING_SECONDS, lambda: self.say("")) if text else None
        self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        pinned = key_row(self._pinned)
        room = width - r.width_of(pinned) - 2
        if r.width_of(self._saying) > room:
            return [r.clipped(self._saying, width)]
        choices = [key_row(self._hints[:count]) for count in range(len(self._hints), -1, -1)]
        return [r.spread(self._saying or r.fullest(choices, room), pinned, width)]
