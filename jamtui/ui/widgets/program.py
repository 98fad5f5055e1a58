"""The program: every channel's code beside its step lane."""

from textual.app import ComposeResult
from textual.widget import Widget

from jamtui.engine.events import Card, View
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.code import channel_ink
from jamtui.ui.rows import Row
from jamtui.ui.steps import (
    HEARD_CYCLES,
    STEPS,
    bar_of,
    heard_bar,
    lane_cells,
    lane_row,
    pitch_range,
)
from jamtui.ui.widgets.listing import Listing, Slot, queue_note

WIDE_LANE = 2 * STEPS


class Program(Widget):
    """The lanes are a widget of their own, so that the playhead repaints no code."""

    def __init__(self) -> None:
        super().__init__()
        self.listing = Listing(View())
        self.position = 0.0
        self.cycle_offset = 0
        self._code = _Code(self)
        self._lanes = _Lanes(self)
        self._slots: tuple[tuple[int, int], list[Slot]] | None = None

    def compose(self) -> ComposeResult:
        yield self._code
        yield self._lanes

    def show(
        self,
        view: View,
        *,
        selected: str | None = None,
        card: Card | None = None,
        stage: bool = False,
    ) -> None:
        """What differs between `view.now` and `view.next` is shown as a change on its way."""
        aimed_at = [change.channel for change in card.changes] if card else []
        self._list(Listing(view, selected, stage, int(self.position), aimed_at))

    def move_to(self, position: float, cycle_offset: int = 0) -> None:
        self.position, self.cycle_offset = position, cycle_offset
        if int(position) != self.listing.bar:
            self._list(self.listing._replace(bar=int(position)))
        else:
            self._lanes.redraw()

    def slots(self) -> list[Slot]:
        size = self._code.size
        if self._slots is None or self._slots[0] != size:
            self._slots = (size, self.listing.slots(*size))
        return self._slots[1]

    def _list(self, listing: Listing) -> None:
        self.listing, self._slots = listing, None
        entitle(self, "program", queue_note(listing.view, listing.bar))
        self._code.redraw()
        self._lanes.redraw()


class _Code(Canvas):
    def __init__(self, program: Program) -> None:
        super().__init__(id="code")
        self._program = program

    def draw(self, width: int, height: int) -> list[Row]:
        slots = self._program.slots()
        self.targets = [slot.channel or None for slot in slots for _ in slot.rows]
        return [row for slot in slots for row in slot.rows]


class _Lanes(Canvas):
    def __init__(self, program: Program) -> None:
        super().__init__(id="lanes")
        self._program = program
        self._laid: tuple[list[Slot], int] = ([], 0)
        self._glyphs: list[tuple[str, str, str]] = []
        """Each row's glyphs, their ink and their ground."""

    def draw(self, width: int, height: int) -> list[Row]:
        slots, position = self._program.slots(), self._program.position
        cells = WIDE_LANE if width > WIDE_LANE else STEPS
        bars = max(1, (width - 1) // (cells + 1))
        if self._laid[0] is not slots or self._laid[1] != width:
            self._laid = (slots, width)
            self._lay(slots, width, cells, bars)
        playhead = None
        if position >= 1:
            step = int(position % 1 * STEPS) * cells // STEPS
            playhead = 1 + self._bars_in(bars) * (cells + 1) + step
        return [lane_row(glyphs, ink, playhead, ground) for glyphs, ink, ground in self._glyphs]

    def _lay(self, slots: list[Slot], width: int, cells: int, bars: int) -> None:
        now = self._program.listing.view.now
        grounds = ["on selected" * (y < slot.lit) for slot in slots for y in range(len(slot.rows))]
        self._glyphs = [(" " * width, "", ground) for ground in grounds]
        self.targets = [slot.channel or None for slot in slots for _ in slot.rows]
        top = 0
        for slot in slots:
            ink = channel_ink(slot.channel) if now.is_heard(slot.channel) else "faint"
            for y, glyphs in enumerate(self._lane(slot, cells, bars), top + 1 - slot.lane_height):
                self._glyphs[y] = (f" {glyphs}".ljust(width), ink, grounds[y])
            top += len(slot.rows)

    def _bars_in(self, bars: int) -> int:
        """Which of the bars side by side is the one that plays."""
        listing = self._program.listing
        track = listing.view.now.track
        return max(listing.bar - (track.bar if track else 1), 0) % bars

    def _lane(self, slot: Slot, cells: int, bars: int) -> list[str]:
        view, bar = self._program.listing.view, self._program.listing.bar
        leaving = view.now.leaving.get(slot.channel)
        line = view.now.lines.get(slot.channel) or view.next.lines.get(slot.channel)
        if line is None and leaving and bar < leaving.fade.end:
            line = leaving.line
        if line is None:
            return []
        first = max(bar, 1) - self._bars_in(bars)
        first += self._program.cycle_offset if line.origin is None else -line.origin
        facts = view.facts.get(slot.channel)
        heard = facts.onsets if facts else None
        played = [
            bar_of(line.code, max(cycle, 0)) if heard is None else heard_bar(heard, cycle)
            for cycle in (*range(first, first + bars), *range(HEARD_CYCLES))
        ]
        pitches = pitch_range(played)
        lanes = [lane_cells(hits, pitches, cells, slot.lane_height) for hits in played[:bars]]
        return [" ".join(row) for row in zip(*lanes, strict=True)]
