"""Runs the performer's own Tidal: each block is checked by the player before any of it acts."""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import count

from jamtui.engine.events import Reply
from jamtui.engine.own_lines import OwnLines
from jamtui.engine.scoping import with_locals
from jamtui.engine.session import Session
from jamtui.errors import JamError
from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.errors import Unsupported
from jamtui.pattern.parser import parse
from jamtui.pattern.statements import Statement
from jamtui.sets.records import Evaluated
from jamtui.sound.player import Answer

Onsets = tuple[tuple[float, float | None], ...]
Job = Generator[None, Answer, str]
"""Asks the player, waits for each answer, and returns what to tell the performer."""

MAX_CODE_LENGTH = 200_000
HUSHED_FIRST = "hush came first, so this was not played"
_LANES_KEPT = 64


class OwnCode:
    """Jobs run one at a time and in order, as statements would in GHCi. Only hush goes first."""

    def __init__(self, session: Session, lines: OwnLines, hush: Callable[[bool], None]) -> None:
        self._session, self._ledger = session, session.ledger
        self._lines, self._hush = lines, hush
        self._jobs: deque[tuple[int | None, str, Job]] = deque()
        self._questions = count(1)
        self._awaited: int | None = None
        self._hushes = 0
        self.onsets: dict[str, Onsets] = {}
        """What Tidal said of the lines that it checked, by their code."""

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def evaluate(self, ticket: int, code: str, *, at_once: bool) -> None:
        if code.strip() in ("hush", "panic"):
            self._hush(code.strip() == "panic")
            self._ledger.tell(Reply(ticket=ticket))
        else:
            self._submit(ticket, code, self._evaluation(code, at_once, self._hushes))

    def edit(self, ticket: int, channel: str, code: str, play: Callable[[str], str]) -> None:
        """Check an edited card's code, then hand its expression to `play`."""
        self._submit(ticket, code, self._editing(channel, code, play, self._hushes))

    def redefine(self, definitions: list[str]) -> None:
        for code in definitions:
            self._submit(None, code, self._running(code))

    def hushed(self) -> None:
        """Code that was sent before a hush must not sound after it."""
        self._hushes += 1

    def answered(self, answer: Answer) -> None:
        if answer.ticket == self._awaited:
            self._awaited = None
            self._run(answer)

    def _submit(self, ticket: int | None, code: str, job: Job) -> None:
        self._jobs.append((ticket, code, job))
        if len(self._jobs) == 1:
            self._run(None)

    def _run(self, answer: Answer | None) -> None:
        while self._jobs:
            ticket, code, job = self._jobs[0]
            try:
                return job.send(answer) if answer else next(job)
            except StopIteration as finished:
                error, output = None, finished.value
            except Exception as fault:  # noqa: BLE001 - the editor must get its answer
                error, output = str(fault) if isinstance(fault, JamError) else repr(fault), ""
                self._ledger.write(
                    Evaluated(code=code[:MAX_CODE_LENGTH], kind="error", error=error)
                )
            self._jobs.popleft()
            answer = None
            if ticket is not None:
                self._ledger.tell(Reply(ticket=ticket, error=error, output=output))
        return None

    def _ask(self, call: Callable[[int, str], None], code: str) -> Generator[None, Answer, Answer]:
        self._awaited = next(self._questions)
        call(self._awaited, code)
        answer = yield
        if answer.error:
            raise JamError(answer.error)
        return answer

    def _checking(self, expression: str) -> Generator[None, Answer, None]:
        with suppress(Unsupported):
            parse(expression)
        answer = yield from self._ask(self._session.player.check, expression)
        self.onsets[expression] = answer.onsets
        if len(self.onsets) > _LANES_KEPT:
            del self.onsets[next(iter(self.onsets))]

    def _running(self, code: str) -> Job:
        return (yield from self._ask(self._session.player.evaluate, code)).output

    def _editing(self, channel: str, code: str, play: Callable[[str], str], hushes: int) -> Job:
        statements = _statements(code)
        if not statements:
            raise JamError("there is no code; write a pattern, or leave the editor")
        expression = code.strip()
        if any(found.kind == "channel" for found in statements):
            if [found.channel for found in statements] != [channel]:
                raise JamError(f"this card is for {channel}; keep to one statement on it")
            expression = statements[0].expression or ""
        yield from self._checking(expression)
        self._not_hushed_since(hushes)
        return play(expression)

    def _evaluation(self, code: str, at_once: bool, hushes: int) -> Job:
        outputs, actions = [], []
        for found in with_locals(_statements(code), self._session.player):
            if found.kind in ("definition", "command"):
                outputs.append((yield from self._running(found.code)))
                self._ledger.write(Evaluated(code=found.code, kind=found.kind))
                continue
            if found.channel and found.expression is not None:
                if not self._session.may_write(found.channel):
                    raise JamError(f"{found.channel} was not handed to jamtui; see --channels")
                yield from self._checking(found.expression)
            actions.append(found)
        writes: list[Statement] = []
        for found in actions:
            self._not_hushed_since(hushes)
            if found.kind == "hush":
                self._hush(found.code.startswith("panic"))
                # What follows a hush in its block is not to wait in silence for the bar.
                writes, hushes, at_once = [], self._hushes, True
                continue
            if self._lines.takes(found):
                writes.append(found)
            elif not self._lines.switches(found.code):
                outputs.append((yield from self._running(found.code)))
                self._lines.yield_to(found)
            self._ledger.write(Evaluated(code=found.code, kind=found.kind))
        if writes:
            self._not_hushed_since(hushes)
            self._lines.write(writes, at_once=at_once)
        return "\n".join(filter(None, outputs))

    def _not_hushed_since(self, hushes: int) -> None:
        if hushes != self._hushes:
            raise JamError(HUSHED_FIRST)


def _statements(code: str) -> list[Statement]:
    if len(code) > MAX_CODE_LENGTH:
        raise JamError(
            f"that is over the limit of {MAX_CODE_LENGTH:,} characters; send it in parts"
        )
    return [found for block in split_blocks(code) for found in block.statements]
