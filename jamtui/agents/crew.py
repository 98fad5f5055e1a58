"""The built-in agents as the engine sees them, with the history and the memory that all share."""

from collections import deque
from collections.abc import Iterable, Iterator
from random import Random

from jamtui.agents.builtin import judge
from jamtui.agents.builtin.chance import random_ideas
from jamtui.agents.builtin.performer import Performer
from jamtui.agents.memory import MemoryFile
from jamtui.agents.novelty import TRACKS_REMEMBERED
from jamtui.agents.review import Draft, Review
from jamtui.agents.situation import Situation
from jamtui.agents.taste import taste_in
from jamtui.agents.wishes import Wishes
from jamtui.config.settings import AgentSettings
from jamtui.music.plan import Plan
from jamtui.music.style import Style
from jamtui.music.validator import Preview


class Crew:
    def __init__(
        self, settings: AgentSettings, style: Style, first_plan: Plan | None, kept: MemoryFile
    ) -> None:
        self.settings, self.style, self.kept = settings, style, kept
        self.history: deque[Plan] = deque(maxlen=TRACKS_REMEMBERED)
        self.given_plan = first_plan
        self.draft: Draft | None = None
        """A model's draft of the next track."""
        self._reviewed: deque[tuple[Plan, list[str]]] = deque(maxlen=4)

    def recall(self, seed: int, this_set: Iterable[Plan]) -> None:
        """Start the history from earlier sets, and from this one if it is resumed."""
        own = list(this_set)
        known = {(plan.title, plan.key) for plan in own}
        earlier = self.kept.memory.plans_before(seed)
        self.history.extend(plan for plan in earlier if (plan.title, plan.key) not in known)
        self.history.extend(own)

    def track_started(self, plan: Plan, seed: int) -> None:
        self.history.append(plan)
        self.kept.keep(self.kept.memory.with_track(seed, plan))
        self.given_plan = None
        if plan.source == "model":
            self.draft = None

    def next_plan(self, wishes: Wishes, rng: Random) -> Plan:
        """Reviewed now, since the history and the wishes may have moved on since the draft."""
        if self.given_plan:
            return self.given_plan
        review = Review(self.draft or Draft(), self.style, list(self.history), wishes, rng)
        self._reviewed.append((plan := review.plan(), review.repairs))
        return plan

    def repairs_to(self, plan: Plan) -> list[str]:
        return next((repairs for reviewed, repairs in self._reviewed if reviewed == plan), [])

    def ideas(self, situation: Situation, rng: Random) -> Iterator[Preview]:
        if self.settings.rivals == "random":
            return random_ideas(situation, rng)
        return Performer(situation, rng).ideas()

    def odds(self, previews: list[Preview]) -> list[float]:
        if not previews:
            return []
        return judge.odds(previews, taste_in(self.kept.memory, previews[0].before))
