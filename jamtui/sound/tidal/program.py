"""What Tidal should be playing, and the work still to be done to get it there."""

import itertools
from collections import deque
from dataclasses import dataclass
from typing import Literal

from jamtui.sound.tidal import haskell

LINES_BETWEEN_FORGETTING = 32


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


@dataclass(frozen=True)
class Broken:
    """A line has failed as it played."""

    number: int
    why: str


@dataclass(frozen=True)
class _Again:
    """Send whatever the channel should play by the time that this job comes up."""

    channel: str


Job = Line | Request | Broken | str
"""A string is a statement of jamtui's own, whose outcome nobody waits for."""


class Program:
    """Not thread-safe: it is used under the driver's lock."""

    def __init__(self) -> None:
        self.jobs: deque[Job | _Again] = deque()
        self.hushes = 0
        self._numbers = itertools.count(1)
        # For each channel ever written, the line that Tidal took last, after the one before it.
        self._taken: dict[str, list[Line]] = {}

    def play(self, channel: str, expression: str | None) -> None:
        line = Line(next(self._numbers), channel, expression, self.hushes)
        self.jobs.append(line)
        if line.number % LINES_BETWEEN_FORGETTING == 0:
            self.jobs.append(haskell.FORGET)

    def next_job(self) -> Job | None:
        job = self.jobs.popleft() if self.jobs else None
        if isinstance(job, _Again):
            lines = self._taken[job.channel]
            return lines[-1] if lines else Line(0, job.channel, None, self.hushes)
        if isinstance(job, Line):
            self._taken.setdefault(job.channel, [])
        return job

    def taken(self, line: Line) -> None:
        if line.hushes == self.hushes:
            before = [old for old in self._taken[line.channel] if old != line]
            self._taken[line.channel] = [*before[-1:], line]

    def drop(self, number: int) -> str | None:
        """Go back from a line that is playing to the one before it, and name the channel."""
        for channel, lines in self._taken.items():
            if lines and lines[-1].number == number:
                lines.pop()
                self._send_again(channel)
                return channel
        return None

    def resend(self) -> None:
        for channel in reversed(self._taken):
            self._send_again(channel)

    def hush(self) -> None:
        self.hushes += 1
        self.jobs = deque(job for job in self.jobs if not isinstance(job, Line))
        self._taken = {channel: [] for channel in self._taken}
        self.resend()
        self.jobs.appendleft(haskell.OBEY_HUSH)

    def take_requests(self) -> list[Request]:
        requests = [job for job in self.jobs if isinstance(job, Request)]
        self.jobs = deque(job for job in self.jobs if not isinstance(job, Request))
        return requests

    def _send_again(self, channel: str) -> None:
        if _Again(channel) not in self.jobs:
            self.jobs.appendleft(_Again(channel))
