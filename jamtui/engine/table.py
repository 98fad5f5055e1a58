"""The cards on the table: dealing them, keeping them true, and taking them off."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse, islice
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from jamtui.agents.crew import Crew
from jamtui.engine.arc_cards import ArcCards
from jamtui.engine.offer import Offer, Origin
from jamtui.engine.session import Session
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.program import Scene
from jamtui.music.validator import Preview

BUILTIN_CARDS = 3
DECOYS = 2
"""In a blind test, built-in cards that arrive with the model's, or the time would give it away."""
RIDE = Idea((), "let it ride")


class Verdict(NamedTuple):
    """A model's, on the cards that it was shown."""

    judge: str
    odds: dict[int, float]
    exchanges: tuple[int, ...]


class Table:
    def __init__(self, session: Session, crew: Crew) -> None:
        self._session, self._crew = session, crew
        self.arc = ArcCards(session, crew, self.dice)
        self.offers: list[Offer] = []
        self.round = 0
        self.verdict: Verdict | None = None
        """None while the odds are the built-in judge's."""
        self.not_before = 0
        """No card is shown as landing before this bar: in Auto, the bar that is due."""
        self._checked: tuple[Scene, int, int] | None = None
        self._left_over: list[Offer] = []
        self._throws = 0

    def live(self) -> list[Offer]:
        return [offer for offer in self.offers if not offer.withdrawn]

    def pool(self) -> list[Offer]:
        """The cards that the judge weighs."""
        return [offer for offer in self.live() if offer.odds is not None]

    def find(self, card: int) -> Offer | None:
        return next((offer for offer in self.live() if offer.id == card), None)

    def latest_origin(self) -> Origin | None:
        return next((offer.origin for offer in reversed(self.live()) if offer.origin), None)

    def clear(self, chosen: Offer | None = None) -> None:
        """Start a new round. The model's latest proposals come back if they are still legal."""
        if latest := self.latest_origin():
            self._left_over = [o for o in self.pool() if o.origin == latest and o is not chosen]
        self.offers, self.verdict, self._checked = [], None, None
        self.round += 1

    def reject(self, offer: Offer) -> None:
        self.offers.remove(offer)
        self._checked = None
        self.arc.rejected(offer.idea, offer.preview.bar)

    def refresh(self) -> bool:
        """Check the cards against the program as it now is, and deal what is missing."""
        session = self._session
        state = (session.fold.next, session.transport.earliest, self.not_before)
        if state == self._checked:
            return False
        changed = self._checked is None or state[0] != self._checked[0]
        self._checked = state
        earlier = [offer for offer in self.offers if offer.withdrawn]
        for offer in self.live():
            self._recheck(offer, changed=changed)
        if sum(offer.withdrawn for offer in self.offers) > len(earlier):
            # Only the latest keep their places, or an evening of typing would bury the table.
            stale = all(offer.idea.rides for offer in self.live())
            self.offers = [] if stale else [o for o in self.offers if o not in earlier]
        try:
            self._deal_the_arc(first=changed)
            if changed:
                self._deal_ideas()
        finally:
            self._deal_the_ride()
        return True

    def preview(self, idea: Idea, not_before: int = 0) -> Preview | None:
        bar = self._session.booking.landing(idea, not_before)
        return self._session.situation(bar, idea.plan).legal(idea)

    def next_change(self) -> Idea:
        return self.arc.change(self.bar())

    def lay(self, idea: Idea, origin: Origin | None = None) -> Offer | None:
        """At the end of the table, if it is legal."""
        if (preview := self.preview(idea, self.not_before)) is None:
            return None
        self.offers.append(offer := Offer(self._session.ledger.new_card(), preview, origin=origin))
        return offer

    def join(self, proposals: Iterable[Preview], origin: Origin, *, blind: bool) -> int:
        """Lay a model's proposals after the other cards; returns how many were new and legal."""
        arriving: list[tuple[Idea, Origin | None]] = [
            (proposal.idea, origin) for proposal in proposals if not self._is_outdated(proposal)
        ]
        if blind and arriving and not arriving[0][0].asked_for:
            arriving += [(idea, None) for idea in self._builtin_ideas(DECOYS)]
            self.dice().shuffle(arriving)
        laid = [offer for idea, its in arriving if (offer := self._lay_for_the_judge(idea, its))]
        self.weigh()
        return sum(offer.origin is not None for offer in laid)

    def take_off(self, unwanted: Sequence[Offer]) -> None:
        """In Ask, only at the performer's word: otherwise every card keeps its place."""
        self.offers = [offer for offer in self.offers if offer not in unwanted]

    def make_room(self) -> None:
        """The performer has asked for something else, and the answers must arrive in sight."""
        self.take_off([o for o in self.offers if o.odds is not None or o.idea.asked_for])

    def deal_again(self) -> None:
        """Whatever is missing joins the end of the table."""
        self._checked = None

    def take_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.weigh()

    def weigh(self) -> None:
        pool, given = self.pool(), self.verdict.odds if self.verdict else {}
        total = sum(given.get(offer.id, 0) for offer in pool)
        if total and all(offer.id in given for offer in pool):
            odds = [given[offer.id] / total for offer in pool]
        else:
            self.verdict, odds = None, self._crew.odds([offer.preview for offer in pool])
        for offer, share in zip(pool, odds, strict=True):
            offer.odds = round(share, 3)

    def bar(self) -> int:
        return max(self.not_before, self._session.booking.free_from(()))

    def dice(self) -> Random:
        """Seeded afresh for each throw, so that one throw's luck does not shift the next."""
        self._throws += 1
        return Random(f"{self._session.setup.seed}/{self._session.fold.last_card}/{self._throws}")

    def _recheck(self, offer: Offer, *, changed: bool) -> None:
        old = offer.preview
        if changed or self._session.booking.landing(offer.idea, self.not_before) != old.bar:
            preview = None if self._is_outdated(old) else self.preview(offer.idea, self.not_before)
            offer.withdrawn = preview is None
            offer.preview = preview or old

    def _is_outdated(self, old: Preview) -> bool:
        scene, idea, then = self._session.fold.next, old.idea, old.before
        moved_on = scene.progress.section != then.progress.section
        if idea.structural:
            # It was drawn up for the whole program, so any change to that outdates it.
            return (
                moved_on
                or (scene.lines, scene.track) != (then.lines, then.track)
                or not (scene.desk.director or scene.hushed)
                or (idea.section is not None and scene.desk.hold)
            )
        if idea.cue is not None and (moved_on or idea.cue != self.arc.waiting_cue()):
            return True
        # A pattern or a cue was meant for the line as it was, and must not replace newer work.
        return (
            bool(scene.hushed)
            or (scene.plan != then.plan and not idea.rides)
            or any(
                (move.op == "set_pattern" or idea.cue is not None)
                and scene.lines.get(move.channel) != then.lines.get(move.channel)
                for move in idea.moves
            )
        )

    def _deal_the_arc(self, *, first: bool) -> None:
        on_table = [offer.idea for offer in self.live()]
        step = self.arc.step(on_table, self.bar(), first=first)
        if step and step.section is not None:
            self.lay(step)
        wants_cue = first and not any(idea.cue is not None for idea in on_table)
        if wants_cue and (cue := self.arc.cue(self.bar())) and (offer := self.lay(cue)):
            for repair in offer.preview.repairs:
                self._session.ledger.note("Validator", f"repaired a cue: {repair}")
        if step and step.section is None and not any(step.moves == i.moves for i in on_table):
            self.lay(step)

    def _deal_ideas(self) -> None:
        scene, first_new = self._session.fold.next, len(self.offers)
        # The answers to a request are not to be crowded out of sight.
        if scene.track and not scene.hushed and not any(o.idea.asked_for for o in self.live()):
            left_over, self._left_over = self._left_over, []
            for offer in left_over:
                if not self._is_outdated(offer.preview):
                    self._lay_for_the_judge(replace(offer.idea, asked_for=False), offer.origin)
            wanted = BUILTIN_CARDS - sum(offer.origin is None for offer in self.pool())
            for idea in self._builtin_ideas(max(0, wanted)):
                self._lay_for_the_judge(idea, None)
        self.weigh()
        self.offers[first_new:] = sorted(self.offers[first_new:], key=lambda o: -(o.odds or 0))

    def _deal_the_ride(self) -> None:
        scene = self._session.fold.next
        if scene.track and not scene.hushed and not any(o.idea.rides for o in self.live()):
            bar = self._session.booking.landing(RIDE, self.not_before)
            ride = Preview(RIDE, bar, scene, (), scene)
            self.offers.append(Offer(self._session.ledger.new_card(), ride))

    def _builtin_ideas(self, count: int) -> list[Idea]:
        situation = self._session.situation(self.bar())
        ideas = (found.idea for found in self._crew.ideas(situation, self.dice()))
        return list(islice(filterfalse(self._has, ideas), count))

    def _has(self, idea: Idea) -> bool:
        taken = [move for offer in self.live() for move in offer.idea.moves]
        return any(_reads_alike(move, other) for move in idea.moves for other in taken)

    def _lay_for_the_judge(self, idea: Idea, origin: Origin | None) -> Offer | None:
        """Unless the table has it already. A cue is played whatever the judge thinks."""
        if self._has(idea):
            return None
        if (offer := self.lay(idea, origin)) and idea.cue is None:
            offer.odds = 0.0
        return offer


def _reads_alike(move: Move, other: Move) -> bool:
    """Two variants of one block would be two cards with the same first line."""
    return (replace(move, value=other.value) if move.op == "add" else move).same_as(other)
