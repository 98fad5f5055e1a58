"""The built-in scheduler's clock and output: which events are due, and when they are heard."""

import contextlib
import math
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pythonosc.parsing.osc_types import BuildError

from jamtui.sound.osc import Onset, play_bundle, play_controls
from jamtui.sound.player import Reading, is_tempo
from jamtui.sound.timeline import DEFAULT_CPS, Timeline

TICK = 0.025
# After a short stall a late note is better than none. After a long one, start afresh.
LONG_STALL = 0.4

Query = Callable[[int], Sequence[Onset]]
"""The onsets of one cycle."""


@dataclass
class Part:
    """One channel's pattern. Each cycle is computed once, and then dealt out tick by tick."""

    query: Query
    cycles: dict[int, list[tuple[float, Onset]]] = field(default_factory=dict)

    def cycle(self, number: int) -> list[tuple[float, Onset]]:
        if number not in self.cycles:
            self.cycles = {n: events for n, events in self.cycles.items() if n >= number - 2}
            self.cycles[number] = [(float(event.begin), event) for event in self.query(number)]
        return self.cycles[number]

    def between(self, begin: float, end: float) -> list[tuple[float, Onset]]:
        cycles = range(math.floor(begin), math.ceil(end))
        return [due for number in cycles for due in self.cycle(number) if begin <= due[0] < end]


class Due(NamedTuple):
    cycle: float
    channel: str
    event: Onset


def tempo_of(event: Onset) -> float | None:
    cps = event.value.get("cps") if isinstance(event.value, Mapping) else None
    return cps if is_tempo(cps) else None


class Sequencer:
    """One thread calls `tick` and `once`. Any may call the rest."""

    def __init__(self, dirt: tuple[str, int], latency: float) -> None:
        self._latency = latency
        self._dirt = dirt
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._lock = threading.Lock()
        self._timeline = Timeline.through(time.monotonic() + latency, 0, DEFAULT_CPS)
        self._sent_to = 0.0
        self._tempos: deque[tuple[float, float]] = deque()
        self._epoch = 0

    def reading(self, margin: float) -> Reading:
        with self._lock:
            now, timeline = time.monotonic(), self._timeline
            horizon = self._coming().cycle_at(now + self._latency + TICK + margin)
            return Reading(
                timeline.cycle_at(now), timeline.at(now).cps, max(horizon, self._sent_to)
            )

    def move(self, cycle: float, cps: float, wait: float = 0) -> None:
        """Go on from this cycle, as soon as it can be heard plus the wait."""
        with self._lock:
            self._timeline = Timeline.through(time.monotonic() + self._latency + wait, cycle, cps)
            self._sent_to = cycle
            self._epoch += 1

    def set_tempos(self, changes: Sequence[tuple[float, float]]) -> None:
        with self._lock:
            self._tempos = deque(sorted(c for c in changes if is_tempo(c[1])))

    def set_cps(self, cps: float) -> None:
        with self._lock:
            self._timeline = self._timeline.changed(self._sent_to, cps)

    def abandon_tick(self) -> None:
        """Have a tick that is being computed send nothing."""
        with self._lock:
            self._epoch += 1

    def tick(self, collect: Callable[[float, float], list[Due]]) -> None:
        with self._lock:
            now, coming, epoch = time.monotonic(), self._coming(), self._epoch
            stalled = self._sent_to < coming.cycle_at(now - LONG_STALL)
            begin = coming.cycle_at(now) if stalled else self._sent_to
            end = coming.cycle_at(now + self._latency + TICK)
        if end <= begin:
            return
        events = sorted(collect(begin, end), key=lambda due: due.cycle)
        with self._lock:
            if epoch != self._epoch:
                return
            for cycle, channel, event in events:
                self._land_tempos(cycle)
                if cps := tempo_of(event):
                    self._timeline = self._timeline.changed(cycle, cps)
                self._send(self._timeline.time_of(cycle), event, channel)
            self._land_tempos(end)
            self._sent_to = end

    def once(self, events: Sequence[Onset]) -> None:
        with self._lock:
            start = time.monotonic() + self._latency
            for event in events:
                self._send(start + float(event.begin) / self._cps, event, None)

    def close(self) -> None:
        self._socket.close()

    @cached_property
    def _address(self) -> tuple[str, int]:
        return socket.gethostbyname(self._dirt[0]), self._dirt[1]

    @property
    def _cps(self) -> float:
        return self._timeline.stretches[-1].cps

    def _coming(self) -> Timeline:
        timeline = self._timeline
        for cycle, cps in self._tempos:
            timeline = timeline.changed(max(cycle, self._sent_to), cps)
        return timeline

    def _land_tempos(self, up_to: float) -> None:
        while self._tempos and self._tempos[0][0] <= up_to:
            cycle, cps = self._tempos.popleft()
            self._timeline = self._timeline.changed(max(cycle, self._sent_to), cps)

    def _send(self, heard: float, event: Onset, channel: str | None) -> None:
        controls = play_controls(event, channel, self._cps)
        wait = heard - time.monotonic()
        if controls is None or wait < -LONG_STALL:
            return
        # Nobody may be listening, or a value may not fit in OSC; neither stops the other events.
        with contextlib.suppress(OSError, OverflowError, ValueError, BuildError):
            stamp = time.time() + wait + float(controls.get("nudge", 0))
            self._socket.sendto(play_bundle(stamp, controls), self._address)
