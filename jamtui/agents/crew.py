"""The agents, as the engine sees them."""

from collections import deque
from itertools import islice
from random import Random

from jamtui.agents.builtin import judge
from jamtui.agents.builtin.chance import random_ideas
from jamtui.agents.builtin.performer import Performer
from jamtui.agents.novelty import TRACKS_REMEMBERED
from jamtui.agents.review import Draft, Review
from jamtui.agents.situation import Situation
from jamtui.agents.wishes import Wishes
from jamtui.config.settings import AgentSettings
from jamtui.music.plan import Plan
from jamtui.music.style import Style
from jamtui.music.validator import Preview


class Crew:
    def __init__(self, settings: AgentSettings, style: Style, first_plan: Plan | None) -> None:
        self.settings, self.style = settings, style
        self.history: deque[Plan] = deque(maxlen=TRACKS_REMEMBERED)
        self._given_plan = first_plan

    def track_started(self, plan: Plan) -> None:
        self.history.append(plan)
        self._given_plan = None

    def next_plan(self, wishes: Wishes, rng: Random) -> Plan:
        return (
            self._given_plan or Review(Draft(), self.style, list(self.history), wishes, rng).plan()
        )

    def ideas(self, situation: Situation, rng: Random, count: int) -> list[Preview]:
        if self.settings.rivals == "random":
            return list(islice(random_ideas(situation, rng), count))
        return list(islice(Performer(situation, rng).ideas(), count))

    def odds(self, previews: list[Preview]) -> list[float]:
        return judge.odds(previews, lambda _move: 0.0)
