"""A set on a virtual clock: no sound and no waiting, but the same engine."""

import math
from collections import deque
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from jamtui.engine.assembly import assemble
from jamtui.engine.commands import AnyCommand
from jamtui.engine.events import AnyEvent
from jamtui.engine.setup import Setup
from jamtui.errors import JamError
from jamtui.pattern.errors import PatternError, Unsupported
from jamtui.pattern.query import onsets
from jamtui.sound.player import Answer, Reading, Report

STEP_CYCLES = 0.5
LOOKAHEAD_CYCLES = 0.125
USUAL_CPS = 0.5625
STUCK_AFTER_BARS = 1024


class VirtualPlayer:
    """Holds what it is sent, and keeps time only when told to."""

    label = "virtual clock"
    follows = False

    def __init__(self) -> None:
        self.seconds, self.cycle, self.cps = 0.0, 0.0, USUAL_CPS
        self.playing: dict[str, str] = {}
        self.reports: deque[Report] = deque()
        self._tempos: list[tuple[int, float]] = []

    def advance(self, cycles: float) -> None:
        self.seconds += cycles / self.cps
        self.cycle += cycles
        while self._tempos and self._tempos[0][0] <= self.cycle:
            self.cps = self._tempos.pop(0)[1]

    def lacks(self, expression: str) -> list[str]:
        return []

    def reading(self) -> Reading:
        return Reading(self.cycle, self.cps, self.cycle + LOOKAHEAD_CYCLES)

    def cue_up(self, cps: float) -> int:
        self.cps, self.cycle = cps, math.ceil(self.cycle) + 1 - STEP_CYCLES
        return math.ceil(self.cycle)

    def play(self, channel: str, expression: str | None) -> None:
        if expression is None:
            self.playing.pop(channel, None)
        else:
            self.playing[channel] = expression

    def set_tempo(self, changes: Sequence[tuple[int, float]]) -> None:
        self._tempos = list(changes)

    def check(self, ticket: int, expression: str) -> None:
        try:
            onsets(expression, 0, 1)
        except PatternError as error:
            self.reports.append(
                Answer(ticket, None if isinstance(error, Unsupported) else str(error))
            )
        else:
            self.reports.append(Answer(ticket))

    def evaluate(self, ticket: int, statement: str) -> None:
        self.reports.append(Answer(ticket))

    def hush(self) -> None:
        self.playing.clear()

    def panic(self) -> None:
        self.hush()

    def close(self) -> None:
        self.hush()


class VirtualDirt:
    address = ("127.0.0.1", 0)
    label = "silent"
    ready = has_instruments = True

    def can_play(self, sound: str) -> bool:
        return True

    def flush(self) -> None:
        """Nothing is ever waiting to be heard."""

    def close(self) -> None:
        """Nothing was opened."""


class VirtualSet:
    """While a model is being asked, the clock runs only `speed` times as fast as the real one.

    So a call is charged its time, and has the deadline that it would have on stage.
    """

    def __init__(
        self,
        setup: Setup,
        tell: Callable[[AnyEvent], None] = lambda _event: None,
        speed: float = 1.0,
    ) -> None:
        settings = setup.settings
        silent = replace(settings, agents=replace(settings.agents, voice="off"))
        setup = replace(setup, settings=silent)
        self.player = player = VirtualPlayer()
        self.engine = assemble(setup, player, VirtualDirt(), lambda: player.seconds, tell)
        self.fold = self.engine.session.fold
        self._models = self.engine.agents.models
        self._models.speed = speed
        # Nobody is waiting for the first bar, so the first plan can be the model's.
        while self._models.thinking:
            self._models.keep_pace(math.inf)
            self.engine.agents.collect()
            self.engine.agents.directing.tick()
        self.engine.tick()

    def send(self, command: AnyCommand) -> None:
        self.engine.handle(command)
        self._settle()

    def run_unattended(self) -> None:
        """Play to the end. With nobody to ask, a set that can only wait is a failure."""
        journal = self.engine.session.ledger.journal
        while self.engine.ended is None:
            before = self.fold.last_move
            self.run(STUCK_AFTER_BARS)
            if journal.trouble:
                raise JamError(f"cannot record to {journal.path}; make room, then use --resume")
            if self.fold.last_move == before and self.engine.ended is None:
                raise JamError("the set waits for a performer; carry on with `jamtui --resume`")

    def run(self, bars: float) -> None:
        """Play on for so many bars, or until the set ends."""
        while bars > 0 and self.engine.ended is None:
            self._models.keep_pace(self.player.seconds + STEP_CYCLES / self.player.cps)
            self.player.advance(STEP_CYCLES)
            self._settle()
            bars -= STEP_CYCLES

    def close(self) -> None:
        self.engine.end()
        self.engine.close()

    def _settle(self) -> None:
        while self.player.reports:
            self.engine.hear(self.player.reports.popleft())
        self.engine.tick()
