"""The engine as its clients see it: a child process that takes commands and sends events."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from jamtui.engine import pipes
from jamtui.engine.commands import AnyCommand, Quit
from jamtui.engine.events import AnyEvent, Ended, Pulse, View
from jamtui.engine.setup import Setup
from jamtui.sets.records import PromptStored, Record

Listener = Callable[[AnyEvent], None]

BACKLOG = 500


class EngineClient:
    """Shared by the screen, the editor link and the audience page. Safe to use from any thread."""

    def __init__(self, setup: Setup, host: str = "jamtui.engine.host") -> None:
        self.setup = setup
        self.view = View()
        self.pulse = Pulse(position=0, time=0, bars_per_second=0)
        self.ended: Ended | None = None
        self.prompts: dict[str, str] = {}
        """The fixed part of each prompt, by id."""
        self._backlog: deque[AnyEvent] = deque(maxlen=BACKLOG)
        self._listeners: list[Listener] = []
        self._tickets = count(1)
        self._telling = threading.RLock()
        self._sending = threading.Lock()
        self._process = pipes.start_module(host)
        self._write(setup)
        self._reader = threading.Thread(target=self._read, name="engine-events", daemon=True)
        self._reader.start()

    def send(self, command: AnyCommand) -> None:
        self._write(command)

    def ticket(self) -> int:
        """A number for an `Edit` or `Evaluate`, by which to know its `Reply`."""
        return next(self._tickets)

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Tell a listener the recent records and the state, then each event, from another thread.

        A listener must return quickly. The result unsubscribes it.
        """
        with self._telling:
            for event in (*self._backlog, self.view, self.pulse, *filter(None, [self.ended])):
                listener(event)
            self._listeners = [*self._listeners, listener]

        def unsubscribe() -> None:
            self._listeners = [other for other in self._listeners if other is not listener]

        return unsubscribe

    def close(self) -> None:
        self.send(Quit())
        pipes.wait_or_kill(self._process)
        self._reader.join()

    def _write(self, value: Setup | AnyCommand) -> None:
        assert self._process.stdin
        # If the engine has gone, the reader says so.
        with self._sending, suppress(OSError):
            pipes.send(self._process.stdin, value)

    def _read(self) -> None:
        assert self._process.stdout
        for event in pipes.received(self._process.stdout, AnyEvent):
            self._tell(event)
        if self.ended is None:
            error = "the engine stopped unexpectedly; `jamtui --resume` carries on with the set"
            self._tell(Ended(error=error, exit_code=1))

    def _tell(self, event: AnyEvent) -> None:
        with self._telling:
            match event:
                case View():
                    self.view = event
                case Pulse():
                    self.pulse = event
                case Ended():
                    self.ended = event
                case PromptStored():
                    self.prompts[event.id] = event.text
                case Record():
                    self._backlog.append(event)
            for listener in self._listeners:
                listener(event)
