"""What becomes of a card: accepted, edited, rejected or tried; retimed or cancelled later."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from jamtui.agents.situation import Situation
from jamtui.engine.booking import lead_in, role_on, waits_for_a_phrase
from jamtui.engine.offer import Offer
from jamtui.engine.sender import Trial
from jamtui.engine.session import Session
from jamtui.engine.table import Table
from jamtui.errors import JamError
from jamtui.music.idea import Idea
from jamtui.music.moves import Move, Source
from jamtui.music.patch import Patch
from jamtui.music.program import Scene
from jamtui.music.validator import Preview, Step
from jamtui.sets import records as r
from jamtui.sets.landing import channels_of

TRIAL_BARS = 4
MOST_QUEUED = 16
"""Cards. A key that is held down must not book the rest of the evening."""


class Decisions:
    def __init__(self, session: Session, table: Table) -> None:
        self._session, self._table = session, table
        self._ledger, self._fold = session.ledger, session.fold
        self.blind = session.settings.screen.blind
        self._queued: dict[int, tuple[Idea, int, r.Decision, dict[str, str]]] = {}

    def offer(self, card: int) -> Offer:
        offer = self._table.find(card)
        if offer is None:
            raise JamError("that card is no longer on offer, so nothing was played")
        return offer

    def accept(
        self, offer: Offer, decision: r.Decision, edits: dict[str, str] | None = None
    ) -> None:
        idea = offer.idea
        if len({change.card for change in self._fold.queue}) >= MOST_QUEUED:
            self._table.clear()
            raise JamError(f"{MOST_QUEUED} cards are waiting, which is the limit; let some land")
        if not self._session.transport.running and offer.preview.after.track:
            self._session.start(offer.preview.after.track.cps)
        bar = self._session.booking.landing(idea, offer.preview.bar if decision == "auto" else 0)
        self.play(idea, offer.id, bar, decision, edits or {}, self._offered(offer, decision))
        self._table.clear(offer)

    def play(
        self,
        idea: Idea,
        card: int,
        bar: int,
        decision: r.Decision = "accepted",
        edits: dict[str, str] | None = None,
        *preceding: r.AnyRecord,
    ) -> None:
        preview = self._session.situation(bar, idea.plan).check(idea)
        for channel, code in (edits or {}).items():
            preview = _edited(preview, channel, code)
        self._ledger.write(*preceding, *self._session.booking.records(preview, card, decision))
        waiting = {change.card for change in self._fold.queue}
        self._queued = {c: booked for c, booked in self._queued.items() if c in waiting}
        self._queued[card] = (idea, bar, decision, edits or {})

    def reject(self, offer: Offer) -> None:
        preview, why = offer.preview, f"turned down: {offer.idea.words}"
        refusals = [(move, why) for move in offer.idea.moves]
        self._write_rejected(
            refusals, offer.id, preview.bar, preview.before, offer.idea.source, "human"
        )
        self._table.reject(offer)
        if self._session.sender.trying == offer.id:
            self._session.sender.end_trials(self._session.transport.earliest)

    def refuse(self, refusals: Sequence[tuple[Move, str]], situation: Situation) -> None:
        """A model's proposals that never reached the table, each with the validator's reason."""
        if refusals:
            card = self._ledger.new_card()
            self._write_rejected(
                refusals, card, situation.bar, situation.scene, "model", "validator"
            )

    def try_out(self, offer: Offer) -> None:
        """Hear a card's lines for a few bars; asked again, stop."""
        sender, after = self._session.sender, offer.preview.after
        again = sender.trying == offer.id
        sender.end_trials(self._session.transport.earliest)
        if again:
            return
        channels = [c for step in offer.preview.steps for c in step.patch.lines]
        if offer.idea.plan or not channels or not self._session.transport.running:
            raise JamError("only a change to the lines of a playing track can be tried")
        if (
            self._session.settings.dirt.cue_orbit is not None
            and self._session.dirt.label == "embedded"
        ):
            raise JamError("the room would hear it: a cue orbit needs SuperDirt's own outputs")
        lines = {c: (line := after.lines.get(c)) and replace(line, fade_in=None) for c in channels}
        start = self._session.booking.free_from(channels)
        sender.trials += (Trial(offer.id, start, start + TRIAL_BARS, Patch(lines)),)
        self._ledger.note("You", f"trying from bar {start}: {offer.idea.words}")

    def cancel(self, card: int) -> None:
        """Later cards that were built on it go too."""
        cards = [card, *self._built_on(self._movable(card))]
        words = {c: self.words_of(c) for c in cards}
        self._ledger.write(*(r.Cancelled(card=c, why="cancelled", words=words[c]) for c in cards))

    def retime(self, card: int, steps: int) -> None:
        if self._built_on(self._movable(card)):
            raise JamError("a later move builds on that one; cancel the later one first")
        if card not in self._queued:
            raise JamError("only a card can be retimed; cancel this, and do it again")
        idea, old, decision, edits = self._queued[card]
        queued = (change for change in self._fold.queue if change.card == card)
        spared = {m.channel for m in queued if isinstance(m, r.Moved) and m.channel and not m.code}
        idea = replace(idea, moves=tuple(m for m in idea.moves if m.channel not in spared))
        edits = {channel: code for channel, code in edits.items() if channel not in spared}
        self._ledger.write(r.Cancelled(card=card, why="retimed", words=idea.words))
        track, soonest = self._fold.next.track, self._session.booking.soonest(idea)
        bar = old + steps
        if track and waits_for_a_phrase(idea):
            phrase = track.next_phrase(old + 1 if steps > 0 else old - track.phrase)
            bar = phrase if phrase >= soonest else bar
        self.play(idea, card, max(bar, soonest), decision, edits)

    def cancel_unasked_retuning(self) -> None:
        """Under a line of the performer's, key and tempo change only by a card that asked."""
        track = self._fold.now.track
        for change in list(self._fold.queue):
            new = change.patch.track if isinstance(change, r.Moved) else None
            new = change.track() if isinstance(change, r.TrackStarted) else new
            by_itself = change.card in self._queued and self._queued[change.card][2] == "auto"
            retunes = track and new and (new.key, new.bpm) != (track.key, track.bpm)
            if retunes and by_itself and self.is_movable(change.card):
                self.cancel(change.card)

    def words_of(self, card: int) -> str:
        for change in self._fold.queue:
            if change.card == card and isinstance(change, r.CardPlayed | r.Restored):
                return change.words
            if change.card == card and isinstance(change, r.Moved):
                return change.reason
        return ""

    def is_movable(self, card: int) -> bool:
        """No part of it has been computed yet."""
        changes = [change for change in self._fold.queue if change.card == card]
        if not changes or (
            isinstance(changes[0], r.Restored) and changes[0].why in ("undo", "redo")
        ):
            return False
        start = changes[0].position
        if booked := self._queued.get(card):
            start = booked[1] - lead_in(booked[0])
        return start > self._session.transport.horizon

    def _offered(self, chosen: Offer, decision: r.Decision) -> r.Offered:
        table = self._table
        origin, verdict = chosen.origin or table.latest_origin(), table.verdict
        return r.Offered(
            candidates=tuple(
                r.Candidate(
                    o.id, o.idea.source, o.idea.words, o.idea.moves, o.odds or 0, o.odds is not None
                )
                for o in table.live()
            ),
            chosen=chosen.id,
            decision=decision,
            judge=verdict.judge if verdict else "builtin",
            blind=self.blind,
            heard=origin.heard if origin else "",
            exchanges=(origin.exchanges if origin else ()) + (verdict.exchanges if verdict else ()),
        )

    def _write_rejected(
        self,
        refusals: Sequence[tuple[Move, str]],
        card: int,
        bar: int,
        scene: Scene,
        source: Source,
        by: Literal["human", "validator"],
    ) -> None:
        self._ledger.write(
            *(
                r.Rejected(
                    id=number,
                    card=card,
                    bar=bar + move.after,
                    op=move.op,
                    role=role_on(move.channel, scene),
                    channel=move.channel,
                    name=move.name,
                    value=move.value,
                    source=source,
                    reason=move.reason,
                    by=by,
                    why=why,
                )
                for number, (move, why) in enumerate(refusals, self._fold.last_move + 1)
            )
        )

    def _movable(self, card: int) -> int:
        if not self.is_movable(card):
            raise JamError("it is too late to move that; undo takes it back")
        return card

    def _built_on(self, card: int) -> list[int]:
        channels: set[str] = set()
        later: dict[int, None] = {}
        whole = seen = False
        for change in self._fold.queue:
            touched = set(channels_of(change))
            builds = seen and (whole or touched & channels or change.card in later)
            if change.card == card or builds:
                seen, channels = True, channels | touched
                whole |= isinstance(change, r.TrackStarted | r.PhaseStarted) or (
                    isinstance(change, r.Moved | r.Restored) and change.patch.track is not None
                )
                later[change.card] = None
        return [other for other in later if other != card]


def _edited(preview: Preview, channel: str, code: str) -> Preview:
    """The card with the performer's code as its last word on a channel, whose owner stays."""
    steps = list(preview.steps)
    for index in reversed(range(len(steps))):
        move, patch = steps[index]
        if channel in patch.lines:
            line = patch.lines[channel] or preview.before.lines[channel]
            lines = patch.lines | {channel: replace(line, code=code, muted=False)}
            if patch.lines[channel] is None or line.muted:
                move = replace(move, op="write", name="", value=code)
            steps[index] = Step(move, replace(patch, lines=lines, fade=0))
            return preview._replace(steps=tuple(steps))
    raise JamError(f"this card does not change {channel}; write on that line instead")
