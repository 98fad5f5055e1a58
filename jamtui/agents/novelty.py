"""What the next track may not repeat. Whatever is not enforced drifts back to the typical."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import Generic, TypeVar

from jamtui.music.plan import Plan

WINDOW = 4
"""The number of tracks that a feature must not repeat within."""
TRACKS_REMEMBERED = 32

T = TypeVar("T", bound=Hashable)


class Feature(Generic[T]):
    """One feature of a plan, with the values that it took in earlier tracks, oldest first."""

    def __init__(
        self, history: Sequence[Plan], read: Callable[[Plan], T], values: int | None = None
    ) -> None:
        self.past = [read(plan) for plan in history]
        window = WINDOW if values is None else min(WINDOW, max(0, values - 2))
        self.recent = self.past[len(self.past) - window :] if len(self.past) > window else self.past

    def is_stale(self, value: T) -> bool:
        return value in self.recent

    def fresh(self, options: Iterable[T], rng: Random) -> T:
        """One of the options that have waited longest."""
        last_used = {value: index for index, value in enumerate(self.past)}
        shuffled = list(options)
        rng.shuffle(shuffled)
        usable = [value for value in shuffled if not self.is_stale(value)] or shuffled
        usable.sort(key=lambda value: last_used.get(value, -1))
        return rng.choice(usable[: max(1, len(usable) // 3)])
