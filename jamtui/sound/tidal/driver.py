"""The thread that boots Tidal, feeds it jobs, and brings it back whenever it fails."""

import threading
import time
from collections.abc import Callable

from jamtui.errors import JamError
from jamtui.sound.player import Answer, Notice, Reporter
from jamtui.sound.tidal import haskell, messages
from jamtui.sound.tidal.boot import Boot, Facts, move_clock
from jamtui.sound.tidal.session import POLL, HangError, Session
from jamtui.sound.tidal.state import State
from jamtui.sound.tidal.transport import Connector, StoppedError
from jamtui.sound.tidal.worker import Worker

RETRY_SECONDS = 2.0
SHORTEST_RUN = 0.5


class Driver:
    def __init__(
        self,
        state: State,
        connect: Connector,
        boot: Boot,
        report: Reporter,
        give_up: Callable[[str], None] | None,
    ) -> None:
        self.label = "starting Tidal"
        self._state, self._connect, self._boot = state, connect, boot
        self._report, self._give_up = report, give_up
        self._worker = Worker(state, report)
        self._session: Session | None = None
        self._facts: Facts | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tidal", daemon=True)
        self._thread.start()

    @property
    def follows(self) -> bool:
        return self._boot.joining or bool(self._facts and self._facts.linked)

    def signal_hush(self) -> None:
        with self._state.lock:
            if self._session:
                self._session.hush(self._state.program.hushes)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        told = None
        while not self._closing.is_set():
            began = time.monotonic()
            why, was_running = self._play_until_fault()
            if self._closing.is_set():
                break
            if self._facts is None and self._give_up:
                self._give_up(why)
                break
            self.label = "waiting for Tidal"
            if was_running:
                cure = "waiting for it" if self._boot.joining else "starting it again"
                self._report(Notice(f"{why}; {cure}", "error"))
            else:
                if why != told:
                    self._report(Notice(why, "error"))
                with self._state.lock:
                    requests = self._state.program.take_requests()
                for request in requests:
                    self._report(Answer(request.ticket, why))
            told = why
            pause = SHORTEST_RUN if was_running else RETRY_SECONDS
            self._closing.wait(began + pause - time.monotonic())
        self._boot.close()

    def _play_until_fault(self) -> tuple[str, bool]:
        """What went wrong, and whether Tidal had been running."""
        try:
            self._session = session = Session(self._connect, self._state, self._closing)
        except (JamError, OSError) as fault:
            return str(fault), False
        try:
            self._bring_up(session)
            while True:
                self._step(session)
        except (JamError, OSError) as fault:
            with self._state.lock:
                was_running, self._state.running, self._session = self._state.running, False, None
            if isinstance(fault, HangError) and fault.line:
                self._state.broke(fault.line, messages.COSTLY)
            if isinstance(fault, StoppedError) and not was_running:
                return f"{fault} as it started ({session.last_words}); check its command", False
            return str(fault), was_running
        finally:
            session.close()

    def _bring_up(self, session: Session) -> None:
        state = self._state
        with state.lock:
            hushes = state.program.hushes
            session.hush(hushes)
        facts = self._boot.run(session, hushes)
        again, self._facts = self._facts is not None, facts
        with state.lock:
            state.clock.connect(facts.timing)
        session.ask(haskell.START_HEARTBEAT)
        self._worker.define_again(session)
        session.await_heartbeat()
        with state.lock:
            if self.follows:
                state.clock.cue = None
            move = None if self.follows else state.clock.move_to_reckoning()
        if move:
            session.ask(move_clock(facts, move))
        with state.lock:
            state.program.resend()
            state.running, self.label = True, facts.name
        if again:
            self._report(Notice(f"{facts.name} is back, with the program"))
        else:
            for warning in self._boot.warnings(facts):
                state.warn(warning)

    def _step(self, session: Session) -> None:
        session.watch()
        state = self._state
        with state.lock:
            if not state.program.jobs:
                state.lock.wait(POLL)
            job, cue, move = state.program.next_job(), state.clock.cue, state.clock.move_to_cue()
        if job is not None:
            self._worker.do(session, job)
        elif move and self._facts:
            session.ask(move_clock(self._facts, move))
            with state.lock:
                if state.clock.cue is cue:
                    state.clock.cue = None
