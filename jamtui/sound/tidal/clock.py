"""Tidal's clock as it is heard, pieced together from heartbeats."""

from collections import deque
from typing import NamedTuple

from jamtui.sound.timeline import Stretch, Timeline

MAX_DOUBT = 0.003
JUMP_SECONDS = 0.03
SLEW = 0.1
# A tempo change is seen at most this long before or after it is heard, besides the latency.
CHANGE_SECONDS = 1.0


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


class Clock:
    def __init__(self) -> None:
        self.timeline: Timeline | None = None
        self.timing = Timing(0.15, 0.15)
        self._delays: deque[float] = deque(maxlen=100)

    def connect(self, timing: Timing) -> None:
        self.timing = timing
        self._delays = deque(maxlen=100)

    @property
    def offset(self) -> float:
        """Our time minus GHCi's. The quickest recent beat says it best."""
        return min(tuple(self._delays))

    def hear(self, beat: Beat, arrival: float) -> None:
        self._delays.append(arrival - beat.stamp)

    def follow(self, beat: Beat) -> None:
        if beat.doubt > MAX_DOUBT or not 0 < beat.cps < float("inf"):
            return
        seen = Stretch(beat.stamp + self.offset + self.timing.lag, beat.cycle, beat.cps)
        self.timeline = self._joined(seen) or Timeline((seen,))

    def _joined(self, seen: Stretch) -> Timeline | None:
        """The timeline so far, leading smoothly into what was seen; None after a jump."""
        if self.timeline is None:
            return None
        last = self.timeline.stretches[-1]
        gap = seen.cycle - last.cycle_at(seen.time)
        if abs(seen.cps - last.cps) < 1e-9:
            error = gap / seen.cps
            return self.timeline.delayed(-error * SLEW) if abs(error) < JUMP_SECONDS else None
        # Both tempos agree on the cycle at the moment of the change, and only then.
        since = gap / (seen.cps - last.cps)
        if abs(since) < CHANGE_SECONDS + self.timing.ahead:
            return self.timeline.changed(last.cycle_at(seen.time - since), seen.cps)
        if abs(gap / seen.cps) < JUMP_SECONDS:
            return self.timeline.changed(last.cycle_at(seen.time), seen.cps)
        return None
