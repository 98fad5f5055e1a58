"""Where the engine meets its agents: what they are told, and when they are asked."""

from jamtui.agents import taste
from jamtui.agents.crew import Crew
from jamtui.agents.memory import Memory
from jamtui.engine import requests
from jamtui.engine.autopilot import Autopilot
from jamtui.engine.commands import Rate
from jamtui.engine.consulting import Consulting
from jamtui.engine.decisions import Decisions
from jamtui.engine.directing import Directing
from jamtui.engine.models import Models
from jamtui.engine.narrating import Narrating
from jamtui.engine.offer import Offer
from jamtui.engine.session import Session
from jamtui.engine.table import Table
from jamtui.sets import records as r

BARS_TO_READ_ANSWERS = 2
BARS_FOR_THE_MODELS_ANSWERS = 4


class Agents:
    def __init__(
        self,
        session: Session,
        crew: Crew,
        table: Table,
        decisions: Decisions,
        autopilot: Autopilot,
        models: Models,
    ) -> None:
        self._session, self._crew, self._table = session, crew, table
        self._ledger, self._autopilot, self._kept = session.ledger, autopilot, crew.kept
        self.models = models
        self.directing = Directing(session, crew, table, models)
        self._consulting = Consulting(session, crew, table, decisions, autopilot, models)
        self._narrating = Narrating(session, models)
        self._memory_trouble = ""

    def collect(self) -> None:
        """Take in whatever has come back from other threads."""
        self.models.collect()
        self._narrating.tick()
        if (trouble := self._kept.trouble) and trouble != self._memory_trouble:
            self._memory_trouble = trouble
            self._ledger.note("jamtui", trouble, "warning")

    def ask(self, *, last_track: bool) -> None:
        self._consulting.tick()
        if not last_track:
            self.directing.tick()

    def landed(self, change: r.AnyChange) -> None:
        scene = self._session.fold.now
        if isinstance(change, r.TrackStarted) and change.plan:
            self._crew.track_started(change.plan, self._session.setup.seed)
        elif isinstance(change, r.PhaseStarted) and scene.plan:
            self._narrating.turned(scene)

    def accepted(
        self, offer: Offer, pool: list[Offer], decision: r.Decision, edits: dict[str, str]
    ) -> None:
        """`pool` is what the judge had weighed."""
        memory, idea = self._kept.memory, offer.idea
        if idea.plan:
            self.directing.accepted(idea.plan)
        if idea.asked_for:
            self._consulting.request("")
        for channel, code in edits.items():
            if line := offer.preview.after.lines.get(channel):
                memory = taste.after_edit(memory, idea, channel, line.code, code)
        if decision == "accepted" and offer in pool:
            favourite = max(pool, key=lambda other: (other.odds or 0, other is offer))
            if favourite is not offer:
                memory = taste.after_choice(memory, idea, favourite.idea)
        self._kept.keep(memory)

    def rejected(self, offer: Offer) -> None:
        self._kept.keep(taste.after_rejection(self._kept.memory, offer.idea))

    def rate(self, thumb: Rate) -> None:
        scene = self._session.fold.now
        line = scene.lines.get(thumb.channel or "")
        about = line.code if line else scene.track.title if scene.track else ""
        channel = thumb.channel if line else None
        self._ledger.write(r.Rated(up=thumb.up, channel=channel, about=about))
        self._kept.keep(taste.after_thumb(self._kept.memory, scene, channel, up=thumb.up))
        self._table.weigh()

    def steer(self, text: str) -> None:
        request = requests.read_request(text, self._session)
        self._ledger.note("You", f"asked for: {request}")
        self._kept.keep(self._kept.memory.with_remark("asked for", request))
        asks_model = self.models.has_model and not self.models.is_paused("Performer")
        why_not = requests.answer(request, self._session, self._table)
        self._consulting.request(request if asks_model else "", why_not)
        if why_not:
            self._ledger.note("Performer", "asking the model" if asks_model else why_not)
            if self.models.model_for("Performer"):
                self._table.make_room()
        self._autopilot.give_time(
            BARS_FOR_THE_MODELS_ANSWERS if asks_model else BARS_TO_READ_ANSWERS
        )

    def set_model(self, choice: str) -> None:
        self.models.choose(choice)
        self.directing.start_afresh()
        self._consulting.start_afresh()

    def forget(self) -> None:
        self._kept.keep(Memory())
        if self._kept.trouble:
            self._ledger.note("jamtui", self._kept.trouble, "warning")
        else:
            self._ledger.note("You", "cleared the agents' memory")

    def close(self) -> None:
        self._narrating.close()
        self.models.close()
        self._kept.close()
