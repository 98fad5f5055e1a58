"""One run's tokens and cost, and the limit that all of its models share."""

from collections.abc import Iterator
from contextlib import contextmanager

from jamtui.agents.providers.values import Usage


class Spending:
    def __init__(self, limit: float) -> None:
        self.limit = limit
        """US dollars. Free models go on when it is reached."""
        self.cost = 0.0
        self.usage = Usage()
        self.calls = 0
        self._held: list[float] = []

    def allows(self, most: float) -> bool:
        """Whether the limit holds even if this call, and all under way, cost the most they can."""
        return most == 0 or self.cost + sum(self._held) + most <= self.limit

    @contextmanager
    def holding(self, most: float) -> Iterator[None]:
        self._held.append(most)
        try:
            yield
        finally:
            self._held.remove(most)

    def add(self, usage: Usage, cost: float) -> None:
        self.usage += usage
        self.cost += cost
        self.calls += 1
