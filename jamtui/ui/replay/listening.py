"""Replay's clock and its sound: holding a step, or playing the set in time."""

import time
from functools import partial
from typing import TYPE_CHECKING

from jamtui.config.settings import Settings
from jamtui.engine.events import Pulse
from jamtui.engine.playback import Score, only_with, score_of, steps_ahead, unvouched
from jamtui.engine.playback_host import Playback, Status
from jamtui.ui.pages import code_page

if TYPE_CHECKING:
    from jamtui.ui.replay.app import ReplayApp

_CONSENT = (
    "This set holds Haskell that goes beyond the pure functions that jamtui knows. In GHCi it can "
    "do anything that you can. Run it?"
)


class Listening:
    def __init__(self, app: "ReplayApp", settings: Settings, *, trust: bool) -> None:
        self._app = app
        self._settings = settings
        # The built-in scheduler runs no Haskell.
        self._trusts = trust or settings.tidal.player == "builtin"
        self._consented: set[str] = set()
        self._playback: Playback | None = None
        self._take = 0
        self._pulse = Pulse(position=0, time=0, bars_per_second=0)
        self.has_sound = self.is_playing = False
        self.status = Status()
        self.left_out: list[str] = []

    @property
    def position(self) -> float:
        return self._pulse.position_at(time.time())

    def restart(self) -> None:
        """From the step's own bar. With sound, the clock waits until that bar is heard."""
        step = self._app.cursor.step
        speed = step.cps if self.is_playing and not self.has_sound else 0
        self._pulse = Pulse(position=step.position, time=time.time(), bars_per_second=speed)
        self._take += 1
        self._send()

    def carry_on(self) -> None:
        """Another scene, on the same clock."""
        if self.is_playing and not self.has_sound:
            speed = self._app.cursor.step.cps
            self._pulse = Pulse(position=self.position, time=time.time(), bars_per_second=speed)
        self._send()

    def toggle_playing(self) -> None:
        if self._app.drill.is_on:
            self._app.say("a drill waits for you; finish it to play the set in time")
            return
        self.is_playing = not self.is_playing
        self._app.go(self._app.cursor.index)

    def toggle_sound(self) -> None:
        self.has_sound = not self.has_sound
        if self._playback is None:
            self._playback = Playback(self._settings, partial(self._app.call_later, self._heard))
        self.restart()
        self._app.show()

    def hush(self) -> None:
        if self.has_sound:
            self.toggle_sound()

    async def ask_consent(self) -> None:
        from jamtui.ui.dialogs import Confirm

        def allow(shown: list[str], _yes: bool) -> None:
            self._consented.update(shown)
            self._send()
            self._app.show()

        if not self.left_out:
            self._app.say("no code is being left out")
            return
        question = Confirm("run this code?", code_page(_CONSENT, self.left_out), unasked=True)
        await self._app.open(question, partial(allow, self.left_out))

    def close(self) -> None:
        if self._playback:
            self._playback.close()

    def _send(self) -> None:
        app, score = self._app, Score(take=self._take)
        if self.has_sound:
            later = steps_ahead(app.recording, app.cursor.step) if self.is_playing else ()
            score = score_of([app.cursor.step, *later], self._take, before=app.is_before)
        if not self._trusts:
            self.left_out = [code for code in unvouched(score) if code not in self._consented]
            score = only_with(score, self._consented)
        if self._playback:
            self._playback.play(score)

    def _heard(self, status: Status) -> None:
        before, self.status = self.status, status
        if status.trouble:
            self._app.say(status.trouble, "warning")
        if status.ended:
            self.close()
            self._playback, self.has_sound = None, False
            self.restart()
        elif status.pulse and status.take == self._take and self.has_sound:
            self._pulse = status.pulse
        if (status.player, status.dirt) != (before.player, before.dirt) or status.ended:
            self._app.show()
