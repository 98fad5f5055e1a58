"""Staying away from something that keeps failing, for longer each time."""

from collections.abc import Callable

Clock = Callable[[], float]

FIRST_PAUSE = 2.0
LONGEST_PAUSE = 120.0


class Backoff:
    def __init__(self, clock: Clock, forgiven: int) -> None:
        """`forgiven` failures in a row bring no pause."""
        self._clock = clock
        self._forgiven = forgiven
        self._failures = 0
        self._next_pause = FIRST_PAUSE
        self._until = clock()
        self.cause = ""

    @property
    def remaining(self) -> float:
        return max(0.0, self._until - self._clock())

    def failed(self, cause: str, pause: float | None = None) -> None:
        self._failures += 1
        if pause is None:
            # Calls that were under way together and fail together count as one.
            if self.remaining or self._failures <= self._forgiven:
                return
            pause = self._next_pause
            self._next_pause = min(2 * pause, LONGEST_PAUSE)
        if pause > self.remaining:
            self._until = self._clock() + pause
            self.cause = cause

    def succeeded(self) -> None:
        """A pause that has begun still runs: the success was of a call made before it."""
        self._failures = 0
        self._next_pause = FIRST_PAUSE
