"""What can be opened and read of a step: all of it, its prompts, and a line's meaning."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from jamtui.music.wording import verb_of
from jamtui.sets.recording import Recording
from jamtui.sets.records import AnyRecord, Exchanged
from jamtui.sets.step import SOURCE_NAMES, Step, move_words
from jamtui.sets.story import Entry, tell
from jamtui.text import one_line
from jamtui.ui import rows as r
from jamtui.ui.code import head_of, highlighted, wrapped_code
from jamtui.ui.pages import exchange_page, explanation_page, heading, table
from jamtui.ui.replay.cards import played_card
from jamtui.ui.rows import Row, inked
from jamtui.ui.widgets.log import entry_parts

if TYPE_CHECKING:
    from jamtui.ui.replay.app import ReplayApp

LOG_STEPS, LOG_ENTRIES = 16, 60


def log_up_to(recording: Recording, step: Step, *, landed: bool) -> list[Entry]:
    """Until it has landed, what was written while the step was being chosen is held back too."""
    earlier = recording.steps[max(0, step.index - LOG_STEPS) : step.index]
    records: list[AnyRecord] = [x for each in earlier for x in (*each.changes, *each.during)]
    if not landed:
        records = records[: len(records) - len(earlier[-1].during)] if earlier else []
        # A card that waited for its phrase was chosen some steps back.
        records = [record for record in records if record is not step.offer]
    else:
        records += step.changes
    return [entry for record in records[-LOG_ENTRIES:] if (entry := tell(record))]


class Reading:
    def __init__(self, app: "ReplayApp") -> None:
        self._app, self._recording = app, app.recording

    async def details(self) -> None:
        from jamtui.ui.dialogs import Reader

        step = self._app.cursor.step
        if not self._would_tell():
            title = f"step {step.index + 1}, bar {step.bar}"
            await self._app.open(Reader(title, lambda width: list(_details(step, width))))

    async def prompts(self) -> None:
        from jamtui.ui.picker import Option, Picker

        if self._would_tell():
            return
        step = self._app.cursor.step
        exchanges = self._recording.exchanges_behind(step)
        if not exchanges:
            self._app.say("no model was asked about this step")
        elif len(exchanges) == 1:
            await self.exchange(exchanges[0])
        else:
            options = [
                Option(
                    asked,
                    inked(one_line(asked.agent).title()),
                    inked(one_line(asked.model, 30), "muted"),
                )
                for asked in exchanges
            ]
            await self._app.open(Picker("whose prompt", options), self.exchange)

    async def exchange(self, asked: Exchanged) -> None:
        from jamtui.ui.dialogs import Reader

        page = exchange_page(asked, self._recording.prompts)
        await self._app.open(Reader(asked.agent.title(), page))

    async def explain(self) -> None:
        from jamtui.music.explain import explain
        from jamtui.ui.dialogs import Reader

        app = self._app
        channel = app.selected_line or ""
        line = app.scene.lines.get(channel) or app.cursor.step.before.lines.get(channel)
        if line is None:
            app.say(f"select a line with {app.keymap.label('read_down', 'read_up')} first")
            return
        page = explanation_page(head_of(channel) + line.code, explain(line.code))
        await app.open(Reader(f"what {channel} does", page))

    def _would_tell(self) -> bool:
        if self._app.drill.is_asking:
            self._app.say("that would give the answer away; choose a card first")
        return self._app.drill.is_asking


def _details(step: Step, width: int) -> Iterator[Row]:
    yield from r.wrapped(r.joined([inked(step.words, "bold"), inked(step.who, "muted")]), width)
    for change in played_card(step).changes:
        yield from ((), heading(one_line(change.channel, 30), width))
        if reason := step.reasons.get(change.channel):
            yield from r.wrapped(inked(f"  -- {reason}", "comment italic"), width)
        for sign, ink, code in (("− ", "error", change.before), ("+ ", "good", change.after)):
            rows = wrapped_code(highlighted(code.expandtabs()), width - 2) if code else []
            yield from (
                inked("  " if y else sign, f"bold {ink}") + row for y, row in enumerate(rows)
            )
    for title, rows in (("Cards", list(_cards(step, width))), ("Then", list(_log(step, width)))):
        if rows:
            yield from ((), heading(title, width), *rows)


def _cards(step: Step, width: int) -> Iterator[Row]:
    if step.round is None:
        return
    offer, rejected = step.round
    pairs: list[tuple[Row, Row]] = []
    if offer.heard:
        pairs.append(
            (inked("the model heard", "muted"), inked(one_line(offer.heard, 2000), "italic"))
        )
    for card in step.candidates:
        odds = f"{card.odds:4.0%}" if card.judged else ""
        mark = inked("✓ " if card.card == offer.chosen else "  ", "bold good")
        moves = ", ".join(f"{move.channel} {verb_of(move)}".strip() for move in card.moves)
        told = r.joined([inked(one_line(card.words)), inked(one_line(moves), "muted")])
        pairs.append((mark + inked(f"{SOURCE_NAMES[card.source]:<9}", "muted") + inked(odds), told))
    for record in rejected:
        who = inked("✗ ", "error") + inked(
            "by you" if record.by == "human" else "by the rules", "muted"
        )
        pairs.append(
            (who, r.joined([inked(move_words(record)), inked(one_line(record.why), "muted")]))
        )
    yield from table(pairs, 18, width)
    judged = (
        f"The odds are the {one_line(offer.judge, 60)} judge's." + " You chose blind." * offer.blind
    )
    yield from r.wrapped(inked(judged, "muted italic"), width)


def _log(step: Step, width: int) -> Iterator[Row]:
    entries = filter(None, map(tell, step.during))
    yield from table(map(partial(entry_parts, digits=5), entries), 17, width)
