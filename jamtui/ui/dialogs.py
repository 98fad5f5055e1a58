"""Dialogs: read something, answer yes or no, type a line, or pick from a list."""

import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from jamtui.errors import JamError
from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.pages import Page, prose
from jamtui.ui.rows import Row, inked

T = TypeVar("T")

READING_SECONDS = 0.6
"""A question that opens by itself takes no yes sooner than this."""
_PRINTABLE = r"[^\x00-\x1f\x7f-\x9f]*"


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

    def key_escape(self) -> None:
        self.close()


class Reader(Dialog[bool]):
    KEYS = "↑↓ scroll · esc close"

    def __init__(self, title: str, page: Page, *, wide: bool = True) -> None:
        super().__init__(title, wide=wide)
        self._page = page

    def body(self) -> Sequence[Widget]:
        return [VerticalScroll(Sheet(self._page))]

    def key_q(self) -> None:
        self.close()


class Confirm(Reader):
    """Only `y` is a yes: enter is what a performer's hand is already pressing."""

    KEYS = "y yes · n no"

    def __init__(self, title: str, page: Page, *, unasked: bool = False) -> None:
        super().__init__(title, page, wide=unasked)
        self._ready = time.monotonic() + READING_SECONDS * unasked

    def key_y(self) -> None:
        if time.monotonic() >= self._ready:
            self.close(True)

    def key_n(self) -> None:
        self.close(False)


def _field(value: str, placeholder: str) -> Input:
    field = Input(value, placeholder, restrict=_PRINTABLE, max_length=400, compact=True)
    field.cursor_blink = False
    return field


class Prompt(Dialog[str]):
    """One line of text. What `check` refuses stays, with the reason."""

    KEYS = "enter send · esc cancel"

    def __init__(
        self, title: str, hint: str, value: str = "", check: Callable[[str], object] = str
    ) -> None:
        super().__init__(title)
        self._input = _field(value, "")
        self._hint = Sheet(prose(inked(hint, "muted")), id="hint")
        self._check = check

    def body(self) -> Sequence[Widget]:
        return [self._input, self._hint]

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        try:
            if text:
                self._check(text)
        except JamError as error:
            self._hint.show(prose(inked(f"✗ {error}", "error")))
        else:
            self.close(text or None)


class Option(NamedTuple, Generic[T]):
    value: T
    label: Row
    aside: Row = ()
    detail: Row = ()
    """Shown under the list while the option is highlighted."""


class Picker(Dialog[T]):
    """A list that typing narrows."""

    KEYS = "↑↓ choose · enter pick · esc close"
    _STEPS: ClassVar = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}

    def __init__(
        self,
        title: str,
        options: Sequence[Option[T]],
        *,
        start: int = 0,
        wide: bool = False,
        highlighted: Callable[[T], object] = id,
    ) -> None:
        super().__init__(title, wide=wide)
        self._options = options
        self._highlighted = highlighted
        self._list = _OptionList(options, start)
        self._detail = Sheet(prose(), id="detail")
        self._detail.display = any(option.detail for option in options)

    def body(self) -> Sequence[Widget]:
        return [_field("", "type to search"), self._list, self._detail]

    def on_mount(self) -> None:
        self._move(0)

    def on_key(self, event: events.Key) -> None:
        if event.key in self._STEPS:
            event.stop()
            self._move(self._STEPS[event.key])

    def on_mouse_scroll_down(self) -> None:
        self._move(1)

    def on_mouse_scroll_up(self) -> None:
        self._move(-1)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list.options, self._list.index = _matching(self._options, event.value), 0
        self._move(0)

    def on_input_submitted(self) -> None:
        if self._list.options:
            self.close(self._list.options[self._list.index].value)

    def on_canvas_picked(self, event: Canvas.Picked) -> None:
        event.stop()
        assert isinstance(event.target, int)
        self.close(self._list.options[event.target].value)

    def _move(self, steps: int) -> None:
        shown = self._list
        shown.index = max(0, min(shown.index + steps, len(shown.options) - 1))
        shown.redraw()
        self._detail.show(prose(shown.options[shown.index].detail if shown.options else ()))
        if shown.options:
            self._highlighted(shown.options[shown.index].value)


def _matching(options: Sequence[Option[T]], query: str) -> list[Option[T]]:
    """Those that hold every word, the ones whose label starts so first."""
    words = query.lower().split()
    ranked = []
    for option in options:
        label = r.plain(option.label).lower()
        if all(word in f"{label} {r.plain(option.detail).lower()}" for word in words):
            rank = (not label.startswith(query.lower()), not all(word in label for word in words))
            ranked.append((rank, option))
    return [option for _, option in sorted(ranked, key=lambda pair: pair[0])]


class _OptionList(Canvas, Generic[T]):
    GROUND = "surface"

    def __init__(self, options: Sequence[Option[T]], index: int) -> None:
        super().__init__(id="options")
        self.options, self.index = options, index
        self._start = 0
        self._count = max(len(options), 1)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(1, min(self._count, self.app.size.height - 13))

    def draw(self, width: int, height: int) -> list[Row]:
        self._start = r.window_start(len(self.options), height, self.index, self._start)
        self.targets = shown = range(self._start, min(self._start + height, len(self.options)))
        rows = [
            r.chosen_row(self.options[i].label, self.options[i].aside, width, i == self.index)
            for i in shown
        ]
        return rows or [inked("  nothing matches", "muted italic")]
