"""Carries events from the engine's thread to the screen's, keeping only the newest view."""

import threading
from collections import deque
from collections.abc import Callable

from jamtui.engine.client import BACKLOG
from jamtui.engine.events import AnyEvent, Levels, Pulse, View
from jamtui.sets.records import Record


class Inbox:
    def __init__(self, wake: Callable[[], object]) -> None:
        self.levels: Levels | None = None
        """Read at each step of the playhead, so it wakes nobody."""
        self._wake = wake
        self._lock = threading.Lock()
        self._records: deque[AnyEvent] = deque(maxlen=BACKLOG)
        self._newest: dict[type, AnyEvent] = {}
        self._others: list[AnyEvent] = []
        self._woken = False

    def put(self, event: AnyEvent) -> None:
        if isinstance(event, Levels):
            self.levels = event
            return
        with self._lock:
            if isinstance(event, Record):
                self._records.append(event)
            elif isinstance(event, View | Pulse):
                self._newest[type(event)] = event
            else:
                self._others.append(event)
            woken, self._woken = self._woken, True
        if not woken:
            self._wake()

    def take(self) -> list[AnyEvent]:
        with self._lock:
            events = [*self._others, *self._records, *self._newest.values()]
            self._records.clear()
            self._newest, self._others, self._woken = {}, [], False
        return events
