"""The text area in which Tidal is typed: highlighted, with its fault underlined."""

import re
from itertools import accumulate
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widgets import TextArea

from jamtui.text import printable
from jamtui.ui.canvas import inks_of
from jamtui.ui.code import highlighted
from jamtui.ui.keyboard import Typing, run_binding, typed_text
from jamtui.ui.rows import marked

_WORD_END = re.compile(r"[A-Za-z][\w']*\Z")


class CodeArea(TextArea):
    BINDINGS: ClassVar = [
        Binding("ctrl+home", "cursor_to(False)"),
        Binding("ctrl+end", "cursor_to(True)"),
    ]

    def __init__(self) -> None:
        super().__init__(highlight_cursor_line=False)
        self.cursor_blink = False
        self._fault: tuple[int, int] | None = None

    def load(self, text: str, cursor: int) -> None:
        self._fault = None
        self.load_text(printable(text))
        self.move_cursor(self._location(cursor))

    def mark_fault(self, offset: int | None) -> None:
        fault = None if offset is None else self._location(offset)
        if fault != self._fault:
            self._fault = fault
            self._line_cache.clear()
            self.refresh()

    def word(self) -> str:
        """The name that ends at the cursor."""
        row, column = self.cursor_location
        match = _WORD_END.search(self.document[row], max(column - 40, 0), column)
        return match[0] if match else ""

    def enter(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)

    async def take(self, event: Typing) -> None:
        if text := typed_text(event):
            self.enter(text)
        elif isinstance(event, events.Key) and event.key == "enter":
            line = self.document[self.cursor_location[0]]
            self.enter("\n" + line[: len(line) - len(line.lstrip())])
        else:
            await run_binding(self, event)

    def action_cursor_to(self, end: bool) -> None:
        self.move_cursor(self.document.end if end else self.document.start)

    def get_line(self, line_index: int) -> Text:
        row = highlighted(self.document[line_index])
        if self._fault and self._fault[0] == line_index:
            row = marked(row, self._fault[1], self._fault[1] + 1, "bold underline error on removed")
        style = inks_of(self).style
        return Text.assemble(*((text, style(ink)) for text, ink in row), end="", no_wrap=True)

    def _location(self, offset: int) -> tuple[int, int]:
        starts = [0, *accumulate(len(line) + 1 for line in self.document.lines)]
        row = max(row for row, start in enumerate(starts[:-1]) if start <= offset)
        return row, min(offset - starts[row], len(self.document[row]))
