"""The top of the screen: the track, the clock, the mode, the sound and the model."""

from jamtui.engine.events import Levels, View
from jamtui.music.program import Track
from jamtui.text import one_line
from jamtui.ui.canvas import Canvas
from jamtui.ui.rows import Row, fullest, gap, gauge, inked, joined, spread, width_of

METER_FLOOR = -48
HOT = -1


class Header(Canvas):
    GROUND = "surface"

    def __init__(self) -> None:
        super().__init__()
        self._view = View()
        self._stage = False
        self._badge = ""
        self._bar, self._beat = 0, -1
        self._levels: Levels | None = None

    def show(self, view: View, *, stage: bool = False, badge: str = "") -> None:
        """`badge` stands in for the mode, on a screen that has none."""
        self._view, self._stage, self._badge = view, stage, badge
        self.redraw()

    def move_to(self, position: float, levels: Levels | None = None) -> None:
        beats = self._view.now.track.beats if self._view.now.track else 4
        moment = (int(position), int(position % 1 * beats) if position >= 1 else -1, levels)
        if moment != (self._bar, self._beat, self._levels):
            self._bar, self._beat, self._levels = moment
            self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        view = self._view
        track = view.now.track or view.next.track
        clock = joined([self._clock(track), self._mode()], gap(2))
        title = fullest(_titles(view, track), width - width_of(clock) - 2)
        return [spread(title, clock, width), self._second_row(track, width)]

    def _second_row(self, track: Track | None, width: int) -> Row:
        view = self._view
        route = joined(
            [inked(view.player, "muted"), inked(view.dirt, "muted")], ((" → ", "faint"),)
        )
        chords = self._chords(track)
        for detail in (2, 1, 0):
            model = () if self._stage else _model(view, detail)
            left = joined([route, _meters(self._levels, detail), model], gap(1 + detail))
            measure = () if self._stage or not track else _complexity(view, detail)
            right = joined([measure, chords], gap(2 + bool(detail)))
            if width_of(left) + width_of(right) < width:
                return spread(left, right, width)
        return spread(left, fullest([chords, ()], width - width_of(left) - 1), width)

    def _clock(self, track: Track | None) -> Row:
        beats = tuple(
            ("●", "accent") if beat == self._beat else ("○", "faint")
            for beat in range(track.beats if track else 4)
        )
        return (("bar ", "muted"), (f"{self._bar if self._bar > 0 else '–'} ", "bold"), *beats)

    def _mode(self) -> Row:
        view = self._view
        mode = self._badge or view.mode.upper()
        ground = "accent" if mode == "AUTO" else "primary"
        states = [
            ("HUSHED", "error", view.now.hushed),
            ("SNOOZE", "muted", view.snoozed_until is not None),
            ("BLIND", "muted", view.blind and not self._stage),
            (mode, ground, True),
        ]
        badges = (inked(f" {word} ", f"bold background on {ink}") for word, ink, on in states if on)
        return joined(badges, gap(1))

    def _chords(self, track: Track | None) -> Row:
        if not track or not track.chords:
            return ()
        bars_in = self._bar - track.bar + self._beat / track.beats
        sounding = track.chord_index(bars_in) if self._bar >= track.bar else -1
        first = max(sounding, 0) // 4 * 4 if len(track.chords) > 5 else 0
        shown = list(enumerate(track.chords))[first : first + (5 if len(track.chords) == 5 else 4)]
        return tuple(
            (f"[{chord}]", "bold accent") if index == sounding else (f" {chord} ", "muted")
            for index, chord in shown
        )


def _titles(view: View, track: Track | None) -> list[Row]:
    bpm = view.bpm or (track.bpm if track else 0)
    tempo = inked(f"{bpm:.4g} bpm" if bpm else "") + inked(" followed" * view.follows, "muted")
    if track is None:
        return [joined([inked("jamtui", "bold primary"), tempo])]
    title, key = inked(one_line(track.title, 60), "bold primary"), inked(track.key or "no key")
    kind = "/".join(dict.fromkeys(filter(None, (track.style, track.subgenre))))
    styles = (inked(kind, "muted"), inked(track.style, "muted"), ())
    short = inked(one_line(track.title, 14), "bold primary")
    return [*(joined([title, style, key, tempo]) for style in styles), joined([short, key, tempo])]


def _complexity(view: View, detail: int) -> Row:
    if not view.target:
        return ()
    label = inked("complexity " if detail else "", "muted")
    return (*label, (f"{view.complexity:.3g}", ""), (f"/{view.target:.3g}", "muted"))


def _meters(levels: Levels | None, detail: int) -> Row:
    if levels is None:
        return ()
    if detail < 2:
        return _meter(max(levels.left, levels.right), 4 + 2 * detail)
    return (("L ", "muted"), *_meter(levels.left, 8), ("R ", "muted"), *_meter(levels.right, 8))


def _meter(peak: float, cells: int) -> Row:
    ink, end = ("error", "!") if peak > HOT else ("good", " ")
    return gauge(1 - peak / METER_FLOOR, cells, ink) + inked(end, ink)


def _model(view: View, detail: int) -> Row:
    spent = view.spent
    tokens = spent.tokens_in + spent.tokens_out
    if view.model == "none" and not tokens:
        return ()
    name = inked(view.model.partition(":")[0] + ("…" if view.thinking else " "), "primary")
    count = f"{tokens / 1000:.1f}k" if tokens < 10**6 else f"{tokens / 10**6:.2f}M"
    cached = f"{spent.tokens_cached / max(spent.tokens_in, 1):.0%}"
    cost = f"${spent.cost:.2f}"
    figures = (
        f"{count} {cost}",
        f"{count} {cached} cached {cost}",
        f"{count} tokens, {cached} cached, {cost} of ${spent.limit:.2f}",
    )
    return name + inked(" " * bool(detail) + figures[detail], "muted")
