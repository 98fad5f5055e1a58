"""Dialogs: read something, answer yes or no, or type a line."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from jamtui.errors import JamError
from jamtui.text import printable
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.keyboard import Typing, run_binding, typed_text
from jamtui.ui.pages import Page, prose
from jamtui.ui.rows import Row, inked

T = TypeVar("T")

READING_SECONDS = 0.6
"""A question that opens by itself takes no yes sooner than this."""
LONGEST_LINE = 400


class Sheet(Canvas):
    """As tall as its page."""

    GROUND = "surface"

    def __init__(self, page: Page, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._page = lru_cache(maxsize=2)(page)

    def show(self, page: Page) -> None:
        self._page = lru_cache(maxsize=2)(page)
        self.redraw()
        self.refresh(layout=self.styles.is_auto_height)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._page(width))

    def draw(self, width: int, height: int) -> Sequence[Row]:
        return self._page(width)


class Dialog(ModalScreen[T | None]):
    """Escape closes it with None."""

    KEYS: ClassVar[str] = "esc close"

    def __init__(self, title: str, *, wide: bool = False) -> None:
        super().__init__(classes="-large" if wide else "")
        self._heading = title

    def body(self) -> Sequence[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        frame = Vertical(*self.body(), id="frame")
        entitle(frame, self._heading, self.KEYS)
        yield frame

    def close(self, result: T | None = None) -> None:
        if self.is_active:
            self.dismiss(result)

    def press(self, key: str) -> bool:
        """Whether the key was one of this dialog's own."""
        raise NotImplementedError

    async def take(self, event: Typing) -> None:
        key = event.key if isinstance(event, events.Key) else ""
        if key == "escape":
            self.close()
        elif not self.press(key) and (focused := self.focused):
            if isinstance(focused, Input) and (text := typed_text(event)):
                focused.replace(" ".join(text[:LONGEST_LINE].split("\n")), *focused.selection)
            else:
                await run_binding(focused, event)


class Reader(Dialog[bool]):
    KEYS = "↑↓ scroll · esc close"

    def __init__(self, title: str, page: Page, *, wide: bool = True) -> None:
        super().__init__(title, wide=wide)
        self._page = page

    def body(self) -> Sequence[Widget]:
        return [VerticalScroll(Sheet(self._page))]

    def press(self, key: str) -> bool:
        if key == "q":
            self.close()
        return key == "q"


class Confirm(Reader):
    """Only `y` is a yes: enter is what a performer's hand is already pressing."""

    KEYS = "y yes · n no"

    def __init__(self, title: str, page: Page, *, unasked: bool = False) -> None:
        super().__init__(title, page, wide=unasked)
        self._ready = time.monotonic() + READING_SECONDS * unasked

    def press(self, key: str) -> bool:
        if answered := key == "n" or (key == "y" and time.monotonic() >= self._ready):
            self.close(key == "y")
        return answered


def line_field(value: str, placeholder: str) -> Input:
    field = Input(printable(value), placeholder, max_length=LONGEST_LINE, compact=True)
    field.cursor_blink = False
    return field


class Prompt(Dialog[str]):
    """One line of text. What `check` refuses stays, with the reason.

    `ahead` is told the text as it is typed, to get ready for it.
    """

    KEYS = "enter send · esc cancel"

    def __init__(
        self,
        title: str,
        hint: str,
        value: str = "",
        check: Callable[[str], object] = str,
        ahead: Callable[[str], object] = str,
    ) -> None:
        super().__init__(title)
        self._input = line_field(value, "")
        self._hint = Sheet(prose(inked(hint, "muted")), id="hint")
        self._check, self._ahead = check, ahead

    def body(self) -> Sequence[Widget]:
        return [self._input, self._hint]

    def press(self, key: str) -> bool:
        if key == "enter":
            self._submit(self._input.value.strip())
        return key == "enter"

    def on_input_changed(self) -> None:
        with suppress(JamError):
            self._ahead(self._input.value.strip())

    def _submit(self, text: str) -> None:
        try:
            if text:
                self._check(text)
        except JamError as error:
            self._hint.show(prose(inked(f"✗ {error}", "error")))
        else:
            self.close(text or None)
