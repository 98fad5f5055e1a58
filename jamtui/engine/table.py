"""The cards on the table: dealing them, keeping them true, and taking them off."""

from dataclasses import dataclass
from random import Random

from jamtui.agents.builtin import arranger
from jamtui.agents.crew import Crew
from jamtui.engine.session import Session, kept_lines
from jamtui.music import arc
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.program import Scene
from jamtui.music.validator import Preview

BUILTIN_CARDS = 3
RIDE = Idea((), "let it ride")


@dataclass
class Offer:
    id: int
    preview: Preview
    odds: float | None = None
    """None for what the judge does not weigh: a step of the arc, a cue, letting it ride."""
    withdrawn: bool = False

    @property
    def idea(self) -> Idea:
        return self.preview.idea

    @property
    def asks(self) -> bool:
        """Whether it touches the performer's own work, so that Auto must leave it to them."""
        before, after = self.preview.before, self.preview.after
        own = [channel for channel, line in before.lines.items() if line.owner == "performer"]
        if before.hushed or any(
            before.lines[channel] != after.lines.get(channel) for channel in own
        ):
            return True
        if before.track is None or after.track is None or not kept_lines(before):
            return False
        return (before.track.key, before.track.bpm) != (after.track.key, after.track.bpm)


class Table:
    def __init__(self, session: Session, crew: Crew) -> None:
        self._session, self._crew = session, crew
        self.offers: list[Offer] = []
        self.not_before = 0
        """No card is shown as landing before this bar: in Auto, the bar that is due."""
        self._checked: tuple[Scene, int, int] | None = None
        self._arc_put_off_until = 0
        self._surprise_declined_in: int | None = None
        self._rounds = 0

    def live(self) -> list[Offer]:
        return [offer for offer in self.offers if not offer.withdrawn]

    def find(self, card: int) -> Offer | None:
        return next((offer for offer in self.live() if offer.id == card), None)

    def clear(self) -> None:
        """Start a new round."""
        self.offers, self._checked = [], None

    def reject(self, offer: Offer) -> None:
        self.offers.remove(offer)
        self._checked = None
        track = self._session.fold.next.track
        if offer.idea.surprise and track:
            self._surprise_declined_in = track.bar
        elif offer.idea.structural and track and not self._is_entry(offer.idea):
            self._arc_put_off_until = offer.preview.bar + track.phrase

    def refresh(self) -> bool:
        """Check the cards against the program as it now is, and deal what is missing."""
        session = self._session
        state = (session.fold.next, session.transport.earliest, self.not_before)
        if state == self._checked:
            return False
        changed = self._checked is None or state[0] != self._checked[0]
        self._checked = state
        for offer in self.live():
            self._recheck(offer, changed=changed)
        if not self.live():
            self.offers = []
        self._deal_arc_card(first=changed)
        if changed:
            self._deal_ideas()
        return True

    def preview(self, idea: Idea, not_before: int = 0) -> Preview | None:
        bar = self._session.booking.landing(idea, not_before)
        return self._session.situation(bar, idea.plan).legal(idea)

    def next_change(self) -> Idea:
        """The change to the next section, or to the next track, whether or not it is due."""
        session, rng = self._session, self._dice()
        situation = session.situation(self._bar())
        if situation.scene.plan and (
            idea := arranger.change(situation, rng, surprising=self._surprising())
        ):
            return idea
        plan = self._crew.next_plan(session.wishes(), rng)
        return arranger.opening(session.situation(self._bar(), plan), plan, rng)

    def lay(self, preview: Preview) -> Offer:
        offer = Offer(self._session.ledger.new_card(), preview)
        self.offers.append(offer)
        return offer

    def _bar(self) -> int:
        return max(self.not_before, self._session.booking.free_from(()))

    def _dice(self) -> Random:
        """Seeded afresh for each throw, so that one throw's luck does not shift the next."""
        self._rounds += 1
        return Random(f"{self._session.setup.seed}/{self._session.fold.last_card}/{self._rounds}")

    def _surprising(self) -> bool:
        scene = self._session.fold.next
        if scene.track is None or scene.track.bar == self._surprise_declined_in:
            return False
        # These would have to ask, and Auto cannot wait for an answer at the drop.
        return not (scene.track.surprise in ("key_lift", "tempo_lift") and kept_lines(scene))

    @staticmethod
    def _is_entry(idea: Idea) -> bool:
        """Turning down an entry or an opening asks for another one, not for a pause."""
        return idea.plan is not None or (
            idea.section is None and [m.op for m in idea.moves] == ["add"]
        )

    def _recheck(self, offer: Offer, *, changed: bool) -> None:
        scene, old = self._session.fold.next, offer.preview
        if not changed and self._session.booking.landing(offer.idea, self.not_before) == old.bar:
            return
        if offer.idea.structural:
            # It was drawn up for the whole program, so any change to that outdates it.
            outdated = (scene.lines, scene.track, scene.progress.section) != (
                old.before.lines,
                old.before.track,
                old.before.progress.section,
            ) or not (scene.desk.director or scene.hushed)
            outdated |= offer.idea.section is not None and scene.desk.hold
        else:
            # A pattern was written for the line as it was, and must not replace newer work.
            outdated = bool(scene.hushed) or any(
                move.op == "set_pattern"
                and scene.lines.get(move.channel) != old.before.lines.get(move.channel)
                for move in offer.idea.moves
            )
        preview = None if outdated else self.preview(offer.idea, self.not_before)
        offer.withdrawn = preview is None
        offer.preview = preview or old

    def _deal_arc_card(self, *, first: bool) -> None:
        scene = self._session.fold.next
        on_table = [offer.idea for offer in self.live() if offer.idea.structural]
        if any(idea.section is not None for idea in on_table) or (scene.hushed and on_table):
            return
        bar, idea = self._bar(), None
        if scene.hushed:
            back = [
                Move("unmute", channel, reason="back after the hush") for channel in scene.hushed
            ]
            idea = Idea(tuple(back), "bring the program back", "human", structural=True)
        elif not scene.desk.director or bar < self._arc_put_off_until:
            return
        elif scene.plan is None or arc.is_overdue(scene, bar):
            idea = self.next_change()
        elif not on_table and (first or self._arc_put_off_until):
            situation = self._session.situation(bar)
            idea = arranger.step(situation, self._dice(), surprising=self._surprising())
            if idea is None and arc.is_complete(scene):
                idea = self.next_change()
        self._arc_put_off_until = 0
        if idea and (preview := self.preview(idea, self.not_before)):
            self.lay(preview)

    def _deal_ideas(self) -> None:
        scene = self._session.fold.next
        if scene.track is None or scene.hushed:
            return
        pool = [offer for offer in self.live() if offer.odds is not None]
        wanted = BUILTIN_CARDS - sum(offer.idea.source == "builtin" for offer in pool)
        taken = [move for offer in self.live() for move in offer.idea.moves]
        dealt = []
        for found in self._crew.ideas(self._session.situation(self._bar()), self._dice(), wanted):
            is_new = not any(move.same_as(other) for move in found.idea.moves for other in taken)
            if is_new and (preview := self.preview(found.idea, self.not_before)):
                dealt.append(self.lay(preview))
        pool += dealt
        for offer, odds in zip(pool, self._crew.odds([o.preview for o in pool]), strict=True):
            offer.odds = round(odds, 3)
        if dealt:
            self.offers[-len(dealt) :] = sorted(dealt, key=lambda offer: -(offer.odds or 0))
        if not any(offer.idea.rides for offer in self.live()):
            self.lay(
                Preview(
                    RIDE, self._session.booking.landing(RIDE, self.not_before), scene, (), scene
                )
            )
