"""The performer's own Tidal: checked by the player, then put on its channels as theirs."""

import re
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import count

from msgspec.structs import replace

from jamtui.engine.events import Reply
from jamtui.engine.session import Session
from jamtui.errors import JamError
from jamtui.music.moves import Move
from jamtui.music.patch import Patch
from jamtui.music.program import Fade, Line
from jamtui.music.rewrite import statement as written
from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.errors import Unsupported
from jamtui.pattern.names import known_names
from jamtui.pattern.parser import parse, walk
from jamtui.pattern.statements import Statement
from jamtui.pattern.tree import Name, Opaque, String
from jamtui.sets.records import Evaluated
from jamtui.sound.player import Answer

Onsets = tuple[tuple[float, float | None], ...]
Job = Generator[None, Answer, str]
"""Asks the player, waits for each answer, and returns what to tell the performer."""

MAX_CODE_LENGTH = 200_000
_LANES_KEPT = 64
_BEYOND_SOUND = re.compile(r"cps|midi\w*|cc[nv]|nrpn[nv]|progNum")
_CROSSFADES = ("xfade", "clutch", "interpolate")
_USUAL_TRANSITION_BARS = 4


class OwnCode:
    """Jobs run one at a time and in order, as statements would in GHCi."""

    def __init__(self, session: Session, hush: Callable[[bool], None]) -> None:
        self._session, self._ledger, self._hush = session, session.ledger, hush
        self._jobs: deque[tuple[int | None, str, Job]] = deque()
        self._questions = count(1)
        self._awaited: int | None = None
        self._hushes = 0
        self.onsets: dict[str, Onsets] = {}
        """What Tidal said of the lines that it checked, by their code."""

    def evaluate(self, ticket: int, code: str, *, at_once: bool) -> None:
        self._submit(ticket, code, self._evaluation(code, at_once, self._hushes))

    def edit(self, ticket: int, channel: str, code: str, play: Callable[[str], str]) -> None:
        """Check an edited card's code, then hand its expression to `play`."""
        self._submit(ticket, code, self._editing(channel, code, play, self._hushes))

    def redefine(self, definitions: list[str]) -> None:
        for code in definitions:
            self._submit(None, code, self._redefinition(code))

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

    def _redefinition(self, code: str) -> Job:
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
        writes: list[Statement] = []
        outputs = []
        for found in _statements(code):
            if found.kind == "hush":
                self._hush(found.code.startswith("panic"))
                writes, hushes = [], self._hushes
                continue
            if found.channel and found.expression is not None:
                if not self._session.may_write(found.channel):
                    raise JamError(f"{found.channel} was not handed to jamtui; see --channels")
                yield from self._checking(found.expression)
                writes.append(found)
            else:
                outputs.append((yield from self._redefinition(found.code)))
            self._ledger.write(Evaluated(code=found.code, kind=found.kind))
        if writes:
            self._not_hushed_since(hushes)
            self._write(writes, at_once=at_once)
        return "\n".join(filter(None, outputs))

    def _not_hushed_since(self, hushes: int) -> None:
        if hushes != self._hushes:
            raise JamError("hush came first, so this was not played")

    def _write(self, statements: list[Statement], *, at_once: bool) -> None:
        session = self._session
        if session.fold.next.track is None:
            session.start_own_track()
        channels = {found.channel for found in statements}
        if at_once:
            session.sender.drop_trials(lambda trial: not channels.isdisjoint(trial.patch.lines))
        session.sender.end_trials(session.transport.earliest)
        steps, desk = [], session.fold.now.desk
        for found in statements:
            assert found.channel and found.expression is not None
            channel, code = found.channel, found.expression
            session.booking.make_way(channel)
            wait, fade = _transition(found.transition)
            bar = session.transport.earliest + wait
            now = at_once and not (wait or fade)
            old, stops = session.fold.next.lines.get(channel), code.strip() == "silence"
            line = Line(code, owner="performer", fade_in=Fade(bar, fade) if fade else None)
            if old and old.owner == "performer":
                line = replace(line, role=old.role)
            move = Move("write", channel, "", None if stops else code, written(channel, code))
            when = session.transport.at_once() if now else session.transport.on_bar(bar)
            steps.append((move, Patch({channel: None if stops else line}, fade=fade), when))
            if not stops and channel not in desk.locked and self._starts_locked(code):
                desk = replace(desk, locked=(*desk.locked, channel))
        card = self._ledger.new_card()
        self._ledger.write(*session.booking.moves(steps, card, "human", "accepted"))
        if newly := [
            channel for channel in desk.locked if channel not in session.fold.now.desk.locked
        ]:
            locked = replace(session.fold.now.desk, locked=desk.locked)
            session.set_desk(locked, f"{', '.join(newly)} starts locked: agents cannot read it")

    def _starts_locked(self, code: str) -> bool:
        try:
            root = parse(code)
        except Unsupported:
            return True
        defined = {
            n
            for text in self._session.fold.definitions
            for s in _statements(text)
            for n in s.defines
        }
        redefined = defined.intersection(known_names())
        return isinstance(root, Opaque) or any(
            (
                isinstance(node, Name)
                and (node.name in redefined or _BEYOND_SOUND.fullmatch(node.name))
            )
            or (isinstance(node, String) and node.text.startswith("midi"))
            for node in walk(root)
        )


def _statements(code: str) -> list[Statement]:
    if len(code) > MAX_CODE_LENGTH:
        raise JamError(
            f"that is over the limit of {MAX_CODE_LENGTH:,} characters; send it in parts"
        )
    return [found for block in split_blocks(code) for found in block.statements]


def _transition(text: str | None) -> tuple[int, int]:
    """Bars to wait and bars to fade. Tidal's own transitions would lose the line's gates."""
    if text is None:
        return 0, 0
    name, _channel, *arguments = text.split()
    given = arguments and arguments[0].isdecimal()
    bars = min(64, int(arguments[0])) if given else _USUAL_TRANSITION_BARS
    if name.startswith(_CROSSFADES):
        return 0, max(1, -(-bars // 2))
    return (bars if given or name == "anticipate" else 0), 0
