"""The players' parts put together, and the checker's verdict on them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from jamtui.music.faults import Fault, Frame, Part, fault_count, find_faults
from jamtui.studio.band.brief import Brief, Player, frame_of
from jamtui.studio.band.records import Change, Verdict
from jamtui.studio.notation import NotationError, parse_part
from jamtui.text import counted

UNREADABLE = 999
MOST_CHANGES = 12
"""For one player from one reviewer."""


@dataclass(frozen=True)
class Draft:
    brief: Brief
    parts: dict[Player, Part]
    errors: dict[Player, NotationError]

    @cached_property
    def frame(self) -> Frame:
        end = max((part.notes[-1].end for part in self.parts.values()), default=0)
        return frame_of(self.brief, ceil(end / self.brief.beats))

    @cached_property
    def faults(self) -> list[Fault]:
        return find_faults(list(self.parts.values()), self.frame)

    @property
    def count(self) -> int:
        return UNREADABLE if self.errors else fault_count(self.faults)

    def changes(self, faults: Iterable[Fault]) -> tuple[Change, ...]:
        """For every player involved, once for each kind of fault in a bar."""
        texts: dict[object, Fault] = {}
        for fault in faults:
            texts.setdefault((fault.kind, fault.bar or fault.text, frozenset(fault.parts)), fault)
        changes = []
        for player in self.parts:
            own = [fault for fault in texts.values() if player in fault.parts]
            changes += [Change(player, placed(fault)) for fault in own[:MOST_CHANGES]]
        return tuple(changes)


def placed(fault: Fault) -> str:
    return f"bar {fault.bar}: {fault.text}" if fault.bar else fault.text


def assemble(brief: Brief, notation: Mapping[Player, str]) -> Draft:
    parts, errors = {}, {}
    for player in brief.players:
        try:
            parts[player] = parse_part(player, notation.get(player, ""), brief.meter)
        except NotationError as error:
            errors[player] = error
    return Draft(brief, parts, errors)


def check(draft: Draft, round_number: int) -> Verdict:
    """The checker approves only a draft with no fault at all."""
    if draft.errors:
        summary = f"cannot read {', '.join(draft.errors)}"
        errors = draft.errors.items()
        changes = tuple(Change(player, text) for player, e in errors for text in e.repairs())
    else:
        summary, changes = counted(draft.count, "fault"), draft.changes(draft.faults)
    return Verdict(round_number, "checker", draft.count == 0, summary, changes, draft.count)
