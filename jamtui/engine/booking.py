"""Finds the bar that a change can land on, and writes it into the queue."""

import math
from collections.abc import Collection, Iterator
from itertools import count
from typing import Literal

from msgspec.structs import asdict

from jamtui.engine.ledger import Ledger
from jamtui.engine.transport import Transport, When
from jamtui.music.idea import Idea
from jamtui.music.moves import Move, Source
from jamtui.music.patch import Patch, patched
from jamtui.music.plan import Plan
from jamtui.music.program import Scene, Track
from jamtui.music.rewrite import statement
from jamtui.music.roles import ROLE_ON, ROLES
from jamtui.music.validator import Preview
from jamtui.sets import records as r
from jamtui.sets.landing import channels_of

_WAITS_FOR_A_PHRASE = frozenset({"add", "remove", "mute", "unmute", "key", "progression"})
_TOUCHES_THE_TRACK = frozenset({"tempo", "key", "progression"})

Why = Literal["undo", "redo", "snapshot", "dropped", "desk", "fade", "tempo"]


def lead_in(idea: Idea) -> int:
    """How many bars before its landing an idea starts."""
    return -min([0, *(move.after for move in idea.moves)])


def waits_for_a_phrase(idea: Idea) -> bool:
    return idea.structural or any(move.op in _WAITS_FOR_A_PHRASE for move in idea.moves)


class Booking:
    def __init__(self, ledger: Ledger, transport: Transport) -> None:
        self._ledger, self._fold, self._transport = ledger, ledger.fold, transport

    def free_from(self, channels: Collection[str] | None) -> int:
        """The first bar after all that a change to these channels, or to everything, builds on."""
        bars = (
            math.ceil(change.position)
            for change in self._fold.queue
            if channels is None or _is_barrier(change) or set(channels_of(change)) & set(channels)
        )
        return max([self._transport.earliest, *bars])

    def soonest(self, idea: Idea) -> int:
        whole = idea.section is not None or any(m.op in _TOUCHES_THE_TRACK for m in idea.moves)
        bar = self.free_from(None if whole else idea.channels) + lead_in(idea)
        scene = self._fold.next
        if idea.section is not None and scene.plan:
            # A section is heard before it is left, and so is the rise that ends a rebuild.
            heard = scene.progress.last_bar if scene.phase == "rebuild" else scene.progress.since
            bar = max(bar, heard + 1)
        return bar

    def landing(self, idea: Idea, not_before: int = 0) -> int:
        bar, scene = max(not_before, self.soonest(idea)), self._fold.next
        if scene.track and scene.plan and scene.plan.parts and _starts_the_tune(idea):
            return bar + (scene.track.bar - bar) % scene.track.harmony_bars
        if scene.track and scene.heard() and waits_for_a_phrase(idea):
            return scene.track.next_phrase(bar)
        return bar

    def records(self, preview: Preview, card: int, decision: r.Decision) -> list[r.AnyRecord]:
        """What accepting a card writes."""
        idea, when = preview.idea, self._transport.on_bar(preview.bar)
        early = [step for step in preview.steps if step.move.after < 0]
        records: list[r.AnyRecord] = [
            r.CardPlayed(
                card=card,
                words=idea.words,
                source=idea.source,
                decision=decision,
                cue=idea.cue,
                surprise=idea.surprise,
                **(self._transport.on_bar(preview.bar - lead_in(idea)) if early else when),
            )
        ]
        if idea.plan and preview.after.track:
            records.append(self.track(preview.after.track, idea.plan, card, when))
        if idea.section is not None:
            phase, section = preview.after.phase, idea.section
            records.append(
                r.PhaseStarted(card=card, phase=phase, reason=idea.words, section=section, **when)
            )
        steps = [
            (m, patch, self._transport.on_bar(preview.bar + m.after)) for m, patch in preview.steps
        ]
        return records + list(self.moves(steps, card, idea.source, decision))

    def moves(
        self, steps: list[tuple[Move, Patch, When]], card: int, source: Source, decision: r.Decision
    ) -> Iterator[r.Moved]:
        scene, ids = self._fold.next, count(self._fold.last_move + 1)
        for move, patch, when in steps:
            after = patched(scene, patch, when["bar"])
            yield r.Moved(
                card=card,
                id=next(ids),
                op=move.op,
                role=role_on(move.channel, scene, after),
                channel=move.channel,
                name=move.name,
                value=move.value,
                source=source,
                decision=decision,
                reason=move.reason,
                code=_changed_code(patch, scene, after),
                patch=patch,
                **when,
            )
            scene = after

    def track(self, track: Track, plan: Plan | None, card: int, when: When) -> r.TrackStarted:
        return r.TrackStarted(card=card, cycle=when["cycle"], plan=plan, **asdict(track))

    def restore(
        self, why: Why, words: str, patch: Patch, when: When, undoes: int | None = None
    ) -> int:
        scene, card = self._fold.next, self._ledger.new_card()
        code = _changed_code(patch, scene, patched(scene, patch, when["bar"]))
        self._ledger.write(
            r.Restored(
                card=card, why=why, words=words, code=code, patch=patch, undoes=undoes, **when
            )
        )
        return card

    def make_way(self, channel: str) -> None:
        """Nothing in the queue may overwrite what the performer is about to put on a channel."""
        cards = {change.card: None for change in self._fold.queue if channel in channels_of(change)}
        self._ledger.write(
            *(r.Cancelled(card=c, why="overwritten", channel=channel) for c in cards)
        )


def role_on(channel: str, *scenes: Scene) -> str | None:
    for scene in reversed(scenes):
        if line := scene.lines.get(channel):
            return line.role
    return ROLE_ON[channel].name if channel in ROLE_ON else None


def _starts_the_tune(idea: Idea) -> bool:
    """A song's tune has to come in at the top of the song, and not at its bridge."""
    lead = ROLES["lead"].channel
    return not idea.plan and any(
        m.channel == lead and m.op in ("add", "unmute") for m in idea.moves
    )


def _is_barrier(change: r.AnyChange) -> bool:
    if isinstance(change, r.Moved | r.Restored):
        return bool(change.patch.track or change.patch.progress)
    return isinstance(change, r.TrackStarted | r.PhaseStarted)


def _changed_code(patch: Patch, before: Scene, after: Scene) -> r.Code:
    switched = (c for c in after.lines if before.is_heard(c) != after.is_heard(c))
    return {
        channel: statement(channel, after.lines[channel].code) if after.is_heard(channel) else None
        for channel in (*patch.lines, *switched)
    }
