"""The dialog that picks from a list: the palette, themes, roles, snapshots and the log."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.geometry import Size
from textual.widget import Widget

from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas
from jamtui.ui.dialogs import Dialog, Sheet, line_field
from jamtui.ui.keyboard import Typing
from jamtui.ui.pages import prose
from jamtui.ui.rows import Row, inked

T = TypeVar("T")

MOST_LISTED = 18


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
        self._search = line_field("", "type to search")
        self._list = _OptionList(options, start)
        self._detail = Sheet(prose(), id="detail")
        self._detail.display = any(option.detail for option in options)

    def body(self) -> Sequence[Widget]:
        return [self._search, self._list, self._detail]

    def on_mount(self) -> None:
        self._move(0)

    def press(self, key: str) -> bool:
        if key in self._STEPS:
            self._move(self._STEPS[key])
        elif key == "enter" and self._list.options:
            self.close(self._list.options[self._list.index].value)
        return key == "enter" or key in self._STEPS

    async def take(self, event: Typing) -> None:
        query = self._search.value
        await super().take(event)
        if self._search.value != query:
            self._list.options, self._list.index = _matching(self._options, self._search.value), 0
            self._move(0)

    def on_mouse_scroll_down(self) -> None:
        self._move(1)

    def on_mouse_scroll_up(self) -> None:
        self._move(-1)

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
        return max(1, min(self._count, MOST_LISTED, self.app.size.height - 13))

    def draw(self, width: int, height: int) -> list[Row]:
        self._start = r.window_start(len(self.options), height, self.index, self._start)
        self.targets = shown = range(self._start, min(self._start + height, len(self.options)))
        rows = [
            r.chosen_row(self.options[i].label, self.options[i].aside, width, i == self.index)
            for i in shown
        ]
        return rows or [inked("  nothing matches", "muted italic")]
