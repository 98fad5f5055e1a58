"""Runs calls to models on a thread of their own, so that the engine only ever collects results."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent import futures
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

CLOSING_SECONDS = 2


@dataclass
class Errand:
    agent: str
    future: futures.Future[Any]
    then: Callable[[futures.Future[Any]], None]
    began: float
    """On the engine's clock."""
    really_began: float


class Errands:
    """Every method is for the engine's thread. Only `keep_pace` and `close` wait."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.out: list[Errand] = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="models", daemon=True)
        self._thread.start()

    def send(
        self, agent: str, work: Coroutine[Any, Any, T], then: Callable[[futures.Future[T]], None]
    ) -> None:
        self.out.append(Errand(agent, self.start(work), then, self._clock(), time.monotonic()))

    def start(self, work: Coroutine[Any, Any, T]) -> futures.Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def collect(self) -> None:
        for errand in [errand for errand in self.out if errand.future.done()]:
            self.out.remove(errand)
            errand.then(errand.future)

    def call_off(self, *agents: str) -> None:
        for errand in [errand for errand in self.out if errand.agent in agents]:
            self.out.remove(errand)
            errand.future.cancel()

    def keep_pace(self, until: float, speed: float) -> None:
        """For a virtual clock: wait until each call is back, or has had the time that has passed.

        While a call is out, that clock runs `speed` times as fast as the real one.
        """
        for errand in self.out:
            due = errand.really_began + (until - errand.began) / speed
            futures.wait([errand.future], min(threading.TIMEOUT_MAX, due - time.monotonic()))

    def close(self, last: Coroutine[Any, Any, None]) -> None:
        self.call_off(*(errand.agent for errand in self.out))
        futures.wait([self.start(last)], CLOSING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(CLOSING_SECONDS)
        if not self._thread.is_alive():
            self._loop.close()
