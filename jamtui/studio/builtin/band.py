"""The band with no model. The same request and seed always give the same song."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from jamtui.music.faults import Note, Part, fault_count, find_faults
from jamtui.studio.band.brief import Brief, Player, frame_of
from jamtui.studio.band.draft import Draft, assemble
from jamtui.studio.band.records import Briefed, PartWritten, Song, Verdict
from jamtui.studio.builtin.arranger import arrange
from jamtui.studio.builtin.backing import write_bass, write_drums, write_harmony
from jamtui.studio.builtin.critic import criticise
from jamtui.studio.builtin.mending import mend
from jamtui.studio.builtin.tune import write_tune
from jamtui.studio.notation import parse_part, write_part
from jamtui.text import counted

_WRITERS = {"lead": write_tune, "harmony": write_harmony, "bass": write_bass, "drums": write_drums}
_TAKES = 6


class BuiltinBand:
    async def arrange(self, song: Song) -> Briefed:
        return Briefed(arrange(song.start.request, _random(song, "arranger")))

    async def play(self, song: Song, player: Player, changes: list[str]) -> PartWritten:
        brief, current = song.brief, song.rounds[-1]
        if current.number == 1:
            part, remark = _first_part(brief, player, _random(song, player)), ""
        else:
            # Each hears the mends made before its own, so that no two can undo each other.
            heard = assemble(brief, song.rounds[-2].notation | current.notation)
            part, remark = _revised(heard, player)
        return PartWritten(current.number, player, _written(part.notes, brief), remark)

    async def review(self, song: Song, draft: Draft) -> Verdict:
        return criticise(draft, len(song.rounds))


def _random(song: Song, member: str) -> Random:
    return Random(f"{song.start.seed} {member} {song.start.request.lower().split()}")


def _written(notes: Sequence[Note], brief: Brief) -> str:
    return write_part(notes, brief.meter, brief.bars, frame_of(brief).key)


def _first_part(brief: Brief, player: Player, random: Random) -> Part:
    """The first take with no fault of its own, or else the best."""
    takes = []
    for _ in range(_TAKES):
        notation = _written(_WRITERS[player](brief, random), brief)
        part = parse_part(player, notation, brief.meter)
        faults = find_faults([part], frame_of(brief))
        count = fault_count(f for f in faults if f.kind not in ("empty_bar", "unresolved_ending"))
        takes.append((count, part))
        if not count:
            break
    return min(takes, key=lambda take: take[0])[1]


def _revised(heard: Draft, player: Player) -> tuple[Part, str]:
    old = heard.parts[player]
    new = mend(heard, player) if old.pitched else old
    if replace(heard, parts=heard.parts | {player: new}).count >= heard.count:
        return old, "left its part as it was"
    moved = sum(before != after for before, after in zip(old.notes, new.notes, strict=True))
    return new, f"moved {counted(moved, 'note')}"
