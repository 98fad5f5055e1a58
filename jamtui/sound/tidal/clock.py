"""Tidal's clock as it is heard, pieced together from heartbeats, and what is planned for it."""

import math
import time
from collections import deque
from typing import NamedTuple

from jamtui.sound.player import Reading
from jamtui.sound.timeline import Stretch, Timeline

MAX_DOUBT = 0.003
JUMP_SECONDS = 0.03
SLEW = 0.1
# A tempo change is seen at most this long before or after it is heard, besides the latency.
CHANGE_SECONDS = 1.0
CUE_SECONDS = 0.25
RUN_UP_SECONDS = 0.05


class Beat(NamedTuple):
    stamp: float
    """GHCi's own monotonic time."""
    doubt: float
    """By how many seconds the stamp may be wrong."""
    cycle: float
    cps: float


class Timing(NamedTuple):
    lag: float
    """Seconds from Tidal's `getnow` reaching a cycle to that cycle being heard."""
    ahead: float
    """The most seconds by which a cycle is computed before it is heard."""


class Move(NamedTuple):
    """Put `getnow` on this line, whose time is GHCi's own, but not past the latest cycle."""

    line: Stretch
    latest: float = 1e12


class Clock:
    """Not thread-safe: it is used under the driver's lock."""

    def __init__(self) -> None:
        self.timeline: Timeline | None = None
        self.tempos: list[tuple[int, float]] = []
        """The changes that have not yet landed."""
        self.cue: Stretch | None = None
        """The start that was promised, until Tidal's clock has been moved to it."""
        self.connect(Timing(0.15, 0.15))

    def connect(self, timing: Timing) -> None:
        self._timing = timing
        self._delays: deque[float] = deque(maxlen=100)

    def reading(self, sending: float) -> Reading | None:
        if self.timeline is None:
            return None
        now = time.monotonic()
        cycle = self.timeline.cycle_at(now)
        horizon = self._planned(math.inf).cycle_at(now + self._timing.ahead + sending)
        if self.cue:  # the clock is not moved until everything has been sent
            horizon = min(horizon, self.cue.cycle - 1e-3)
        return Reading(min(cycle, horizon), self.timeline.at(now).cps, horizon)

    def cue_up(self, cycle: int, cps: float) -> None:
        self.cue = Stretch(time.monotonic() + self._timing.ahead + CUE_SECONDS, cycle, cps)
        if self.timeline:
            self.timeline = Timeline((self.cue,))

    def move_to_cue(self) -> Move | None:
        """None until the lines for the cue have had time to come."""
        cue, (lag, ahead) = self.cue, self._timing
        if cue is None or time.monotonic() < cue.time - ahead - CUE_SECONDS * 0.7:
            return None
        return Move(self._theirs(cue), cue.cycle - (ahead - lag + RUN_UP_SECONDS) * cue.cps)

    def move_to_reckoning(self) -> Move | None:
        """For a new Tidal, which is to take over where the old one would be by now."""
        if self.timeline is None or self.cue:
            return None
        self.timeline = self._planned(self.timeline.cycle_at(time.monotonic() + self._timing.ahead))
        return Move(self._theirs(self.timeline.stretches[-1]))

    def hear(self, beat: Beat, arrival: float) -> None:
        self._delays.append(arrival - beat.stamp)

    def follow(self, beat: Beat) -> None:
        if self.cue or beat.doubt > MAX_DOUBT or not 0 < beat.cps < math.inf:
            return
        seen = Stretch(beat.stamp + self._offset, beat.cycle, beat.cps)
        self.timeline = self._joined(seen) or Timeline((seen,))

    def still_pending(self, beat: Beat) -> list[tuple[int, float]]:
        landed = [
            cycle
            for cycle, cps in self.tempos
            if cycle + 0.25 < beat.cycle and math.isclose(cps, beat.cps, rel_tol=1e-4)
        ]
        return [change for change in self.tempos if change[0] > max(landed, default=-math.inf)]

    @property
    def _offset(self) -> float:
        """From a time on GHCi's clock to when we hear it. The quickest recent beat says it best."""
        return min(self._delays) + self._timing.lag

    def _theirs(self, heard: Stretch) -> Stretch:
        return heard._replace(time=heard.time - self._offset)

    def _planned(self, up_to: float) -> Timeline:
        timeline = self.timeline
        assert timeline
        for cycle, cps in self.tempos:
            if timeline.stretches[-1].cycle < cycle <= up_to:
                timeline = timeline.changed(cycle, cps)
        return timeline

    def _joined(self, seen: Stretch) -> Timeline | None:
        """The timeline so far, leading smoothly into what was seen; None after a jump."""
        if self.timeline is None:
            return None
        last = self.timeline.stretches[-1]
        gap = seen.cycle - last.cycle_at(seen.time)
        error = gap / seen.cps
        if math.isclose(seen.cps, last.cps, rel_tol=1e-5):
            return self.timeline.delayed(-error * SLEW) if abs(error) < JUMP_SECONDS else None
        # Both tempos agree on the cycle at the moment of the change, and only then.
        since = gap / (seen.cps - last.cps)
        if abs(since) < CHANGE_SECONDS + self._timing.ahead:
            return self.timeline.changed(last.cycle_at(seen.time - since), seen.cps)
        if abs(error) < JUMP_SECONDS:
            return self.timeline.changed(last.cycle_at(seen.time), seen.cps)
        return None
