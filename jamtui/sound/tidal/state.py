"""What the player's callers, its driver and its reading thread share, and the lock over it."""

import math
import threading
import time
from collections import deque

from jamtui.sound.player import Notice, Reading, Reporter
from jamtui.sound.tidal import haskell, messages
from jamtui.sound.tidal.clock import Beat, Clock
from jamtui.sound.tidal.program import Broken, Program

SEND_SECONDS = 0.12
RESTART_SECONDS = 1.5
REPEAT_SECONDS = 30.0


class State:
    """It is also the session's observer. Notify the lock after leaving a job."""

    def __init__(self, report: Reporter, *, joining: bool) -> None:
        self.lock = threading.Condition()
        self.program = Program()
        self.clock = Clock()
        self.running = False
        self.send_times: deque[float] = deque([0.02], maxlen=16)
        self._report, self._joining = report, joining
        self._said: dict[str, float] = {}
        self._rollbacks: deque[float] = deque(maxlen=3)

    def reading(self) -> Reading | None:
        with self.lock:
            queue = (len(self.program.jobs) + 2) * max(self.send_times)
            restart = 0 if self.running else RESTART_SECONDS
            return self.clock.reading(SEND_SECONDS + queue + restart)

    def set_tempos(self, tempos: list[tuple[int, float]]) -> None:
        with self.lock:
            if tempos != self.clock.tempos:
                self.clock.tempos = tempos
                reading = self.reading()
                pattern = haskell.tempo(tempos, reading.horizon if reading else 0)
                self.program.play(haskell.TEMPO, pattern)
                self.lock.notify()

    def beat(self, beat: Beat, arrival: float) -> None:
        with self.lock:
            self.clock.hear(beat, arrival)
            if self.running:
                self.clock.follow(beat)
                # A change that has landed must not come back after a restart or a reset.
                self.set_tempos(self.clock.still_pending(beat))

    def broke(self, line: int, why: str) -> None:
        with self.lock:
            self.program.jobs.appendleft(Broken(line, why))
            self.lock.notify()

    def rolled_back(self, why: str) -> None:
        with self.lock:
            self.program.resend()
            self._rollbacks.append(now := time.monotonic())
            if not self._joining and sum(now - then < 1 for then in self._rollbacks) == 3:
                # Guarded lines cannot fail again and again, but a function given to `all` can.
                self.program.jobs.appendleft(haskell.RESET_ALL)
            self.lock.notify()
        self.warn(f"a pattern failed and Tidal rolled back, so the program was sent again: {why}")

    def warn(self, text: str) -> None:
        if text == messages.SKIPPED and not self.running:
            return  # Tidal is still booting, so nothing was missed.
        now = time.monotonic()
        if now - self._said.get(text, -math.inf) > REPEAT_SECONDS:
            self._said[text] = now
            self._report(Notice(text, "warning"))
