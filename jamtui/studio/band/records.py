"""The records of a song's journal, and the state that they add up to."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from jamtui.agents.providers.values import Exchange
from jamtui.sets.records import FORMAT
from jamtui.studio.band.brief import Brief, Player

Reviewer = Literal["checker", "critic"]
Ending = Literal["approved", "tolerated", "stopped", "failed"]


class Record(Struct, tag_field="type", frozen=True, kw_only=True):
    pass


class Work(Record, frozen=True, kw_only=True):
    source: Literal["builtin", "model", "kept"] = "builtin"
    exchanges: tuple[Exchange, ...] = ()


class SongStarted(Record, frozen=True, tag="song"):
    request: str
    seed: int
    model: str
    version: str
    format: int = FORMAT


class Briefed(Work, frozen=True, tag="brief"):
    brief: Brief


class RoundOpened(Record, frozen=True, tag="round"):
    round: int


class PartWritten(Work, frozen=True, tag="part"):
    round: int
    player: Player
    notation: str
    remark: str = ""


class Change(Struct, frozen=True):
    """What a reviewer asks of one player."""

    player: Player
    text: str


class Verdict(Work, frozen=True, tag="verdict"):
    round: int
    by: Reviewer
    approve: bool
    summary: str
    changes: tuple[Change, ...] = ()
    faults: int | None = None
    """The checker's count."""


class Settled(Record, frozen=True, tag="settled"):
    ending: Ending
    round: int
    """The round whose draft is the song; the last one, if none could be read."""


class Published(Record, frozen=True, tag="published"):
    pass


SongRecord = SongStarted | Briefed | RoundOpened | PartWritten | Verdict | Settled | Published


@dataclass
class Round:
    number: int
    parts: dict[Player, PartWritten] = field(default_factory=dict)
    verdicts: dict[Reviewer, Verdict] = field(default_factory=dict)

    @property
    def notation(self) -> dict[Player, str]:
        return {player: part.notation for player, part in self.parts.items()}

    def changes_for(self, player: Player) -> list[str]:
        changes = (change for verdict in self.verdicts.values() for change in verdict.changes)
        return list(dict.fromkeys(change.text for change in changes if change.player == player))


@dataclass
class Song:
    start: SongStarted
    briefed: Briefed | None = None
    rounds: list[Round] = field(default_factory=list)
    settled: Settled | None = None
    published: bool = False

    @property
    def brief(self) -> Brief:
        assert self.briefed, "no round opens before the brief"
        return self.briefed.brief

    def take(self, record: SongRecord) -> None:
        """Work for any round but the open one is ignored, and so is a second copy."""
        match record:
            case Briefed() if not self.briefed:
                self.briefed = record
            case RoundOpened() if self.briefed and record.round == len(self.rounds) + 1:
                self.rounds.append(Round(record.round))
            case PartWritten() if self._is_open(record.round):
                self.rounds[-1].parts.setdefault(record.player, record)
            case Verdict() if self._is_open(record.round):
                self.rounds[-1].verdicts.setdefault(record.by, record)
            case Settled() if not self.settled and 0 < record.round <= len(self.rounds):
                self.settled = record
            case Published() if self.settled:
                self.published = True

    def _is_open(self, number: int) -> bool:
        return not self.settled and 0 < number == len(self.rounds)
