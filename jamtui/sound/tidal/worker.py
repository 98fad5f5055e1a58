"""Does one job in a session, and reports how it went."""

import time

from jamtui.sound.player import Answer, Dropped, Reporter
from jamtui.sound.tidal import haskell, messages
from jamtui.sound.tidal.program import Broken, Job, Line, Request
from jamtui.sound.tidal.session import HangError, Session
from jamtui.sound.tidal.state import State
from jamtui.sound.tidal.transport import FaultError
from jamtui.text import printable

LONGEST_USUAL_SEND = 0.5


class Worker:
    def __init__(self, state: State, report: Reporter) -> None:
        self._state, self._report = state, report
        self._definitions: list[str] = []

    def do(self, session: Session, job: Job) -> None:
        try:
            match job:
                case Line():
                    self._send(session, job)
                case Request(kind="check"):
                    self._report(self._check(session, job))
                case Request():
                    self._report(self._evaluate(session, job))
                case Broken():
                    with self._state.lock:
                        channel = self._state.program.drop(job.number)
                    if channel:
                        self._report(Dropped(channel, job.why))
                case str():
                    session.ask(job)
        except (FaultError, OSError) as fault:
            self._cut_short(job, fault)
            raise

    def define_again(self, session: Session) -> None:
        waiting, self._definitions = self._definitions, []
        try:
            while waiting:  # one that hangs now is not tried a third time
                source = waiting.pop(0)
                session.ask(haskell.statement(source))
                self._definitions.append(source)
        finally:
            self._definitions += waiting

    def _cut_short(self, job: Job, fault: Exception) -> None:
        guilty = isinstance(fault, HangError) and not fault.line
        if isinstance(job, Request) and (guilty or job.kind == "evaluate"):
            self._report(Answer(job.ticket, messages.COSTLY if guilty else str(fault)))
        elif isinstance(job, Line) and guilty:
            self._refuse(job, messages.COSTLY)
        elif not isinstance(job, str):
            with self._state.lock:
                self._state.program.jobs.appendleft(job)

    def _send(self, session: Session, line: Line) -> None:
        began, reading = time.monotonic(), self._state.reading()
        if line.expression is None or line.hushes < self._state.program.hushes:
            script = haskell.silence(line.channel)
        else:
            now = reading.cycle if reading else 0
            script = haskell.play(line.number, line.hushes, line.channel, line.expression, now)
        error = session.ask(script).error
        if error and error.startswith("`jam'"):
            raise FaultError("GHCi has forgotten its definitions, as it does after `:load`")
        if error and line.expression is not None:
            self._refuse(line, error)
            return
        with self._state.lock:
            self._state.program.taken(line)
            self._state.send_times.append(min(time.monotonic() - began, LONGEST_USUAL_SEND))

    def _refuse(self, line: Line, why: str) -> None:
        with self._state.lock:
            self._state.program.drop(line.number)
        self._report(Dropped(line.channel, why))

    def _check(self, session: Session, request: Request) -> Answer:
        reply = session.ask(haskell.check(request.source))
        pairs = (onset.split(":") for onset in reply.frames.get("onsets", "").split())
        onsets = [(float(cycle), float(note) if note else None) for cycle, note in pairs]
        onsets.sort(key=lambda onset: onset[0])
        return Answer(request.ticket, reply.error, onsets=tuple(onsets))

    def _evaluate(self, session: Session, request: Request) -> Answer:
        reply = session.ask(haskell.statement(request.source))
        if reply.error:
            return Answer(request.ticket, reply.error)
        if haskell.is_definition(request.source) and [request.source] != self._definitions[-1:]:
            self._definitions.append(request.source)
        return Answer(request.ticket, output=printable(messages.without_warnings(reply.text)))
