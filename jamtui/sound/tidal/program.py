"""What Tidal should be playing, and the work still to be sent to get it there."""

import itertools
from collections import deque
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Line:
    number: int
    channel: str
    expression: str | None
    hushes: int
    """How many hushes came before it; the next one silences it."""


@dataclass(frozen=True)
class Request:
    kind: Literal["check", "evaluate"]
    ticket: int
    source: str


Job = Line | Request | str
"""A string is a statement of jamtui's own, whose outcome nobody waits for."""


class Program:
    """Not thread-safe: the player holds its lock round every use."""

    def __init__(self) -> None:
        self.jobs: deque[Job] = deque()
        self.hushes = 0
        self._numbers = itertools.count(1)
        # For each channel, the line that Tidal has taken, after the one that it replaced.
        self._taken: dict[str, list[Line]] = {}

    def play(self, channel: str, expression: str | None) -> None:
        self.jobs.append(Line(next(self._numbers), channel, expression, self.hushes))

    def taken(self, line: Line) -> None:
        if line.hushes < self.hushes:
            return
        before = [old for old in self._taken.get(line.channel, []) if old != line]
        self._taken[line.channel] = [*before[-1:], line]

    def sending(self, line: Line) -> None:
        self._taken.setdefault(line.channel, [])

    def drop(self, number: int) -> str | None:
        """Go back from a line that is playing to the one before it, and name the channel."""
        for channel, lines in self._taken.items():
            if lines and lines[-1].number == number:
                lines.pop()
                self._resend(channel)
                return channel
        return None

    def resend(self) -> None:
        for channel in reversed(self._taken):
            self._resend(channel)

    def hush(self) -> None:
        self.hushes += 1
        self.jobs = deque(job for job in self.jobs if not isinstance(job, Line))
        self._taken = {channel: [] for channel in self._taken}
        self.resend()

    def _resend(self, channel: str) -> None:
        lines = self._taken[channel]
        line = lines[-1] if lines else Line(0, channel, None, self.hushes)
        if line not in self.jobs:
            self.jobs.appendleft(line)
