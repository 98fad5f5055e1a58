"""The timeline: the whole set's tracks, then one track's phases, complexity and marks."""

import asyncio
from collections.abc import Sequence
from itertools import groupby

from textual import events

from jamtui.music.complexity import complexity, line_complexity
from jamtui.sets.recording import Recording
from jamtui.sets.step import Step, clock_time, title_of, track_of
from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas
from jamtui.ui.rows import Row, Run, inked

GUTTER = 11
_EIGHTHS = "▁▂▃▄▅▆▇█"
_BREATH_SECONDS = 0.005


class Ruler:
    """A row of cells laid along some of a set's bars."""

    def __init__(self, start: float, end: float, width: int, fill: Run = (" ", "")) -> None:
        self._start, self._bars = start, max(end - start, 1)
        self.cells = [fill] * max(width, 1)

    def cell(self, position: float) -> int:
        place = int((position - self._start) / self._bars * len(self.cells))
        return max(0, min(len(self.cells) - 1, place))

    def position(self, cell: int) -> float:
        """Where a cell ends, so that it stands for the step that begins in it."""
        return self._start + (cell + 0.999) / len(self.cells) * self._bars

    def put(self, position: float, glyph: str, ink: str) -> None:
        self.cells[self.cell(position)] = (glyph, ink)

    def label(self, start: float, end: float, texts: Sequence[str], ink: str) -> None:
        """The first of the texts that fits."""
        first = self.cell(start)
        text = next((text for text in texts if first + len(text) <= self.cell(end)), "")
        # Wide characters would push every later cell out of place.
        letters = [letter if r.width_of(inked(letter)) == 1 else "?" for letter in text]
        for cell, letter in enumerate(letters, first):
            self.cells[cell] = (letter, ink)

    def row(self) -> Row:
        runs = groupby(self.cells, lambda cell: cell[1])
        return tuple(("".join(glyph for glyph, _ in run), ink) for ink, run in runs)


class Timeline(Canvas):
    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self._recording = recording
        self._step = recording.steps[0]
        self._position = self._step.position
        self._marked = list(recording.marked.values())
        self._rulers: list[Ruler] = []
        self.complexities: dict[int, float] = {}
        """By step, as far as they have been worked out."""

    def show(self, step: Step, position: float) -> None:
        self._step, self._position = step, position
        self.redraw()

    async def measure(self, step: Step) -> bool:
        """Work out a step's complexity a line at a time, so that no key waits. True if new."""
        if step.index in self.complexities:
            return False
        for channel, line in step.scene.heard().items():
            await asyncio.sleep(_BREATH_SECONDS if channel in step.channels else 0)
            line_complexity(line.code)
        self.complexities[step.index] = complexity(step.scene)
        return True

    def draw(self, width: int, height: int) -> list[Row]:
        recording, step = self._recording, self._step
        steps, room = recording.track(step.track), width - GUTTER
        now, whole = clock_time(step.seconds_at(self._position)), clock_time(recording.seconds)
        clock = inked(f" {now:>{len(whole)}}") + inked(f"/{whole}", "muted")
        span = (steps[0].position, recording.end_of(steps[-1]), room)
        curve = self._complexity(steps, Ruler(*span))
        self._rulers = [self._set(room - r.width_of(clock)), self._phases(steps, span), curve]
        if height > len(self._rulers):
            self._rulers.append(Ruler(*span))
            for each in steps:
                self._rulers[-1].put(each.position, "╵", "faint")
        _mark(self._rulers[-1], steps)
        self._rulers[-1].put(self._position, "▲", "bold accent")
        labels = ("tracks", "phases", "complexity", "steps")
        rows = [
            r.fitted(inked(label, "muted"), GUTTER) + ruler.row()
            for label, ruler in zip(labels, self._rulers, strict=False)
        ]
        return [rows[0] + clock, *rows[1:]]

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y < len(self._rulers) and offset.x >= GUTTER:
            index = self._recording.index_at(self._rulers[offset.y].position(offset.x - GUTTER))
            self.post_message(self.Picked(self, self._recording.steps[index]))

    def _set(self, width: int) -> Ruler:
        recording = self._recording
        ruler = Ruler(recording.steps[0].position, recording.end, width, ("─", "faint"))
        played = ruler.cell(self._position)
        ruler.cells[:played] = [("━", "primary")] * played
        # With more tracks than this, their marks would hide the line that they are on.
        if 3 * len(recording.track_starts) <= width:
            for number in range(1, len(recording.track_starts) + 1):
                steps = recording.track(number)
                ink = "bold primary" if number == self._step.track else "muted"
                end = recording.end_of(steps[-1])
                # The header has this track's title, and the cursor would run over it.
                title = "" if number == self._step.track else f"{title_of(steps)} "
                names = (f"│{number} {title}", f"│{number}", "│")
                ruler.label(steps[0].position, end, names, ink)
            _mark(ruler, self._marked)
        else:
            _mark(ruler, [step for step in self._marked if step.bookmarks])
        ruler.put(self._position, "●", "accent")
        return ruler

    def _phases(self, steps: Sequence[Step], span: tuple[float, float, int]) -> Ruler:
        ruler = Ruler(*span, ("─", "faint"))
        for _, run in groupby(steps, lambda step: step.scene.progress.section):
            phase = list(run)
            first, last = phase[0], phase[-1]
            if first.scene.plan:
                here = first.index <= self._step.index <= last.index
                name = first.scene.phase.upper() if here else first.scene.phase
                ink = "bold accent" if here else "muted"
                names = (f"{name[:letters]} " for letters in (None, 5, 3, 1))
                ruler.label(first.position, self._recording.end_of(last), list(names), ink)
        return ruler

    def _complexity(self, steps: Sequence[Step], ruler: Ruler) -> Ruler:
        track, recording = track_of(steps), self._recording
        known = (self.complexities.get(step.index, 0) for step in steps)
        top, here = max(1, track.ceiling if track else 0, *known), ruler.cell(self._position)
        for cell in range(len(ruler.cells)):
            if value := self.complexities.get(recording.index_at(ruler.position(cell))):
                ink = "primary" if cell <= here else "faint"
                ruler.cells[cell] = (_EIGHTHS[round(7 * min(1, value / top))], ink)
        return ruler


def _mark(ruler: Ruler, steps: Sequence[Step]) -> None:
    for step in steps:
        if step.bookmarks:
            ruler.put(step.position, "⚑", "good")
        elif step.surprise:
            ruler.put(step.position, "★", "accent")
