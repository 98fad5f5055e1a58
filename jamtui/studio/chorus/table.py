"""Four seats round a game: who sits in them, and the taking of turns."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from time import monotonic

from msgspec.structs import replace

from jamtui import __version__
from jamtui.agents.providers import Gateway, Spending, open_gateway
from jamtui.config.settings import AgentSettings
from jamtui.errors import UsageError
from jamtui.studio.chorus.baselines import arpeggio, pedal
from jamtui.studio.chorus.game import BarPlayed, Game, GameEnded, GameRecord, GameStarted
from jamtui.studio.chorus.model_seat import ask_model
from jamtui.studio.chorus.rules import USUAL_BARS, VOICES, draw_setup
from jamtui.studio.chorus.weaver import woven_bar
from jamtui.text import one_line

Seat = Callable[[Game, int], Awaitable[BarPlayed]]
"""Called with the game and its voice as each turn opens."""

HUMAN = "human"
PLAY_SECONDS = 720.0
"""A game with no human ends at the first turn that opens later than this."""

_SCRIPTS = {
    "arpeggio": lambda game, voice: arpeggio(game.setup, game.turn, voice),
    "pedal": lambda game, voice: pedal(game.setup, game.turn, voice),
    "builtin": lambda game, voice: woven_bar(game.setup, game.grid, voice),
}


class Table:
    def __init__(
        self,
        seats: Sequence[str],
        seed: int,
        settings: AgentSettings,
        *,
        bars: int = USUAL_BARS,
        talk: bool = True,
    ) -> None:
        """Refuses a wrong seat or a missing key, and asks nothing of any model yet."""
        if len(seats) != len(VOICES):
            raise UsageError("--seats takes four, such as human,builtin,builtin,arpeggio")
        self.spending = Spending(settings.spend_limit)
        self._gateways: list[Gateway] = []
        self._seats = [self._seat(seat.strip(), settings) for seat in seats]
        first, second, third, fourth = map(_name, seats)
        names = first, second, third, fourth
        self.game = Game(GameStarted(seed, names, draw_setup(seed, bars), talk, __version__))

    def _seat(self, choice: str, settings: AgentSettings) -> Seat | None:
        name = _name(choice)
        if name == HUMAN:
            return None
        if name in _SCRIPTS:
            return partial(_scripted, name)
        is_model = name.partition(":")[0] in ("claude", "local")
        if not is_model or not (gateway := open_gateway(choice, settings, self.spending)):
            raise UsageError(
                f"`{one_line(choice, 40)}` is not a seat; use human, builtin, arpeggio, pedal, "
                "claude[:ID] or local:BASE_URL"
            )
        self._gateways.append(gateway)
        return partial(ask_model, gateway)

    async def play(
        self, keep: Callable[[Sequence[GameRecord]], None], human: Seat | None = None
    ) -> None:
        """Hand each turn's records to `keep` together, once all four seats have decided."""
        game, started = self.game, monotonic()
        seats = [seat for seat in (seat or human for seat in self._seats) if seat]
        keep([game.start])
        async with AsyncExitStack() as stack:
            for gateway in self._gateways:
                await stack.enter_async_context(gateway)
            while game.turn < game.setup.bars and (human or monotonic() < started + PLAY_SECONDS):
                calls = (seat(game, v) for seat, v in zip(seats, game.setup.voices, strict=True))
                bars = await asyncio.gather(*calls)
                if not game.start.talk:
                    bars = [replace(bar, say="") for bar in bars]
                keep([*bars, game.resolve(bars)])
        game.ended = GameEnded("complete" if game.turn == game.setup.bars else "deadline")
        keep([game.ended])


def _name(choice: str) -> str:
    """As it is shown and recorded. A local server's address may hold a password."""
    kind, colon, rest = choice.strip().partition(":")
    return "local" if kind.lower() == "local" else one_line(kind.lower() + colon + rest, 40)


async def _scripted(name: str, game: Game, voice: int) -> BarPlayed:
    return BarPlayed(game.turn, voice, game.turn, _SCRIPTS[name](game, voice))
