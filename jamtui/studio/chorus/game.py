"""The records of a game's journal, and the game that they add up to."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from jamtui.agents.providers.values import Exchange
from jamtui.errors import JamError
from jamtui.music.faults import fault_count
from jamtui.sets.journal import read_records
from jamtui.sets.records import FORMAT
from jamtui.studio.chorus.music import faults_of
from jamtui.studio.chorus.rules import SILENT, VOICES, Bar, Grid, Setup, Voice, with_bar
from jamtui.studio.chorus.score import Score, credits_of, score_of

KIND = "chorus"

_AGREEMENT = 1e-4


class Record(Struct, tag_field="type", frozen=True, omit_defaults=True):
    pass


class GameStarted(Record, frozen=True, tag=KIND, omit_defaults=False):
    seed: int
    seats: tuple[str, str, str, str]
    setup: Setup
    talk: bool
    version: str
    format: int = FORMAT


class BarPlayed(Record, frozen=True, tag="bar"):
    turn: int
    voice: Voice
    target: int
    """The turn's own bar, or an earlier one that is rewritten while the new one holds."""
    steps: Bar
    say: str = ""
    notes: str = ""
    """Empty keeps the old notes."""
    fallback: str = ""
    """Why the arpeggio played in the seat's place."""
    exchanges: tuple[Exchange, ...] = ()


class TurnScored(Record, frozen=True, tag="turn"):
    """A check on the bars before it, and a convenience for other readers."""

    turn: int
    piece: float
    parts: Score
    credits: tuple[float, ...]
    """By voice, from the bass up."""
    faults: int


class GameEnded(Record, frozen=True, tag="end"):
    reason: Literal["complete", "deadline"]


GameRecord = GameStarted | BarPlayed | TurnScored | GameEnded


class Standing(NamedTuple):
    score: Score
    credits: list[float]
    faults: int


@lru_cache(maxsize=64)
def standing_of(grid: Grid, setup: Setup) -> Standing:
    """Of a game's own grid, which is made of tuples."""
    faults = fault_count(faults_of(grid, setup.key, setup.roots))
    return Standing(score_of(grid, setup.mode), credits_of(grid, setup.mode), faults)


@dataclass
class Game:
    start: GameStarted
    turns: list[list[BarPlayed]] = field(default_factory=list)
    """The resolved turns, each by voice."""
    grid: Grid = ((),) * len(VOICES)
    ended: GameEnded | None = None

    @property
    def setup(self) -> Setup:
        return self.start.setup

    @property
    def turn(self) -> int:
        return len(self.turns)

    @property
    def held(self) -> Grid:
        """The grid as the turn opens: every voice holds its last bar."""
        return tuple((*bars, bars[-1] if bars else SILENT) for bars in self.grid)

    def seat_name(self, voice: int) -> str:
        return self.start.seats[self.setup.voices.index(voice)]

    def notes_of(self, voice: int) -> str:
        return next(filter(None, (turn[voice].notes for turn in reversed(self.turns))), "")

    def _apply(self, bars: list[BarPlayed]) -> None:
        grid = self.held
        for bar in bars:
            grid = with_bar(grid, bar.voice, bar.target, bar.steps)
        self.grid = grid
        self.turns.append(sorted(bars, key=lambda bar: bar.voice))

    def resolve(self, bars: list[BarPlayed]) -> TurnScored:
        self._apply(bars)
        score, credits, faults = standing_of(self.grid, self.setup)
        parts, credits = Score(*(round(x, 6) for x in score)), [round(x, 6) for x in credits]
        return TurnScored(self.turn - 1, round(score.piece, 6), parts, tuple(credits), faults)

    def after(self, turns: int) -> "Game":
        earlier = Game(self.start)
        for bars in self.turns[:turns]:
            earlier._apply(bars)
        return earlier


def read_game(path: Path) -> Game:
    """Rebuilt from its bars. A turn that was never scored is left out."""
    start, *records = read_records(path, GameRecord, KIND)
    game, waiting = Game(start), []
    for record in records:
        if isinstance(record, BarPlayed):
            waiting.append(record)
        elif isinstance(record, GameEnded):
            game.ended = record
        elif isinstance(record, TurnScored):
            turn = game.turn
            legal = sorted(bar.voice for bar in waiting if 0 <= bar.target <= turn)
            is_whole = legal == [0, 1, 2, 3] and len(waiting) == 4 and turn < game.setup.bars
            if not is_whole or abs(game.resolve(waiting).piece - record.piece) > _AGREEMENT:
                raise JamError(
                    f"{path}: the bars of turn {turn + 1} do not give its recorded score; "
                    "delete that turn and those after it"
                )
            waiting = []
    return game
