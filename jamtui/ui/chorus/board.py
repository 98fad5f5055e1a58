"""One voice's bar as a grid of steps and degrees, over the other voices' same bar."""

from textual import events
from textual.message import Message

from jamtui.music.spelling import spelt
from jamtui.studio.chorus.rules import REST, STEPS, TOP_DEGREE, VOICES, is_chord_tone, pitch_of
from jamtui.ui import rows as r
from jamtui.ui.chorus.view import VOICE_INKS, Panel
from jamtui.ui.rows import Row, inked

LABEL = 9


class Board(Panel):
    class Clicked(Message):
        def __init__(self, step: int, degree: int) -> None:
            super().__init__()
            self.step, self.degree = step, degree

    def draw(self, width: int, height: int) -> list[Row]:
        cell = _cell_width(width)
        degrees = (self._degree_row(degree, cell) for degree in range(TOP_DEGREE, -1, -1))
        others = (voice for voice in reversed(range(len(VOICES))) if voice != self.view.voice)
        return [*degrees, self._ruler(cell), *(self._voice_row(voice, cell) for voice in others)]

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            step, degree = (offset.x - LABEL) // _cell_width(self.size.width), TOP_DEGREE - offset.y
            if 0 <= step < STEPS and degree >= 0:
                self.post_message(self.Clicked(step, degree))

    def _degree_row(self, degree: int, cell: int) -> Row:
        view, setup = self.view, self.view.game.setup
        fits = is_chord_tone(degree, setup.roots[view.bar])
        name = spelt(pitch_of(setup.key, view.voice, degree), setup.key)
        row = inked(f"{degree:>2} {name:<4}{'◆' if fits else ' '} ", "text" if fits else "muted")
        cursor = (view.sketch.step, view.sketch.degree) if view.sketch else None
        for step, token in enumerate(view.grid[view.voice][view.bar]):
            ground = " on surface" if fits else ""
            if (step, degree) == cursor:
                mark = "■" if token == degree else " "
                row += inked(f"[{mark * (cell - 2)}]", "bold accent on selected")
            elif token == degree:
                row += inked("█" * (cell - 1) + "▌", VOICE_INKS[view.voice] + ground)
            else:
                row += inked(("·" if step % 4 else "+").center(cell), "faint" + ground)
        return row

    def _ruler(self, cell: int) -> Row:
        row = inked("beat".ljust(LABEL), "muted")
        for step in range(STEPS):
            if self.playhead == self.view.bar * STEPS + step:
                row += inked("▲".center(cell), "bold accent")
            else:
                row += inked(("─" if step % 4 else str(step // 4 + 1)).center(cell), "muted")
        return row

    def _voice_row(self, voice: int, cell: int) -> Row:
        row = inked(VOICES[voice].ljust(LABEL), VOICE_INKS[voice])
        for token in self.view.grid[voice][self.view.bar]:
            text, ink = ("·", "faint") if token == REST else (str(token), VOICE_INKS[voice])
            row += inked(text.center(cell), ink)
        return row


def _cell_width(width: int) -> int:
    return max(3, (width - LABEL) // STEPS)


class Overview(Panel):
    """The whole piece, a lane for each voice and two pitches to a row."""

    def draw(self, width: int, height: int) -> list[Row]:
        view, lane = self.view, max(1, (height - 1) // len(VOICES))
        count = max(1, (width - LABEL) // (STEPS + 1))
        first = r.window_start(view.game.setup.bars, count, view.bar)
        bars = range(first, min(first + count, view.game.setup.bars))
        rows = [r.gap(LABEL) + tuple(run for bar in bars for run in self._heading(bar))]
        for voice in reversed(range(len(VOICES))):
            labels = (VOICES[voice], view.game.seat_name(voice))
            for level in range(lane):
                label = (
                    inked(labels[level], "muted" if level else VOICE_INKS[voice])
                    if level < 2
                    else ()
                )
                cells = (run for bar in bars for run in self._cells(voice, bar, level, lane))
                rows.append(r.fitted(label, LABEL) + tuple(cells))
        return rows

    def _heading(self, bar: int) -> Row:
        words = (
            f"{'▸' if bar == self.view.bar else ' '}{bar + 1} {self.view.game.setup.chords[bar]}"
        )
        return inked(words.ljust(STEPS + 1), "bold accent" if bar == self.view.bar else "muted")

    def _cells(self, voice: int, bar: int, level: int, lane: int) -> Row:
        bars = self.view.grid[voice]
        text = ""
        for token in bars[bar] if bar < len(bars) else ():
            half = (TOP_DEGREE - token) * 2 * lane // (TOP_DEGREE + 1)
            text += "▀▄"[half % 2] if token != REST and half // 2 == level else " "
        ground = " on surface" if voice % 2 else ""
        row = inked(text.ljust(STEPS), VOICE_INKS[voice] + ground)
        if self.playhead is not None and self.playhead // STEPS == bar:
            row = r.marked(row, self.playhead % STEPS, self.playhead % STEPS + 1, "on border")
        return inked("│", "border" + ground) + row
