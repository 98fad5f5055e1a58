"""Tells the clients what the engine's state looks like, whenever that changes."""

import time
from functools import lru_cache
from typing import TYPE_CHECKING

from jamtui.engine.events import LineFacts, Pulse, Queued, View
from jamtui.engine.views import card_of
from jamtui.music.clashes import clashes
from jamtui.music.complexity import complexity, target
from jamtui.music.hearing import can_hear, hear_whole
from jamtui.sets.landing import channels_of

if TYPE_CHECKING:
    from jamtui.engine.engine import Engine

PULSE_SECONDS = 0.25


class Watcher:
    def __init__(self, engine: "Engine") -> None:
        self._engine, self._session = engine, engine.session
        self._view: View | None = None
        self._seen: object = None
        self._pulse = Pulse(position=0, time=0, bars_per_second=0)

    def publish(self) -> None:
        session = self._session
        self._beat()
        signs = (
            self._engine.revision,
            session.ledger.revision,
            session.transport.earliest,
            session.player.label,
            session.dirt.label,
            self._engine.agents.models.thinking,
        )
        if signs != self._seen:
            self._seen = signs
            if (view := self.view()) != self._view:
                self._view = view
                session.ledger.tell(view)

    def view(self) -> View:
        engine, session, fold = self._engine, self._session, self._session.fold
        countdown, models = engine.autopilot.countdown(), engine.agents.models
        playing = fold.now.track or fold.next.track
        return View(
            now=fold.now,
            next=fold.next,
            queue=self._queue(),
            cards=tuple(map(card_of, engine.table.offers)),
            facts=self._facts(),
            complexity=complexity(fold.now),
            target=target(fold.now),
            bpm=playing.bpm if playing else 0.0,
            mode=engine.autopilot.mode,
            countdown=countdown and (countdown[0].id, max(0.0, countdown[1])),
            snoozed_until=engine.autopilot.snoozed_until,
            trying=session.sender.trying,
            blind=engine.decisions.blind,
            follows=session.follows,
            channels=session.channels,
            player=session.player.label,
            dirt=session.dirt.label,
            model=models.choice,
            thinking=models.thinking,
            spent=models.spent(),
            warnings=tuple(filter(None, [session.ledger.journal.trouble])),
            snapshots=tuple(sorted(fold.snapshots)),
            undo=fold.history.done[-1].words if fold.history.done else None,
            redo=fold.history.undone[-1].words if fold.history.undone else None,
            awaiting_consent=engine.unvouched,
            journal=str(session.ledger.journal.path),
        )

    def _beat(self) -> None:
        transport, now = self._session.transport, time.time()
        speed = transport.reading.cps if transport.running and transport.reading else 0.0
        stale = speed and abs(now - self._pulse.time) > PULSE_SECONDS
        if stale or (speed, transport.offset) != (
            self._pulse.bars_per_second,
            self._pulse.cycle_offset,
        ):
            self._pulse = Pulse(
                position=transport.position,
                time=now,
                bars_per_second=speed,
                cycle_offset=transport.offset,
            )
            self._session.ledger.tell(self._pulse)

    def _queue(self) -> tuple[Queued, ...]:
        queue, decisions = self._session.fold.queue, self._engine.decisions
        firsts = {change.card: change.bar for change in reversed(queue)}
        return tuple(
            Queued(
                card=card,
                bar=firsts[card],
                words=decisions.words_of(card),
                channels=tuple(
                    dict.fromkeys(
                        c for change in queue if change.card == card for c in channels_of(change)
                    )
                ),
                movable=decisions.is_movable(card),
            )
            for card in dict.fromkeys(change.card for change in queue)
        )

    def _facts(self) -> dict[str, LineFacts]:
        session, scene = self._session, self._session.fold.now
        shares = clashes(scene.track, scene.heard()) if scene.track else {}
        facts = {}
        for channel, line in (session.fold.next.lines | scene.lines).items():
            sounds = _sounds_in(line.code)
            missing = [sound for sound in sounds or () if not session.dirt.can_play(sound)]
            facts[channel] = LineFacts(
                lacks=(*session.player.lacks(line.code), *missing),
                onsets=self._engine.own_code.onsets.get(line.code) if sounds is None else None,
                clashes=shares.get(channel, 0),
            )
        return facts


@lru_cache(maxsize=64)
def _sounds_in(code: str) -> tuple[str, ...] | None:
    """None for a line that cannot be queried."""
    if not can_hear(code):
        return None
    return tuple(dict.fromkeys(sound.name for sound in hear_whole(code) if sound.name))
