"""Opens the player that the settings ask for."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from jamtui.config.settings import TidalSettings
from jamtui.errors import UsageError
from jamtui.sound.builtin import BuiltinPlayer
from jamtui.sound.player import FIRST_CYCLE, Notice, Player, Reading, Reporter
from jamtui.sound.tidal.boot import Boot
from jamtui.sound.tidal.ghci import Ghci, ghci_command
from jamtui.sound.tidal.pane import Pane, PaneFinder
from jamtui.sound.tidal.player import TidalPlayer
from jamtui.sound.tidal.transport import FaultError
from jamtui.text import one_line


def open_player(
    settings: TidalSettings, dirt: tuple[str, int], report: Reporter, *, fall_back: bool = True
) -> Player:
    """Returns at once. Booting goes on behind, and calls made meanwhile are kept."""
    match parse_player(settings.player):
        case "builtin", _:
            return BuiltinPlayer(dirt, settings.latency, report)
        case "tmux", pane:
            return _in_pane(pane, settings, dirt, report)
        case "ghci", _:
            ghci_command(settings.ghci)
        case _ if fall_back and not settings.boot:
            return _first_that_works(settings, dirt, report)
    return _in_ghci(settings, dirt, report)


def parse_player(text: str) -> tuple[str, str]:
    """The kind of player, and for `tmux` its pane."""
    kind, _, pane = text.strip().partition(":")
    if kind.lower() in (("tmux",) if pane else ("auto", "ghci", "builtin")):
        return kind.lower(), pane
    raise UsageError(
        f"`{one_line(text, 40)}` is not a player; use auto, ghci, builtin or tmux:PANE"
    )


def _in_ghci(
    settings: TidalSettings,
    dirt: tuple[str, int],
    report: Reporter,
    give_up: Callable[[str], None] | None = None,
) -> Player:
    boot = Boot(settings, dirt, joining=False)
    return TidalPlayer(lambda _: Ghci(settings.ghci), boot, report, give_up)


def _in_pane(name: str, settings: TidalSettings, dirt: tuple[str, int], report: Reporter) -> Player:
    finder = PaneFinder(name)
    finder.ghci()
    return TidalPlayer(partial(Pane, finder), Boot(settings, dirt, joining=True), report)


def _first_that_works(settings: TidalSettings, dirt: tuple[str, int], report: Reporter) -> Player:
    try:
        ghci_command(settings.ghci)
    except FaultError as missing:
        if settings.ghci == TidalSettings().ghci:
            report(Notice("Tidal is not installed, so the built-in scheduler plays"))
        else:
            report(Notice(f"the built-in scheduler plays, because {missing}", "error"))
        return BuiltinPlayer(dirt, settings.latency, report)
    return _Understudied(settings, dirt, report)


class _Understudied:
    """Real Tidal; but if it fails to boot, the built-in scheduler, told all that Tidal was told."""

    def __init__(self, settings: TidalSettings, dirt: tuple[str, int], report: Reporter) -> None:
        self._understudy = partial(BuiltinPlayer, dirt, settings.latency, report)
        self._report = report
        self._lock = threading.RLock()
        self._calls: list[Callable[[BuiltinPlayer], None]] = []
        with self._lock:
            self._player = self._tidal = _in_ghci(settings, dirt, report, self._take_over)

    @property
    def label(self) -> str:
        return self._player.label

    @property
    def follows(self) -> bool:
        return self._player.follows

    def lacks(self, expression: str) -> list[str]:
        return self._player.lacks(expression)

    def reading(self) -> Reading | None:
        return self._player.reading()

    def cue_up(self, cps: float) -> int:
        with self._lock:
            self._keep(lambda player: player.start_on(FIRST_CYCLE, cps))
            return self._player.cue_up(cps)

    def play(self, channel: str, expression: str | None) -> None:
        self._tell(lambda player: player.play(channel, expression))

    def set_tempo(self, changes: Sequence[tuple[int, float]]) -> None:
        self._tell(lambda player: player.set_tempo(changes))

    def check(self, ticket: int, expression: str) -> None:
        self._tell(lambda player: player.check(ticket, expression))

    def evaluate(self, ticket: int, statement: str) -> None:
        self._tell(lambda player: player.evaluate(ticket, statement))

    def hush(self) -> None:
        self._tell(lambda player: player.hush())

    def panic(self) -> None:
        self._tell(lambda player: player.panic())

    def close(self) -> None:
        self._tidal.close()
        if self._player is not self._tidal:
            self._player.close()

    def _keep(self, call: Callable[[BuiltinPlayer], None]) -> None:
        if self._player.reading() is None:
            self._calls.append(call)

    def _tell(self, call: Callable[[Player], None]) -> None:
        with self._lock:
            self._keep(call)
            call(self._player)

    def _take_over(self, why: str) -> None:
        with self._lock:
            understudy = self._understudy()
            for call in self._calls:
                call(understudy)
            self._player = understudy
        self._report(Notice(f"the built-in scheduler plays, because {why}", "warning"))
