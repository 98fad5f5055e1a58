"""Asks the model for each plan a whole track before it is needed."""

from functools import partial

from jamtui.agents.crew import Crew
from jamtui.agents.review import Draft
from jamtui.engine.models import Models
from jamtui.engine.session import Session
from jamtui.engine.table import Table
from jamtui.music.plan import Plan
from jamtui.sets.records import Noted

FEWEST_BARS = 32
"""The deadline before the music starts, and when the track is nearly over."""
SECONDS_BETWEEN_TRIES = 90


class Directing:
    def __init__(self, session: Session, crew: Crew, table: Table, models: Models) -> None:
        self._session, self._crew, self._table, self._models = session, crew, table, models
        self._not_before = 0.0

    def tick(self) -> None:
        session, crew, models = self._session, self._crew, self._models
        gateway, scene = models.model_for("Director"), session.fold.next
        if (
            gateway is None
            or "Director" in models.thinking
            or models.clock() < self._not_before
            or crew.draft
            or crew.given_plan
            # A track that has not landed is not in the history yet.
            or scene.plan != session.fold.now.plan
            or not (scene.desk.director if scene.track else not session.setup.own_material)
        ):
            return
        from jamtui.agents.models.director import Commission, draft

        remarks, dice = crew.kept.memory.remarks, self._table.dice()
        commission = Commission(crew.style, list(crew.history), session.wishes(), remarks, dice)
        ahead = scene.plan.arc[scene.progress.section :] if scene.plan else ()
        left = scene.progress.since + sum(section.bars for section in ahead) - session.fold.position
        models.ask(
            "Director", partial(draft, gateway, commission), max(FEWEST_BARS, left), self._drafted
        )

    def start_afresh(self) -> None:
        self._crew.draft, self._not_before = None, 0.0

    def accepted(self, plan: Plan) -> None:
        for repair in self._crew.repairs_to(plan):
            self._session.ledger.note("Director", f"repaired the plan: {repair}")

    def _drafted(self, draft: Draft | None, exchanges: tuple[int, ...]) -> None:
        if draft is None:
            self._not_before = self._models.clock() + SECONDS_BETWEEN_TRIES
            return
        self._crew.draft, table = draft, self._table
        text = f"drafted {draft.title or 'a track'} from the spark: {draft.spark}"
        # The opening that is on the table may be the one being read, so it stays.
        if any(offer.idea.plan for offer in table.live()) and table.lay(table.next_change()):
            text += "; it is the last card"
        self._session.ledger.write(Noted(who="Director", text=text, exchange=exchanges[-1]))
