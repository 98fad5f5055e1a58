"""The rounds of writing and review. Every step is recorded before the next one is taken."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from jamtui.studio.band.brief import Player
from jamtui.studio.band.draft import Draft, assemble, check
from jamtui.studio.band.records import (
    Briefed,
    PartWritten,
    Round,
    RoundOpened,
    Settled,
    Song,
    SongRecord,
    Verdict,
)

TOLERANCE = 8
"""The most faults with which the critic's approval settles a song."""
BUDGET = 3
"""Rounds that could be read."""
CEILING = 2 * BUDGET

# All start at once. Those who finish at once do so in this order, which spares the tune.
_CALLING_ORDER: tuple[Player, ...] = ("harmony", "bass", "lead", "drums")

Keep = Callable[[SongRecord], None]


class Band(Protocol):
    async def arrange(self, song: Song) -> Briefed: ...

    async def play(self, song: Song, player: Player, changes: list[str]) -> PartWritten:
        """The part for the open round: a first one, or the last round's with these changes."""

    async def review(self, song: Song, draft: Draft) -> Verdict: ...


async def produce(song: Song, band: Band, keep: Keep) -> Settled:
    """Do whatever the song's records show to be still undone, until it is settled."""

    def record(step: SongRecord) -> None:
        song.take(step)
        keep(step)

    if not song.briefed:
        record(await band.arrange(song))
    if not song.rounds:
        record(RoundOpened(1))
    while not song.settled:
        current = song.rounds[-1]
        await _gather_parts(song, band, record)
        draft = assemble(song.brief, current.notation)
        if "checker" not in current.verdicts:
            record(check(draft, current.number))
        if "critic" not in current.verdicts and not draft.errors:
            record(await band.review(song, draft))
        record(settlement(song.rounds) or RoundOpened(current.number + 1))
    return song.settled


async def _gather_parts(song: Song, band: Band, record: Keep) -> None:
    current = song.rounds[-1]

    async def write(player: Player) -> None:
        last = song.rounds[-2] if current.number > 1 else None
        changes = last.changes_for(player) if last else []
        if last and not changes:
            record(PartWritten(current.number, player, last.notation[player], source="kept"))
        else:
            record(await band.play(song, player, changes))

    missing = set(song.brief.players) - current.parts.keys()
    calls = (write(player) for player in _CALLING_ORDER if player in missing)
    # One player's failure waits for the others, whose answers have been paid for.
    for failure in await asyncio.gather(*calls, return_exceptions=True):
        if failure:
            raise failure


def settlement(rounds: list[Round]) -> Settled | None:
    """How the song ends after these reviewed rounds, if it does."""
    last = rounds[-1]
    checker, critic = last.verdicts["checker"], last.verdicts.get("critic")
    if critic and critic.approve and (checker.faults or 0) <= TOLERANCE:
        return Settled("approved" if checker.approve else "tolerated", last.number)
    readable = [past for past in rounds if "critic" in past.verdicts]
    if len(readable) < BUDGET and len(rounds) < CEILING:
        return None
    return Settled("stopped", readable[-1].number) if readable else Settled("failed", last.number)
