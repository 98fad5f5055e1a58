"""The set's bars on the player's clock. The bar count never goes back, whatever Tidal's does."""

import math
from collections.abc import Callable
from typing import TypedDict

from jamtui.engine.ledger import Ledger
from jamtui.sets.records import ClockSet
from jamtui.sound.player import Player, Reading

JUMP_CYCLES = 0.6
"""A clock further than this from where it should be has been reset, or has slept."""


class When(TypedDict):
    """The fields that place a change."""

    bar: int
    cycle: int
    into: float


class Transport:
    def __init__(self, player: Player, ledger: Ledger, clock: Callable[[], float]) -> None:
        self._player, self._ledger, self._clock = player, ledger, clock
        self.running = False
        self.reading: Reading | None = None
        self._read_at = 0.0

    @property
    def offset(self) -> int:
        return self._ledger.fold.cycle_offset

    @property
    def position(self) -> float:
        if self.running and self.reading:
            return self.reading.cycle - self.offset
        return self._ledger.fold.position

    @property
    def horizon(self) -> float:
        """Anything before this position has been computed, and can no longer change."""
        if self.running and self.reading:
            return max(self.reading.horizon - self.offset, self._ledger.fold.position)
        return self.position

    @property
    def earliest(self) -> int:
        """The first bar that a change can still make."""
        return math.floor(self.horizon) + 1

    def on_bar(self, bar: int) -> When:
        return When(bar=bar, cycle=bar + self.offset, into=0.0)

    def at_once(self) -> When:
        bar, into = divmod(self._ledger.fold.position, 1)
        return When(bar=int(bar), cycle=int(bar) + self.offset, into=into)

    def start(self, cps: float, *, resuming: bool = False) -> int:
        """Bring the next bar round as soon as the player can, and return it."""
        bar = self.earliest
        cycle = self._player.cue_up(cps)
        self._ledger.write(ClockSet(bar=bar, cycle=cycle, why="resume" if resuming else "start"))
        self.running = True
        reading, self._read_at = self._player.reading(), self._clock()
        # The player waits for the first lines, so that bar can be made whatever its horizon says.
        self.reading = reading and reading._replace(horizon=min(reading.horizon, cycle - 0.01))
        return bar

    def update(self) -> None:
        reading, now = self._player.reading(), self._clock()
        last, elapsed = self.reading, now - self._read_at
        if reading is None:
            return
        self.reading, self._read_at = reading, now
        if self.running and last:
            drift = reading.cycle - (last.cycle + elapsed * last.cps)
            if abs(drift) > JUMP_CYCLES:
                offset = math.floor(reading.cycle - self._ledger.fold.position)
                cycle = math.floor(reading.cycle)
                self._ledger.write(ClockSet(bar=cycle - offset, cycle=cycle, why="jump"))
