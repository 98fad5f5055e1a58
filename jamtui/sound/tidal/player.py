"""The player for real Tidal. Callers only leave work here; the driver's thread does it."""

import math
from collections.abc import Callable, Sequence

from jamtui.sound.player import FIRST_CYCLE, Answer, Dropped, Reading, Reporter, is_tempo
from jamtui.sound.tidal import haskell
from jamtui.sound.tidal.boot import Boot
from jamtui.sound.tidal.driver import Driver
from jamtui.sound.tidal.program import Request
from jamtui.sound.tidal.state import State
from jamtui.sound.tidal.transport import Connector
from jamtui.sound.timeline import DEFAULT_CPS


class TidalPlayer:
    def __init__(
        self,
        connect: Connector,
        boot: Boot,
        report: Reporter,
        give_up: Callable[[str], None] | None = None,
    ) -> None:
        """With `give_up`, a first boot that fails is told to it and is not tried again."""
        self._report = report
        self._state = State(report, joining=boot.joining)
        self._lock, self._program = self._state.lock, self._state.program
        self._driver = Driver(self._state, connect, boot, report, give_up)

    @property
    def label(self) -> str:
        return self._driver.label

    @property
    def follows(self) -> bool:
        return self._driver.follows

    def lacks(self, expression: str) -> list[str]:
        return []

    def reading(self) -> Reading | None:
        return self._state.reading()

    def cue_up(self, cps: float) -> int:
        with self._lock:
            reading = self.reading()
            if self.follows:
                cycle = math.floor(reading.horizon) + 1 if reading else 0
                if reading and not math.isclose(cps, reading.cps, rel_tol=1e-3):
                    self.set_tempo([(cycle, cps)])
                return cycle
            # Far enough on that the clock cannot get there before it is moved.
            cycle = math.ceil(reading.horizon + reading.cps) if reading else FIRST_CYCLE
            self.set_tempo([])
            self._state.clock.cue_up(cycle, cps if is_tempo(cps) else DEFAULT_CPS)
            return cycle

    def play(self, channel: str, expression: str | None) -> None:
        if why := haskell.refusal(expression or ""):
            self._report(Dropped(channel, why))
            return
        with self._lock:
            self._program.play(channel, expression)
            self._lock.notify()

    def set_tempo(self, changes: Sequence[tuple[int, float]]) -> None:
        self._state.set_tempos(sorted({at: cps for at, cps in changes if is_tempo(cps)}.items()))

    def check(self, ticket: int, expression: str) -> None:
        self._request(Request("check", ticket, expression))

    def evaluate(self, ticket: int, statement: str) -> None:
        self._request(Request("evaluate", ticket, statement))

    def hush(self) -> None:
        with self._lock:
            self._state.clock.tempos = []
            self._program.hush()
            self._driver.signal_hush()
            self._lock.notify()

    def panic(self) -> None:
        with self._lock:
            self.hush()
            self._program.jobs.insert(1, haskell.PANIC)

    def close(self) -> None:
        self._driver.close()

    def _request(self, request: Request) -> None:
        if why := haskell.refusal(request.source):
            self._report(Answer(request.ticket, why))
            return
        with self._lock:
            self._program.jobs.append(request)
            self._lock.notify()
