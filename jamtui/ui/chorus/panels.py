"""The heading, the score and the table talk."""

from jamtui.studio.chorus.rules import STEPS, VOICES
from jamtui.text import one_line
from jamtui.ui import rows as r
from jamtui.ui.chorus.view import VOICE_INKS, Panel
from jamtui.ui.rows import Row, inked


class Heading(Panel):
    GROUND = "surface"

    state = ""
    sound = ""

    def draw(self, width: int, height: int) -> list[Row]:
        setup = self.view.game.setup
        facts = (
            inked("Chorus", "bold primary"),
            inked(setup.key_name),
            inked(f"{setup.bpm} bpm"),
            inked(self.state, "bold accent"),
        )
        left = r.joined(facts)
        sounds = (inked(self.sound, "muted"), inked(self.sound.rpartition("→ ")[2], "muted"), ())
        right = r.fullest(sounds, width - r.width_of(left) - 2)
        plans = [self._plan(numbered=True), self._plan(numbered=False)]
        return [r.spread(left, right, width), r.fullest(plans, width)]

    def _plan(self, *, numbered: bool) -> Row:
        row: Row = ()
        for bar, chord in enumerate(self.view.game.setup.chords):
            words = f"{bar + 1} {chord}" if numbered else str(chord)
            ink = "text" if bar < len(self.view.grid[0]) else "muted"
            if self.playhead is not None and self.playhead // STEPS == bar:
                ink += " underline"
            if bar == self.view.bar:
                row += inked(f"[{words}]", f"{ink} bold accent")
            else:
                row += r.gap(1) + inked(words, ink) + r.gap(numbered)
        return row


def _change(now: float, before: float | None, places: int, *, good: int = 1) -> Row:
    if before is None or not round(now - before, places):
        return ()
    return inked(f"{now - before:+.{places}f}", "good" if (now - before) * good > 0 else "error")


class Scores(Panel):
    def draw(self, width: int, height: int) -> list[Row]:
        view = self.view
        (score, credits, faults), before = view.standing, view.before

        def line(label: Row, value: str, change: Row = ()) -> Row:
            gap = r.gap(max(1, 5 + (width > 21) - r.width_of(change)))
            return r.spread(label, inked(value, "bold") + gap + change, width)

        rows = [
            line(
                inked("piece"),
                f"{score.piece:.1f}",
                _change(score.piece, before and before.score.piece, 1),
            ),
            line(
                inked("faults"), str(faults), _change(faults, before and before.faults, 0, good=-1)
            ),
            (),
        ]
        for index, (name, value) in enumerate(score._asdict().items()):
            label = inked(name, "muted")
            if width > 30:
                label = r.fitted(label, 11) + r.gauge(value, min(20, width - 22), "primary")
            rows.append(
                line(
                    label,
                    f"{100 * value:.0f}",
                    _change(100 * value, before and 100 * before.score[index], 0),
                )
            )
        rows += [(), inked("credit", "muted")]
        # While the game is on, a seat knows only its own credit.
        for voice in [view.voice] if view.sketch else reversed(range(len(VOICES))):
            label = inked(VOICES[voice], VOICE_INKS[voice])
            label += inked(f"  {view.game.seat_name(voice)}" * (width > 30), "muted")
            change = _change(credits[voice], before and before.credits[voice], 1)
            rows.append(line(label, f"{credits[voice]:+.1f}", change))
        return rows


class Talk(Panel):
    def draw(self, width: int, height: int) -> list[Row]:
        game, sketch = self.view.game, self.view.sketch
        lines: list[Row] = []
        for bar in (bar for bars in game.turns for bar in bars):
            who = inked(f"{bar.turn + 1} ", "muted") + inked(
                VOICES[bar.voice], VOICE_INKS[bar.voice]
            )
            if bar.target < bar.turn:
                lines.append(who + inked(f" rewrote bar {bar.target + 1}", "muted"))
            if bar.fallback:
                lines.append(who + inked(f" fell back: {one_line(bar.fallback)}", "warning"))
            if bar.say:
                lines.append(who + inked(f" {one_line(bar.say)}"))
        if notes := (sketch and sketch.notes) or game.notes_of(self.view.voice):
            lines.append(inked("notes ", "muted") + inked(one_line(notes, 600), "italic"))
        if sketch and sketch.say:
            lines.append(inked("you will say ", "muted") + inked(sketch.say))
        empty = inked("nothing said yet" if game.start.talk else "talk is off", "muted italic")
        return [row for line in lines or [empty] for row in r.wrapped(line, width, 2)][-height:]
