"""The editor: a code area over a status row, with history, completion and checks as one types."""

from collections import deque
from functools import cache
from typing import TYPE_CHECKING

from textual.timer import Timer
from textual.widget import Widget

from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.errors import PatternError
from jamtui.pattern.names import describe, known_names
from jamtui.pattern.query import unknown_names
from jamtui.text import one_line
from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.keyboard import Typing, typed_text
from jamtui.ui.rows import Row, inked

if TYPE_CHECKING:
    from jamtui.ui.widgets.code_area import CodeArea

PAUSE_SECONDS = 0.15
"""Typing is checked once it pauses this long, so that a half-typed word is not scolded."""
COMPLETIONS_SHOWN = 8
LONGEST_PASTE = 20_000


def first_fault(text: str) -> PatternError | None:
    """What is certainly broken in some statements, or in a bare expression."""
    searched = 0
    for block in split_blocks(text):
        for statement in block.statements:
            bare = statement.kind == "other" and not statement.code.startswith(("let", "do"))
            code = statement.code if bare else statement.expression
            if code is None:
                continue
            start = text.find(code, searched) if code else len(text.rstrip())
            searched = max(searched, start)
            try:
                unknown_names(code)
            except PatternError as error:
                return error.inside(text, searched)
    return None


class Editor(Widget):
    def __init__(self, history: deque[str]) -> None:
        super().__init__()
        self.display = False
        self._history = history
        self._recalled = 0
        """How far back in the history the text is from; 0 is what was being typed."""
        self._draft = ""
        self._status = _Status(id="status")
        self._area: CodeArea | None = None
        self._pause: Timer | None = None
        self._checked = ""

    @property
    def area(self) -> "CodeArea":
        assert self._area
        return self._area

    async def prepare(self) -> None:
        """Textual's text area is slow to import, so it joins after the first paint."""
        from jamtui.ui.widgets.code_area import CodeArea

        if self._area is None:
            self._area = CodeArea()
            await self.mount(self._area, self._status)
            self._pause = self.set_interval(PAUSE_SECONDS, self._check, pause=True)

    async def open(self, title: str, text: str, cursor: int) -> None:
        await self.prepare()
        entitle(self, title)
        self.display, self._recalled = True, 0
        self.area.load(text, cursor)
        self._checked = self.area.text
        self.tell(())
        self.screen.set_focus(self.area, scroll_visible=False)

    def close(self) -> None:
        self.screen.set_focus(None)
        self.display = False

    async def take(self, event: Typing) -> None:
        if len(typed_text(event)) > LONGEST_PASTE:
            told = f"✗ that is over {LONGEST_PASTE:,} characters; open it with `jamtui FILE.tidal`"
            self.tell(inked(told, "error"))
        else:
            await self.area.take(event)

    def tell(self, status: Row) -> None:
        """Say something about the text as it stands, until it changes."""
        self._checked = self.area.text
        self._status.row = status
        self._status.redraw()

    def remember(self) -> None:
        if (text := self.area.text).strip():
            if text in self._history:
                self._history.remove(text)
            self._history.append(text)
        self._recalled = 0

    def recall(self, steps: int) -> None:
        """Go this many texts back through the history."""
        if not self._recalled:
            self._draft = self.area.text
        texts = [self._draft, *(text for text in reversed(self._history) if text != self._draft)]
        self._recalled = max(0, min(self._recalled + steps, len(texts) - 1))
        self.area.load(texts[self._recalled], len(texts[self._recalled]))

    def complete(self) -> None:
        """Finish the name at the cursor, or else indent."""
        word = self.area.word()
        if names := _completions(word):
            self.area.enter(names[0].removeprefix(word))
        elif not word:
            self.area.enter("  ")

    def on_text_area_changed(self) -> None:
        assert self._pause
        self._pause.reset()

    def _check(self) -> None:
        assert self._pause
        self._pause.pause()
        if self.area.text == self._checked:
            return
        word = self.area.word()
        fault = first_fault(self.area.text)
        self.area.mark_fault(fault.offset if fault else None)
        if fault:
            self.tell(inked(f"✗ {fault}", "error"))
        elif meaning := describe(word):
            self.tell(inked(f"{word} ", "function") + inked(one_line(meaning), "muted"))
        elif names := _completions(word):
            others = inked("  ".join(names[1:COMPLETIONS_SHOWN]), "muted")
            self.tell(inked("tab ", "bold accent") + inked(f"{names[0]}  ", "bold") + others)
        else:
            self.tell(())


class _Status(Canvas):
    row: Row = ()

    def draw(self, width: int, height: int) -> list[Row]:
        rows = r.wrapped(self.row, width, 2, most=height)
        return [()] * (height - len(rows)) + rows


@cache
def _names() -> list[str]:
    return sorted(known_names(), key=lambda name: (len(name), name))


def _completions(word: str) -> list[str]:
    return [name for name in _names() if word and name.startswith(word) and name != word]
