"""Which cycle is heard when, across tempo changes. Times are `time.monotonic()`."""

from dataclasses import dataclass
from typing import NamedTuple

DEFAULT_CPS = 0.5625
KEPT_STRETCHES = 64


class Stretch(NamedTuple):
    """From this time and cycle on, the tempo is `cps`."""

    time: float
    cycle: float
    cps: float

    def cycle_at(self, time: float) -> float:
        return self.cycle + (time - self.time) * self.cps

    def time_of(self, cycle: float) -> float:
        return self.time + (cycle - self.cycle) / self.cps


@dataclass(frozen=True)
class Timeline:
    """Immutable, so that any thread can read one without a lock."""

    stretches: tuple[Stretch, ...]

    @classmethod
    def through(cls, time: float, cycle: float, cps: float) -> "Timeline":
        return cls((Stretch(time, cycle, cps),))

    def at(self, time: float) -> Stretch:
        return next((s for s in reversed(self.stretches) if s.time <= time), self.stretches[0])

    def cycle_at(self, time: float) -> float:
        return self.at(time).cycle_at(time)

    def time_of(self, cycle: float) -> float:
        holding = (s for s in reversed(self.stretches) if s.cycle <= cycle)
        return next(holding, self.stretches[0]).time_of(cycle)

    def changed(self, cycle: float, cps: float) -> "Timeline":
        """With this tempo from this cycle on."""
        time = self.time_of(cycle)
        before = [s for s in self.stretches if s.cycle < cycle][-KEPT_STRETCHES:]
        return Timeline((*before, Stretch(time, cycle, cps)))

    def delayed(self, seconds: float) -> "Timeline":
        return Timeline(tuple(s._replace(time=s.time + seconds) for s in self.stretches))
