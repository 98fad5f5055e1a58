"""Auto: which card plays next by itself, and when."""

import math

from jamtui.config.settings import Mode
from jamtui.engine.booking import lead_in
from jamtui.engine.offer import Offer
from jamtui.engine.session import Session
from jamtui.engine.table import Table
from jamtui.music import arc

SNOOZE_BARS = 16
COMMITS_BARS_AHEAD = 1
"""A card is committed this long before Tidal needs it, so that it can be seen coming."""


class Autopilot:
    def __init__(self, session: Session, table: Table) -> None:
        self._session, self._table = session, table
        self.mode: Mode = session.settings.music.mode
        self.editing = False
        self._snoozed_until = 0
        self._wait_until = 0

    @property
    def snoozed_until(self) -> int | None:
        return self._snoozed_until if self._snoozed_until > self._session.fold.position else None

    def snooze(self) -> None:
        self._snoozed_until = (
            0 if self.snoozed_until else self._session.transport.earliest + SNOOZE_BARS
        )
        self.give_time()

    def give_time(self, bars: int = 1) -> None:
        """The performer has just acted; let them read the top card before it plays."""
        if self._session.transport.running:
            self._wait_until = self._session.transport.earliest + COMMITS_BARS_AHEAD + bars

    def due(self) -> int:
        """The bar before which Auto lands nothing."""
        scene, pace = self._session.fold.next, self._session.settings.music.bars_per_move
        if self.mode == "ask" or scene.track is None or not self._session.transport.running:
            return 0
        # There is no pace to keep while nothing sounds, or when the performer has asked.
        asked = any(offer.idea.asked_for and not offer.asks for offer in self._table.live())
        paced = arc.due_bar(scene, pace) if scene.heard() and not asked else 0
        return max(paced, self._wait_until, self._snoozed_until)

    def countdown(self) -> tuple[Offer, float] | None:
        """The card that will play, and the position at which it is committed."""
        offers = [offer for offer in self._table.live() if not offer.asks]
        if self.mode == "ask" or self.editing or not offers:
            return None
        top = max(offers, key=_rank)
        transport = self._session.transport
        if not transport.running:
            return top, -math.inf
        lookahead = round(transport.horizon - transport.position, 1)
        return top, top.preview.bar - lead_in(top.idea) - COMMITS_BARS_AHEAD - lookahead


def _rank(offer: Offer) -> tuple[float, ...]:
    idea = offer.idea
    return (
        idea.asked_for,
        idea.section is not None,
        idea.source == "cue",
        idea.structural,
        offer.odds or 0.0,
        # Where the judge has no say, a model's plan, or its filling of a cue, is the one wanted.
        offer.origin is not None or (idea.plan is not None and idea.plan.source == "model"),
    )
