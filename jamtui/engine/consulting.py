"""Asks the model for moves as soon as a round opens, and the judge for its verdict on them."""

import dataclasses
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from jamtui.agents import cues
from jamtui.agents.crew import Crew
from jamtui.engine.autopilot import Autopilot
from jamtui.engine.decisions import Decisions
from jamtui.engine.models import Models
from jamtui.engine.offer import Origin
from jamtui.engine.session import Session
from jamtui.engine.table import Table, Verdict
from jamtui.sets.records import Noted
from jamtui.text import counted

if TYPE_CHECKING:
    from jamtui.agents.models.performer import Proposed, Question, Refused

FEWEST_BARS = 4
"""An answer that misses its own decision can still make the next."""
BARS_IN_ASK = 16
MOST_JUDGED = 12


class Consulting:
    def __init__(
        self,
        session: Session,
        crew: Crew,
        table: Table,
        decisions: Decisions,
        autopilot: Autopilot,
        models: Models,
    ) -> None:
        self._session, self._crew, self._table, self._models = session, crew, table, models
        self._decisions, self._autopilot = decisions, autopilot
        self._request = ""
        self._request_is_new = False
        self._otherwise: str | None = None
        self._asked_round: int | None = None
        self._asked_about: object = None
        self._asked_at = 0.0
        self._judged: set[int] = set()

    def tick(self) -> None:
        scene = self._session.fold.next
        if scene.track and not scene.hushed:
            self._ask_the_performer()
            self._ask_the_judge()

    def request(self, text: str, otherwise: str | None = None) -> None:
        """What the performer asks for, with a line for if the model fails; empty once answered."""
        self._request, self._request_is_new, self._otherwise = text, bool(text), otherwise

    def start_afresh(self) -> None:
        self._asked_round = None
        self.request("")
        self._table.deal_again()

    def _ask_the_performer(self) -> None:
        session, table = self._session, self._table
        gateway, scene = self._models.model_for("Performer"), session.fold.next
        about = (scene.lines, scene.track, session.fold.rejections and session.fold.rejections[-1])
        if gateway is None or not self._wants_proposals(about):
            return
        from jamtui.agents.models.performer import Question, propose

        situation, cue = session.situation(table.bar()), table.arc.waiting_cue()
        is_open = cue is not None and scene.section and cues.is_open(scene.section.cues[cue])
        request = self._request if self._request_is_new else ""
        question = Question(
            dataclasses.replace(situation, rejected=tuple(situation.rejected)),
            self._crew.kept.memory.remarks,
            session.settings.music.brief,
            cue if is_open and not request else None,
            request,
        )
        self._asked_round, self._asked_about = table.round, about
        self._asked_at, self._request_is_new = session.fold.position, False
        refused: list[Refused] = []
        self._models.ask(
            "Performer",
            partial(propose, gateway, question, refused),
            BARS_IN_ASK if request else self._bars_to_decide(),
            partial(self._proposed, question, refused),
        )

    def _wants_proposals(self, about: object) -> bool:
        calls_out = self._models.calls_out.count("Performer")
        if self._request_is_new:
            return calls_out < 2
        if calls_out:
            return False
        # Within one round, only once its cards are gone and there is something new to hear.
        return self._table.round != self._asked_round or (
            self._table.latest_origin() is None
            and about != self._asked_about
            and self._session.fold.position >= self._asked_at + FEWEST_BARS
        )

    def _proposed(
        self,
        question: "Question",
        refused: "list[Refused]",
        proposed: "Proposed | None",
        exchanges: tuple[int, ...],
    ) -> None:
        ledger, table = self._session.ledger, self._table
        self._decisions.refuse(refused, question.situation)
        still_wanted = bool(question.request) and question.request == self._request
        if still_wanted:
            table.deal_again()
        if proposed is None:
            if still_wanted and self._otherwise:
                ledger.note("Performer", self._otherwise)
            if self._models.is_paused("Performer"):
                self._asked_about = None
            return
        previews = [
            preview._replace(idea=replace(preview.idea, asked_for=still_wanted))
            for preview in proposed.previews
        ]
        # In Auto, what was left over from the last round has only been standing in for these.
        if self._autopilot.mode == "auto" and not self._autopilot.editing:
            table.take_off([o for o in table.pool() if o.origin and not o.idea.asked_for])
        joined = table.join(
            previews, Origin(proposed.hears, exchanges), blind=self._decisions.blind
        )
        if still_wanted:
            self._autopilot.give_time()
        heard = f"hears: {proposed.hears.rstrip('.')}; " if proposed.hears else ""
        text = f"{heard}offers {counted(joined, 'card')}"
        ledger.write(Noted(who="Performer", text=text, exchange=exchanges[-1]))
        for repair in (repair for preview in previews for repair in preview.repairs):
            ledger.write(Noted(who="Validator", text=f"repaired: {repair}", exchange=exchanges[-1]))

    def _ask_the_judge(self) -> None:
        judge = self._models.judge()
        if judge is None or {"Performer", "Judge"} & set(self._models.calls_out):
            return
        pool = self._table.pool()
        cards = [offer.id for offer in pool]
        if not 1 < len(pool) <= MOST_JUDGED or self._judged.issuperset(cards):
            return
        from jamtui.agents.models.judge import weigh

        self._judged = set(cards)
        call = partial(weigh, judge, [offer.preview for offer in pool], self._table.dice())
        self._models.ask("Judge", call, self._bars_to_decide(), partial(self._weighed, cards))

    def _weighed(
        self, cards: list[int], odds: list[float] | None, exchanges: tuple[int, ...]
    ) -> None:
        if odds:
            judge = self._session.settings.agents.judge.partition(":")[0].strip().lower()
            self._table.take_verdict(Verdict(judge, dict(zip(cards, odds, strict=True)), exchanges))

    def _bars_to_decide(self) -> float:
        countdown = self._autopilot.countdown()
        bars = countdown[1] - self._session.fold.position if countdown else BARS_IN_ASK
        return max(FEWEST_BARS, bars)
