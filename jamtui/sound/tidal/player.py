"""The player for real Tidal. Callers only leave work here; one thread of its own does it."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence

from jamtui.errors import JamError
from jamtui.sound.player import FIRST_CYCLE, Answer, Dropped, Notice, Reading, Reporter
from jamtui.sound.tidal import haskell, messages
from jamtui.sound.tidal.boot import Boot, Facts, move_clock
from jamtui.sound.tidal.clock import Beat, Clock
from jamtui.sound.tidal.program import Job, Line, Program, Request
from jamtui.sound.tidal.session import POLL, HangError, Session
from jamtui.sound.tidal.transport import Connector, FaultError
from jamtui.sound.timeline import Stretch, Timeline
from jamtui.text import printable

SEND_SECONDS = 0.12
RESTART_SECONDS = 1.5
CUE_SECONDS = 0.3
RETRY_SECONDS = 2.0
REPEAT_SECONDS = 30.0
FAR_AWAY = 1e12


class TidalPlayer:
    def __init__(
        self,
        connect: Connector,
        boot: Boot,
        report: Reporter,
        give_up: Callable[[str], None] | None = None,
    ) -> None:
        """With `give_up`, a first boot that fails is told to it and is not tried again."""
        self._connect, self._boot, self._report, self._give_up = connect, boot, report, give_up
        self._lock = threading.Condition()
        self._closing = threading.Event()
        self._program = Program()
        self._clock = Clock()
        self._session: Session | None = None
        self._facts: Facts | None = None
        self._running = False
        self._waiting_for = "starting Tidal"
        self._definitions: list[str] = []
        self._tempos: list[tuple[int, float]] = []
        self._cue: Stretch | None = None
        self._took: deque[float] = deque([0.02], maxlen=16)
        self._said: dict[str, float] = {}
        self._rollbacks: deque[float] = deque(maxlen=3)
        self._thread = threading.Thread(target=self._run, name="tidal", daemon=True)
        self._thread.start()

    @property
    def label(self) -> str:
        return self._facts.name if self._facts and self._running else self._waiting_for

    @property
    def follows(self) -> bool:
        return self._boot.joining or bool(self._facts and self._facts.linked)

    def lacks(self, expression: str) -> list[str]:
        return []

    def reading(self) -> Reading | None:
        with self._lock:
            timeline, now = self._clock.timeline, time.monotonic()
            if timeline is None:
                return None
            sending = SEND_SECONDS + (len(self._program.jobs) + 2) * max(self._took)
            reach = self._clock.timing.ahead + sending + (0 if self._running else RESTART_SECONDS)
            coming = timeline
            for cycle, cps in self._tempos:
                if cycle > coming.stretches[-1].cycle + 0.5:
                    coming = coming.changed(cycle, cps)
            horizon = coming.cycle_at(now + reach)
            if self._cue:  # the clock is not moved until everything has been sent
                horizon = min(horizon, self._cue.cycle - 1e-3)
                return Reading(min(timeline.cycle_at(now), horizon), self._cue.cps, horizon)
            return Reading(timeline.cycle_at(now), timeline.at(now).cps, horizon)

    def cue_up(self, cps: float) -> int:
        with self._lock:
            reading = self.reading()
            if self.follows:
                cycle = math.floor(reading.horizon) + 1 if reading else 0
                if reading and not math.isclose(cps, reading.cps, rel_tol=1e-3):
                    self.set_tempo([(cycle, cps)])
                return cycle
            # Far enough on that the clock cannot get there before it is moved.
            cycle = math.ceil(reading.horizon + reading.cps) if reading else FIRST_CYCLE
            self.set_tempo([])
            self._cue = Stretch(
                time.monotonic() + self._clock.timing.ahead + CUE_SECONDS, cycle, cps
            )
            if reading:
                self._clock.timeline = Timeline((self._cue,))
            return cycle

    def play(self, channel: str, expression: str | None) -> None:
        if why := haskell.refusal(expression or ""):
            self._report(Dropped(channel, why))
            return
        with self._lock:
            self._program.play(channel, expression)
            self._lock.notify()

    def set_tempo(self, changes: Sequence[tuple[int, float]]) -> None:
        tempos = sorted({cycle: cps for cycle, cps in changes if 0 < cps < math.inf}.items())
        with self._lock:
            if tempos != self._tempos:
                self._tempos = tempos
                reading = self.reading()
                self.play(haskell.TEMPO, haskell.tempo(tempos, reading.horizon if reading else 0))

    def check(self, ticket: int, expression: str) -> None:
        self._request(Request("check", ticket, expression))

    def evaluate(self, ticket: int, statement: str) -> None:
        self._request(Request("evaluate", ticket, statement))

    def hush(self) -> None:
        with self._lock:
            self._tempos = []
            self._program.hush()
            if self._session:
                self._session.hush(self._program.hushes)
            self._program.jobs.appendleft("_ <- jam'obey")
            self._lock.notify()

    def panic(self) -> None:
        with self._lock:
            self.hush()
            self._program.jobs.appendleft('_ <- T.streamOnce tidal (T.sound "superpanic")')

    def close(self) -> None:
        self._closing.set()
        with self._lock:
            self._lock.notify()
        self._thread.join()

    def beat(self, beat: Beat, arrival: float) -> None:
        with self._lock:
            self._clock.hear(beat, arrival)
            if self._running and self._cue is None:
                self._clock.follow(beat)
                self._retire_tempos(beat)

    def broke(self, line: int, why: str) -> None:
        with self._lock:
            channel = self._program.drop(line)
            self._lock.notify()
        if channel:
            self._report(Dropped(channel, why))

    def rolled_back(self, why: str) -> None:
        with self._lock:
            self._program.resend()
            self._rollbacks.append(now := time.monotonic())
            if not self._boot.joining and sum(now - then < 1 for then in self._rollbacks) == 3:
                # Guarded lines cannot fail again and again, but a function given to `all` can.
                self._program.jobs.appendleft("_ <- T.streamAll tidal id")
            self._lock.notify()
        self.warn(f"a pattern failed and Tidal rolled back, so the program was sent again: {why}")

    def warn(self, text: str) -> None:
        now = time.monotonic()
        if now - self._said.get(text, -math.inf) > REPEAT_SECONDS:
            self._said[text] = now
            self._report(Notice(text, "warning"))

    def _request(self, request: Request) -> None:
        if why := haskell.refusal(request.source):
            self._report(Answer(request.ticket, why))
            return
        with self._lock:
            self._program.jobs.append(request)
            self._lock.notify()

    def _retire_tempos(self, beat: Beat) -> None:
        """A change that has landed must not come back after a restart or a reset."""
        landed = [
            cycle
            for cycle, cps in self._tempos
            if cycle + 0.25 < beat.cycle and math.isclose(cps, beat.cps, rel_tol=1e-4)
        ]
        if landed:
            self.set_tempo([change for change in self._tempos if change[0] > max(landed)])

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
            self._waiting_for = "waiting for Tidal"
            if was_running:
                told = None
                cure = "waiting for it" if self._boot.joining else "starting it again"
                self._report(Notice(f"{why}; {cure}", "error"))
            else:
                if why != told:
                    self._report(Notice(told := why, "error"))
                self._refuse_requests(why)
            self._closing.wait(began + RETRY_SECONDS / (4 if was_running else 1) - time.monotonic())
        self._boot.close()

    def _play_until_fault(self) -> tuple[str, bool]:
        """What went wrong, and whether Tidal had been running."""
        session = None
        try:
            session = Session(self._connect, self, self._closing)
            self._bring_up(session)
            while True:
                self._step(session)
        except (JamError, OSError) as fault:
            with self._lock:
                was_running, self._running, self._session = self._running, False, None
            why = str(fault)
            if session and not was_running and why == "GHCi stopped":
                why = f"GHCi stopped as it started ({session.last_words}); check its command"
            if isinstance(fault, HangError):
                self.broke(fault.line, messages.COSTLY)
            return why, was_running
        finally:
            if session:
                session.close()

    def _bring_up(self, session: Session) -> None:
        with self._lock:
            self._session, hushes = session, self._program.hushes
            session.hush(hushes)
        facts = self._boot.run(session, hushes)
        again, self._facts = self._facts is not None, facts
        self._clock.connect(facts.timing)
        session.ask("_ <- J.forkIO (jam'beat 0 0)")
        definitions, self._definitions = self._definitions, []
        try:
            while definitions:  # one that hangs now is not tried a third time
                source = definitions.pop(0)
                session.ask(haskell.statement(source))
                self._definitions.append(source)
        finally:
            self._definitions += definitions
        session.await_heartbeat()
        if self.follows:
            self._cue = None
        elif self._clock.timeline and not self._cue:
            self._restore_clock(session)
        with self._lock:
            self._program.resend()
            self._running = True
        if again:
            self._report(Notice(f"{facts.name} is back, with the program"))
        else:
            for warning in self._boot.warnings(facts):
                self.warn(warning)

    def _restore_clock(self, session: Session) -> None:
        with self._lock:
            timeline = self._clock.timeline
            assert timeline
            reached = timeline.cycle_at(time.monotonic() + self._clock.timing.ahead)
            for cycle, cps in self._tempos:
                if timeline.stretches[-1].cycle < cycle <= reached:
                    timeline = timeline.changed(cycle, cps)
            self._clock.timeline = timeline
        self._move_clock(session, timeline.stretches[-1], FAR_AWAY)

    def _move_clock(self, session: Session, heard: Stretch, latest: float) -> None:
        assert self._facts
        theirs = heard._replace(time=heard.time - self._clock.timing.lag - self._clock.offset)
        session.ask(move_clock(self._facts, theirs, latest))

    def _step(self, session: Session) -> None:
        session.watch()
        with self._lock:
            if not self._program.jobs:
                self._lock.wait(POLL)
            job = self._program.jobs.popleft() if self._program.jobs else None
            if isinstance(job, Line):
                self._program.sending(job)
            cue = self._cue
        if job is not None:
            self._do(session, job)
        elif cue and time.monotonic() > cue.time - self._clock.timing.ahead - CUE_SECONDS / 2:
            timing = self._clock.timing
            self._move_clock(session, cue, cue.cycle - (timing.ahead - timing.lag + POLL) * cue.cps)
            with self._lock:
                self._cue = None if self._cue is cue else self._cue

    def _do(self, session: Session, job: Job) -> None:
        try:
            if isinstance(job, Line):
                self._send_line(session, job)
            elif isinstance(job, Request):
                self._report(self._answer(session, job))
            else:
                session.ask(job)
        except (FaultError, OSError) as fault:
            guilty = isinstance(fault, HangError) and not fault.line
            if isinstance(job, Request) and (guilty or job.kind == "evaluate"):
                self._report(Answer(job.ticket, messages.COSTLY if guilty else str(fault)))
            elif isinstance(job, Line) and guilty:
                self._refuse_line(job, messages.COSTLY)
            elif not isinstance(job, str):
                with self._lock:
                    self._program.jobs.appendleft(job)
            raise

    def _send_line(self, session: Session, line: Line) -> None:
        began, reading = time.monotonic(), self.reading()
        if line.expression is None or line.hushes < self._program.hushes:
            script = haskell.silence(line.channel)
        else:
            now = reading.cycle if reading else 0
            script = haskell.play(line.number, line.hushes, line.channel, line.expression, now)
        error = session.ask(script).error
        if error and "`jam'" in error:
            raise FaultError("GHCi has forgotten its definitions, as it does after `:load`")
        if error:
            self._refuse_line(line, error)
            return
        with self._lock:
            self._program.taken(line)
            self._took.append(min(time.monotonic() - began, 0.5))
            if line.number % 32 == 31:
                self._program.jobs.append("_ <- jam'forget")

    def _refuse_line(self, line: Line, why: str) -> None:
        with self._lock:
            self._program.drop(line.number)
        self._report(Dropped(line.channel, why))

    def _answer(self, session: Session, request: Request) -> Answer:
        if request.kind == "check":
            reply = session.ask(haskell.check(request.source))
            pairs = (onset.split(":") for onset in reply.frames.get("onsets", "").split())
            onsets = [(float(cycle), float(note) if note else None) for cycle, note in pairs]
            return Answer(
                request.ticket, reply.error, onsets=tuple(sorted(onsets, key=lambda o: o[0]))
            )
        reply = session.ask(haskell.statement(request.source))
        if reply.error:
            return Answer(request.ticket, reply.error)
        if haskell.is_definition(request.source) and [request.source] != self._definitions[-1:]:
            self._definitions.append(request.source)
        return Answer(request.ticket, output=printable(messages.without_warnings(reply.text)))

    def _refuse_requests(self, why: str) -> None:
        with self._lock:
            requests = [job for job in self._program.jobs if isinstance(job, Request)]
            for request in requests:
                self._program.jobs.remove(request)
        for request in requests:
            self._report(Answer(request.ticket, why))
