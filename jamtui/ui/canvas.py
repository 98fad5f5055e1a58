"""The widget that draws rows, and repaints only those that changed."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import ClassVar, Protocol, cast

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from jamtui.text import one_line, printable
from jamtui.ui.rows import Row
from jamtui.ui.themes import ThemeFile


class Inks:
    """Turns inks into one theme's styles, and rows into strips."""

    def __init__(self, theme: ThemeFile) -> None:
        self._colours = theme.inks()
        self.style = lru_cache(maxsize=2048)(self._style)
        self.strip = lru_cache(maxsize=1024)(self._strip)

    def _style(self, ink: str) -> Style:
        return Style.parse(" ".join(self._colours.get(word, word) for word in ink.split()))

    def _strip(self, row: Row, width: int, ground: str) -> Strip:
        base = f"text on {ground}"
        # Every character on the screen passes here, so none reaches the terminal as a command.
        segments = [
            Segment(
                text if text.isprintable() else printable(text).expandtabs(1).replace("\n", " "),
                self.style(f"{base} {ink}"),
            )
            for text, ink in row
        ]
        return Strip(segments).adjust_cell_length(width, self.style(base))


class _Inked(Protocol):
    inks: Inks


def inks_of(widget: Widget) -> Inks:
    return cast(_Inked, widget.app).inks


def entitle(widget: Widget, title: str, note: str = "") -> None:
    """Put words in a widget's frame, as they are."""
    for place, words in (("border_title", title), ("border_subtitle", note)):
        shown = widget._border_title if place == "border_title" else widget._border_subtitle
        if (shown.plain if shown else "") != (words := one_line(words)):
            setattr(widget, place, Content(words) if words else None)


class Canvas(Widget):
    ALLOW_SELECT = False
    GROUND: ClassVar[str] = "background"

    class Picked(Message):
        """A row that stands for something was clicked."""

        def __init__(self, canvas: "Canvas", target: object) -> None:
            super().__init__()
            self.canvas = canvas
            self.target = target

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.targets: Sequence[object] = ()
        """What each row stands for, if anything; `draw` sets it."""
        self._rows: Sequence[Row] = ()
        self._drawn_for = Size(0, 0)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        raise NotImplementedError

    def redraw(self) -> None:
        if not self._drawn_for:
            return
        width, height = self._drawn_for
        before, self._rows = self._rows, self.draw(width, height)
        pairs = enumerate(zip_longest(before, self._rows))
        if changed := [y for y, (old, new) in pairs if old != new and y < height]:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        if (size := self.size) != self._drawn_for:
            self._drawn_for = size
            self._rows = self.draw(*size) if size else ()
            self._styles_cache.clear()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row = self._rows[y] if y < len(self._rows) else ()
        return inks_of(self).strip(row, self._drawn_for.width, self.GROUND)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y < len(self.targets) and self.targets[offset.y] is not None:
            self.post_message(self.Picked(self, self.targets[offset.y]))
