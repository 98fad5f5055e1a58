"""The cards on the table, with the selected one opened to its diff."""

from collections.abc import Sequence
from math import ceil

from jamtui.engine.events import Card, LineChange, View
from jamtui.text import counted
from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.code import channel_ink
from jamtui.ui.rows import Row, inked
from jamtui.ui.widgets.diff import diff_rows, summary_row

SOURCES = {"model": "model", "builtin": "built-in", "cue": "plan", "human": "you"}
VERB_COLUMN = 18


class Cards(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._view = View()
        self._selected: int | None = None
        self._stage = False
        self._title = "next move"
        self._position = 0.0
        self._cycle_offset = 0
        self._start = 0

    def show(
        self, view: View, selected: int | None, *, stage: bool = False, title: str = "next move"
    ) -> None:
        """Source and odds are hidden on stage, and when `view.blind`."""
        self._view, self._selected, self._stage, self._title = view, selected, stage, title
        self._update()

    def move_to(self, position: float, cycle_offset: int = 0) -> None:
        before = self._countdown()
        self._position, self._cycle_offset = position, cycle_offset
        if self._countdown() != before:
            self._update()

    def _update(self) -> None:
        view, ids = self._view, [card.id for card in self._view.cards]
        notes = [f"{' and '.join(view.thinking)} thinking…"] if view.thinking else []
        if self._selected in ids and len(ids) > 1:
            notes.append(f"{ids.index(self._selected) + 1} of {len(ids)}")
        title = " · ".join(filter(None, [self._title, self._countdown()]))
        entitle(self, title, "" if self._stage else " · ".join(notes))
        self.redraw()

    def _countdown(self) -> str:
        view = self._view
        if view.countdown is None:
            return ""
        card_id, position = view.countdown
        names = (f"{card.subject} {card.verb} " for card in view.cards if card.id == card_id)
        name = "" if card_id == self._selected else next(names, "")
        bars = max(position - self._position, 0)
        beats = max(1, ceil(bars * (view.now.track.beats if view.now.track else 4)))
        wait = counted(ceil(bars), "bar") if bars > 1 else counted(beats, "beat")
        return f"{name}plays in {wait}"

    def draw(self, width: int, height: int) -> list[Row]:
        cards = [c for c in self._view.cards if not self._stage or c.id == self._selected]
        self.targets = ()
        if not cards:
            return [r.gap(2) + inked(self._why_empty(), "muted italic")]
        chosen = next((i for i, card in enumerate(cards) if card.id == self._selected), None)
        detail: list[Row] = []
        if chosen is not None:
            room = max(height - min(len(cards), 3 if height < 8 else 6), min(2, height - 1))
            detail = self._detail(cards[chosen], width - 3, room)
        listed = max(1, height - len(detail))
        self._start = r.window_start(len(cards), listed, chosen or 0, self._start)
        firsts = self._first_lines(cards, width - 3)
        rows: list[Row] = []
        targets: list[int] = []
        for card in cards[self._start : self._start + listed]:
            block = [firsts[card.id]]
            if card.id == self._selected:
                edges = ["▸ ", *["  "] * len(detail)]
                block = [
                    r.under(r.fitted(inked(edge, "bold accent") + row, width), "on selected")
                    for edge, row in zip(edges, block + detail, strict=True)
                ]
            else:
                block = [r.gap(2) + block[0]]
            if card.id == self._selected and listed >= len(cards) + 2:
                block = [*[()] * bool(rows), *block, ()]
            rows += block
            targets += [card.id] * len(block)
        self.targets = targets
        return rows

    def _why_empty(self) -> str:
        view = self._view
        if view.snoozed_until is not None:
            return f"the co-pilot is snoozing until bar {view.snoozed_until}"
        return "no cards just now" if view.player else "starting…"

    def _first_lines(self, cards: Sequence[Card], width: int) -> dict[int, Row]:
        """In columns, with as much at the right as leaves every card its words."""
        subjects = max(len(card.subject) for card in cards)
        verbs = min(max(len(_verb(card)) for card in cards), VERB_COLUMN)
        for detail in (3, 2, 1, 0):
            sides = {
                card.id: (
                    self._left(card, subjects, verbs * (detail > 1)),
                    self._right(card, detail),
                )
                for card in cards
            }
            if all(r.width_of(left + right) + 2 <= width for left, right in sides.values()):
                break
        return {card: r.spread(left, right, width) for card, (left, right) in sides.items()}

    def _left(self, card: Card, subjects: int, verbs: int) -> Row:
        ink = f"bold {channel_ink(card.subject.partition(' ')[0])}"
        left = r.fitted(inked(card.subject, ink), subjects + 2) if subjects else ()
        left += inked(_verb(card).ljust(verbs), "bold")
        if card.words != card.verb:
            left += r.gap(2) + inked(card.words, "" if card.id == self._selected else "muted")
        return r.over(left, "faint strike") if card.withdrawn else left

    def _right(self, card: Card, detail: int) -> Row:
        view, selected = self._view, card.id == self._selected
        if card.withdrawn:
            return inked("withdrawn", "muted")
        flags = (
            ("trying", "bold good", card.id == view.trying),
            ("auto", "bold accent", view.countdown and view.countdown[0] == card.id),
            ("asks", "primary", card.asks and view.mode == "auto"),
            (f"bar {card.bar}", "accent" if selected else "muted", selected or detail > 1),
        )
        right = [inked(word, ink) for word, ink, shown in flags if shown]
        if not (self._stage or view.blind):
            right.append(_provenance(card, detail))
        return r.joined(right, r.gap(1 + (detail > 1)))

    def _detail(self, card: Card, width: int, height: int) -> list[Row]:
        if card.withdrawn:
            return [inked("this no longer fits the music; choose another", "muted italic")]
        notes = []
        if card.surprise:
            notes.append(inked(f"★ surprise: {card.surprise.replace('_', ' ')}", "accent"))
        if card.clashes and not self._stage:
            count = f"{abs(card.clashes)} clash{'es' * (abs(card.clashes) != 1)}"
            adds = card.clashes > 0
            notes.append(
                inked(f"adds {count}", "warning") if adds else inked(f"mends {count}", "good")
            )
        if card.reason != card.words:
            notes.append(inked(card.reason, "muted italic"))
        words = r.wrapped(r.joined(notes), width, most=2) if notes else []
        return (self._changes(card, width, max(height - len(words), 2)) + words)[:height]

    def _changes(self, card: Card, width: int, height: int) -> list[Row]:
        changes, scene = card.changes, self._view.next

        def cycle(channel: str) -> int:
            line = scene.lines.get(channel)
            origin = line.origin if line else scene.track.bar if scene.track else card.bar
            return max(0, card.bar + (self._cycle_offset if origin is None else -origin))

        if len(changes) == 1:
            return diff_rows(changes[0], cycle(changes[0].channel), width, min(height, 4))
        shown = changes if len(changes) <= height else changes[: height - 1]
        rows = [summary_row(change, cycle(change.channel), width) for change in shown]
        if rest := changes[len(shown) :]:
            rows.append(inked(f"and {', '.join(map(_fate, rest))}", "muted"))
        return rows


def _fate(change: LineChange) -> str:
    fate = "out" if change.after is None else "in" if change.before is None else "changes"
    return f"{change.channel} {fate}"


def _verb(card: Card) -> str:
    return card.verb + " ★" * bool(card.surprise)


def _provenance(card: Card, detail: int) -> Row:
    """With no room to name each source, the model's cards are the ones worth marking."""
    ink = "primary" if card.source == "model" else "muted"
    source = f"{SOURCES[card.source]:>8}" if detail else "model" * (card.source == "model")
    gauge = r.gap(1) + r.gauge((card.odds or 0) + 0.09, 5, "primary") if detail == 3 else ()
    odds = gauge + inked(f"{min(card.odds or 0, 0.99):4.0%}")
    return inked(source, ink) + (r.gap(r.width_of(odds)) if card.odds is None else odds)
