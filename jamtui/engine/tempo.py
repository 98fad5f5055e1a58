"""Adopts a tempo that was set from outside: by `setcps`, by Link, by the pane's owner."""

from msgspec.structs import replace

from jamtui.engine.session import Session
from jamtui.music.patch import Patch
from jamtui.sets import records as r

SETTLES_IN_BARS = 1.0
_SAME_BPM = 0.05


class TempoFollower:
    def __init__(self, session: Session) -> None:
        self._session, self._fold = session, session.fold
        self.set_at = 0.0
        """Where jamtui itself last set it."""

    def landed(self, change: r.AnyChange) -> None:
        if isinstance(change, r.TrackStarted) or (
            isinstance(change, r.Moved | r.Restored) and change.patch.track
        ):
            self.set_at = change.position

    def follow(self) -> None:
        session, track = self._session, self._fold.now.track
        transport = session.transport
        if track is None or not transport.running or abs(session.heard_bpm - track.bpm) < _SAME_BPM:
            return
        coming = any(
            at < transport.horizon + SETTLES_IN_BARS
            and scene.track
            and scene.track.cps != track.cps
            for at, scene in self._fold.timeline()
        )
        if not coming and self._fold.position > self.set_at + SETTLES_IN_BARS:
            words = f"the tempo was changed from outside to {session.heard_bpm:g} bpm"
            patch = Patch(track=replace(track, bpm=session.heard_bpm))
            session.booking.restore("tempo", words, patch, transport.at_once())
