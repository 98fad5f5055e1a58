"""The built-in scheduler: plays what `jamtui.pattern` knows, with no Haskell."""

import math
import queue
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import SupportsFloat

from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.errors import PatternError, Unsupported
from jamtui.pattern.query import onsets, unknown_names
from jamtui.pattern.statements import Statement
from jamtui.sound.definitions import Definitions
from jamtui.sound.osc import Onset
from jamtui.sound.player import MAX_CPS, Answer, Dropped, Reading, Reporter, is_tempo, trial_cycles
from jamtui.sound.sequencer import TICK, Due, Part, Sequencer, tempo_of
from jamtui.sound.timeline import DEFAULT_CPS
from jamtui.text import one_line

SEND_SECONDS = 0.1
LONGEST_USUAL_SEND = 0.25
CUE_SECONDS = 0.25
CHECKED_CYCLES = 4


def _controls(expression: str, cycle: int) -> Sequence[Onset]:
    events = onsets(expression, cycle, cycle + 1)
    if any(not isinstance(event.value, Mapping) for event in events):
        raise PatternError('this is not a pattern of controls; name one, as in `s "bd"`')
    return events


def _note(event: Onset) -> float | None:
    assert isinstance(event.value, Mapping)
    note = event.value.get("note", event.value.get("n"))
    return float(note) if isinstance(note, SupportsFloat) else None


def _told(error: PatternError) -> str:
    """Without its column, which counts into the gates and not into the performer's line."""
    cure = "; real Tidal may play it" if isinstance(error, Unsupported) else ""
    return one_line(error.message + cure)


class BuiltinPlayer:
    label = "built-in"
    follows = False

    def __init__(self, dirt: tuple[str, int], latency: float, report: Reporter) -> None:
        self._report = report
        self._sequencer = Sequencer(dirt, latency)
        self._definitions = Definitions()
        self._lock = threading.Lock()
        # For each channel, the part that is playing, after the one that it replaced.
        self._parts: dict[str, list[Part]] = {}
        self._muted: set[str] = set()
        self._soloed: set[str] = set()
        self._hushes = 0
        self._send_times: deque[float] = deque([TICK], maxlen=16)
        self._closing = threading.Event()
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        # Trying a costly line on one thread must not hold up the events on the other.
        self._threads = [
            threading.Thread(target=target, name=name, daemon=True)
            for name, target in (("scheduler", self._keep_time), ("patterns", self._work))
        ]
        for thread in self._threads:
            thread.start()

    def lacks(self, expression: str) -> list[str]:
        try:
            return list(unknown_names(self._definitions.expand(expression)))
        except PatternError:
            return []

    def reading(self) -> Reading:
        queued = (self._jobs.qsize() + 2) * max(tuple(self._send_times))
        return self._sequencer.reading(SEND_SECONDS + queued)

    def cue_up(self, cps: float) -> int:
        cycle = math.floor(self.reading().horizon) + 1
        self.start_on(cycle, cps)
        return cycle

    def start_on(self, cycle: int, cps: float) -> None:
        self._sequencer.set_tempos([])
        self._sequencer.move(cycle, cps if is_tempo(cps) else DEFAULT_CPS, CUE_SECONDS)

    def play(self, channel: str, expression: str | None) -> None:
        self._jobs.put(partial(self._play, channel, expression, self._hushes))

    def set_tempo(self, changes: Sequence[tuple[int, float]]) -> None:
        self._sequencer.set_tempos(changes)

    def check(self, ticket: int, expression: str) -> None:
        self._jobs.put(partial(self._answer, ticket, partial(self._check, ticket, expression)))

    def evaluate(self, ticket: int, statement: str) -> None:
        self._jobs.put(partial(self._answer, ticket, partial(self._evaluate, ticket, statement)))

    def hush(self) -> None:
        with self._lock:
            self._hushes += 1
            self._parts = {}
        self._sequencer.abandon_tick()
        self._sequencer.set_tempos([])

    def panic(self) -> None:
        self.hush()
        self._sequencer.once(_controls('s "superpanic"', 0))

    def close(self) -> None:
        self._closing.set()
        self._jobs.put(self.hush)
        for thread in self._threads:
            thread.join()
        self._sequencer.close()

    def _keep_time(self) -> None:
        while not self._closing.is_set():
            self._sequencer.tick(self._collect)
            time.sleep(TICK)

    def _work(self) -> None:
        while not self._closing.is_set():
            self._jobs.get()()

    def _collect(self, begin: float, end: float) -> list[Due]:
        with self._lock:
            audible = self._soloed or self._parts.keys() - self._muted
            playing = [(c, parts) for c, parts in self._parts.items() if c in audible]
        due = []
        for channel, parts in playing:
            while parts:
                try:
                    due += [Due(at, channel, event) for at, event in parts[-1].between(begin, end)]
                    break
                except PatternError as error:
                    parts.pop()
                    self._report(Dropped(channel, _told(error)))
        return due

    def _play(self, channel: str, expression: str | None, hushes: int) -> None:
        began = time.monotonic()
        try:
            source = self._definitions.expand(expression or "silence")
            part = Part(partial(_controls, source))
            for cycle in trial_cycles(source, self.reading().cycle):
                part.cycle(cycle)
        except PatternError as error:
            self._report(Dropped(channel, _told(error)))
            return
        self._send_times.append(min(time.monotonic() - began, LONGEST_USUAL_SEND))
        with self._lock:
            if hushes == self._hushes:
                self._parts[channel] = [*self._parts.get(channel, [])[-1:], part]

    def _answer(self, ticket: int, work: Callable[[], Answer]) -> None:
        try:
            answer = work()
        except PatternError as error:
            answer = Answer(ticket, _told(error))
        self._report(answer)

    def _check(self, ticket: int, expression: str) -> Answer:
        source = self._definitions.expand(expression)
        events = [event for cycle in range(CHECKED_CYCLES) for event in _controls(source, cycle)]
        return Answer(ticket, onsets=tuple((float(event.begin), _note(event)) for event in events))

    def _evaluate(self, ticket: int, text: str) -> Answer:
        statements = [statement for block in split_blocks(text) for statement in block.statements]
        return Answer(ticket, output="\n".join(filter(None, map(self._run, statements))))

    def _run(self, statement: Statement) -> str | None:
        if statement.kind == "definition" and statement.defines:
            self._definitions = self._definitions.with_statement(statement.code)
            return None
        if statement.channel and not statement.transition:
            self._play(statement.channel, statement.expression, self._hushes)
            return None
        word, rest = re.findall(r"(?s)(:?[\w']*)\s*\$?\s*(.*)", statement.code)[0]
        return self._act(word, self._definitions.expand(rest))

    def _act(self, word: str, argument: str) -> str | None:
        channel = f"d{argument}" if argument.isdecimal() else argument.strip('"')
        match word:
            case "setcps":
                first = _controls(f"cps ({argument}\n)", 0)[:1]
                if not first or not (cps := tempo_of(first[0])):
                    raise PatternError(f"the tempo must be above 0, and {MAX_CPS:g} at most")
                self._sequencer.set_cps(cps)
            case "once" | "asap" | "first":
                self._sequencer.once(_controls(argument, 0))
            case "resetCycles":
                self._sequencer.move(0, self.reading().cps)
            case "getcps":
                return str(self.reading().cps)
            case "getnow":
                return str(self.reading().cycle)
            case "hush":
                self.hush()
            case "panic":
                self.panic()
            case "mute":
                self._muted = self._muted | {channel}
            case "unmute" | "unmuteAll":
                self._muted = self._muted - {channel} if argument else set()
            case "solo":
                self._soloed = self._soloed | {channel}
            case "unsolo" | "unsoloAll":
                self._soloed = self._soloed - {channel} if argument else set()
            case _:
                raise PatternError(
                    f"the built-in scheduler lacks `{word or argument[:20]}`; it needs real Tidal"
                )
        return None
