"""The performer's direct controls: switches, undo, snapshots, and the track's key and tempo."""

import math

from msgspec.structs import replace

from jamtui.engine import commands as c
from jamtui.engine.decisions import Decisions
from jamtui.engine.session import Session
from jamtui.errors import JamError
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.patch import Patch
from jamtui.music.program import Line
from jamtui.music.roles import ROLE_ON, ROLES
from jamtui.music.theory import parse_key, parse_progression
from jamtui.sets.landing import channels_of
from jamtui.sets.records import SnapshotStored
from jamtui.sound.player import Dropped
from jamtui.text import one_line

FADE_OUT_BARS = 4
TEMPO_LIMITS = (20, 400)


def _toggled(channels: tuple[str, ...], channel: str) -> tuple[str, ...]:
    return (
        tuple(c for c in channels if c != channel) if channel in channels else (*channels, channel)
    )


class Controls:
    def __init__(self, session: Session, decisions: Decisions) -> None:
        self._session, self._decisions = session, decisions
        self._fold, self._booking, self._transport = (
            session.fold,
            session.booking,
            session.transport,
        )
        self._dropped: dict[str, str] = {}

    def toggle(self, command: c.Toggle) -> None:
        {"mute": self._mute, "solo": self._solo, "lock": self._lock}[command.switch](
            command.channel
        )

    def _mute(self, channel: str) -> None:
        desk, line = self._fold.now.desk, self._fold.now.lines.get(channel)
        if channel not in desk.muted:
            self._line(channel)
            if line and line.muted:
                self._at_once(Move("unmute", channel), replace(line, muted=False, fade_in=None))
                return
        move = Move("unmute" if channel in desk.muted else "mute", channel)
        self._book(move, Patch(desk=replace(desk, muted=_toggled(desk.muted, channel))))

    def _solo(self, channel: str) -> None:
        self._line(channel)
        desk = self._fold.now.desk
        if channel in (solo := _toggled(desk.solo, channel)):
            self._spare(channel)
        words = f"solo {'on' if channel in solo else 'off'} for {channel}"
        self._session.set_desk(replace(desk, solo=solo), words)

    def _lock(self, channel: str) -> None:
        desk = self._fold.now.desk
        if channel in (locked := _toggled(desk.locked, channel)):
            self._spare(channel)
        words = f"{'locked' if channel in locked else 'unlocked'} {channel}"
        self._session.set_desk(replace(desk, locked=locked), words)

    def hand_over(self, command: c.HandOver) -> None:
        channel, line = command.channel, self._line(command.channel)
        role = command.role or line.role
        if role is not None and role not in ROLES:
            raise JamError(f"`{one_line(role, 30)}` is no role; choose from {', '.join(ROLES)}")
        if channel not in ROLE_ON:
            raise JamError("the co-pilot plays d1 to d9; move the line to one of those first")
        move = Move("hand_over", channel, role or "", reason=f"hand over {channel}")
        self._at_once(move, replace(line, owner="copilot", role=role))
        if channel in self._fold.now.desk.locked:
            self._lock(channel)

    def hold_phase(self) -> None:
        desk = self._fold.now.desk
        words = "the phase moves on again" if desk.hold else f"holding the {self._fold.next.phase}"
        self._session.set_desk(replace(desk, hold=not desk.hold), words)

    def toggle_director(self) -> None:
        if self._fold.next.track is None:
            self._session.start_own_track()
            return
        desk = self._fold.now.desk
        words = f"the Director is {'off' if desk.director else 'on'}"
        self._session.set_desk(replace(desk, director=not desk.director), words)

    def set_track(self, command: c.SetTrack) -> None:
        track = self._fold.next.track
        if track is None:
            raise JamError(f"nothing is playing yet; start a track, then set its {command.what}")
        value: str | float
        if command.what == "tempo":
            value = self._tempo(command.text)
        elif command.what == "key":
            value = str(parse_key(command.text))
        elif track.key is None:
            raise JamError("a progression needs a key; set the key first")
        else:
            value = " ".join(map(str, parse_progression(command.text)))
        words = f"set the {command.what}"
        self.play(Idea((Move(command.what, value=value, reason=words),), words, "human"))

    def play(self, idea: Idea) -> None:
        self._decisions.play(idea, self._session.ledger.new_card(), self._booking.landing(idea))

    def undo(self) -> None:
        if not self._fold.history.done:
            raise JamError("there is nothing to undo")
        step, earliest = self._fold.history.done[-1], self._transport.earliest
        if self._decisions.is_movable(step.card):
            patch, bar = Patch(), earliest
        else:
            others = [change for change in self._fold.queue if change.card != step.card]
            waits_on = (
                ch.position for ch in others if set(channels_of(ch)) & set(step.patch.lines)
            )
            patch, bar = step.patch, max([earliest, *map(math.ceil, waits_on)])
        when = self._transport.on_bar(bar) if patch != Patch() else self._transport.at_once()
        self._booking.restore("undo", f"undo: {step.words}", patch, when, undoes=step.card)

    def redo(self) -> None:
        if not self._fold.history.undone:
            raise JamError("there is nothing to redo")
        step = self._fold.history.undone[-1]
        bar = self._booking.free_from(None if step.patch.track else step.patch.lines)
        bar = max(bar, step.bar)
        self._booking.restore(
            "redo", f"redo: {step.words}", step.patch, self._transport.on_bar(bar)
        )

    def store(self, slot: int) -> None:
        if self._fold.next.track is None:
            raise JamError("nothing is playing yet, so there is nothing to store")
        self._session.ledger.write(SnapshotStored(slot=slot, scene=self._fold.next))

    def recall(self, slot: int) -> None:
        stored, scene = self._fold.snapshots.get(slot), self._fold.next
        if stored is None or scene.track is None:
            raise JamError(f"snapshot {slot} is empty; store one first")
        bar = scene.track.next_phrase(self._booking.free_from(None))
        channels = filter(self._session.may_write, scene.lines | stored.lines)
        patch = Patch(
            {channel: stored.lines.get(channel) for channel in channels},
            track=stored.track,
            plan=stored.plan,
            progress=replace(stored.progress, since=bar, last_bar=bar, moves=0),
        )
        self._booking.restore(
            "snapshot", f"recall snapshot {slot}", patch, self._transport.on_bar(bar)
        )

    def fade_out(self) -> int:
        """Returns the bar by which it is silent."""
        for channel in self._fold.now.lines | self._fold.next.lines:
            self._booking.make_way(channel)
        bar = self._transport.earliest
        patch = Patch(dict.fromkeys(self._fold.next.lines), fade=FADE_OUT_BARS)
        self._booking.restore("fade", "fade out and end", patch, self._transport.on_bar(bar))
        return bar + FADE_OUT_BARS

    def drop(self, dropped: Dropped) -> None:
        """The player gave up on a channel's newest code: go back to the line before it, if any."""
        channel, fold = dropped.channel, self._fold
        self._session.sender.forget(channel)
        line, words = fold.now.lines.get(channel), f"{channel}: {dropped.why}"
        if self._session.sender.drop_trials(lambda trial: channel in trial.patch.lines):
            words += "; the trial is over"
        elif any(channel in channels_of(change) for change in fold.queue):
            self._booking.make_way(channel)
        elif line:
            steps = (s for s in reversed(fold.history.done) if channel in s.patch.lines)
            before = next((step.patch.lines[channel] for step in steps), None)
            if before and before.code in (line.code, self._dropped.get(channel)):
                before = None
            self._dropped[channel] = line.code
            self._booking.restore(
                "dropped", words, Patch({channel: before}), self._transport.at_once()
            )
            return
        self._session.ledger.note("Tidal", words, "error")

    def _spare(self, channel: str) -> None:
        """Keep a line that the performer holds on to from being taken away by a queued card."""
        scenes = [scene for _, scene in self._fold.timeline()]
        line = scenes[0].lines.get(channel)
        later = [scene.lines.get(channel) for scene in scenes]
        if later[-1] and later[-1].owner == "performer":
            return
        if line and any(not new or new.muted or new.origin != line.origin for new in later):
            self._booking.make_way(channel)

    def _tempo(self, text: str) -> float:
        if self._session.follows:
            raise JamError("jamtui follows the tempo here; set it where it comes from")
        slowest, fastest = TEMPO_LIMITS
        try:
            if slowest <= (bpm := float(text)) <= fastest:
                return bpm
        except ValueError:
            pass
        raise JamError(f"`{one_line(text, 20)}` is no tempo; give BPM from {slowest} to {fastest}")

    def _line(self, channel: str) -> Line:
        line = self._fold.now.lines.get(channel) or self._fold.next.lines.get(channel)
        if line is None:
            raise JamError(f"there is no line on {channel}")
        return line

    def _at_once(self, move: Move, line: Line) -> None:
        self._booking.make_way(move.channel)
        self._book(move, Patch({move.channel: line}))

    def _book(self, move: Move, patch: Patch) -> None:
        step = (
            replace(move, reason=move.reason or f"{move.op} {move.channel}"),
            patch,
            self._transport.at_once(),
        )
        ledger = self._session.ledger
        ledger.write(*self._booking.moves([step], ledger.new_card(), "human", "accepted"))
