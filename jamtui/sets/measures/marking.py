"""Marks each move that landed against what came before it. The measures add the marks up."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from jamtui.errors import JamError
from jamtui.music.anatomy import Slot, anatomy_of
from jamtui.music.fit import suits
from jamtui.music.library import load_style
from jamtui.music.moves import AGENT_OPS
from jamtui.music.program import Line, Past
from jamtui.music.validator import undoes
from jamtui.pattern.errors import PatternError
from jamtui.pattern.mini import parse_mini, print_mini
from jamtui.sets.measures.figures import edit_distance
from jamtui.sets.measures.reasons import is_consistent
from jamtui.sets.records import Moved
from jamtui.sets.step import Played, Step

REPETITION_WINDOW = 24
_MOST_TOKENS = 400
_TOKEN = re.compile(r"-?[\w.#']+|\S")


class Mark(NamedTuple):
    """None is where a measure has nothing to say of the move."""

    move: Moved
    novel: list[bool]
    """For each pattern that it wrote."""
    repeats: bool | None
    fits: bool | None
    distances: list[int]
    """For each melodic slot that it rewrote."""
    consistent: bool | None


class Marker:
    """Give it every step of a set, in order."""

    def __init__(self) -> None:
        self._known: set[str] = set()
        self._styles: set[str] = set()
        self._recent: deque[Past] = deque(maxlen=REPETITION_WINDOW)

    def marks(self, step: Step) -> list[Mark]:
        track = step.scene.track
        if track and track.style not in self._styles:
            self._styles.add(track.style)
            self._known.update(map(_spelled, _patterns_in_blocks(track.style)))
        return [self._mark(step, played) for played in step.played()]

    def _mark(self, step: Step, played: Played) -> Mark:
        record, before, after = played
        old, new = before.lines.get(record.channel), after.lines.get(record.channel)
        was = {slot.name: slot.string.text for slot in _slots(old)}
        written = list(_written(record, was, _slots(new)))
        novel = [_spelled(slot.string.text) not in self._known for slot in written]
        self._known.update(_spelled(slot.string.text) for slot in _slots(new))
        has_rule = after.plan is not None and record.op in AGENT_OPS
        return Mark(
            record,
            novel,
            None if _is_arc_mute(step, record) else self._repeats(record, old, new),
            suits(after.phase, record.move()) if has_rule else None,
            [
                edit_distance(_tokens(was[slot.name]), _tokens(slot.string.text))
                for slot in written
                if slot.kind in ("degrees", "notes") and slot.name in was
            ],
            None if record.source == "human" else is_consistent(played),
        )

    def _repeats(self, record: Moved, old: Line | None, new: Line | None) -> bool:
        move = record.move()
        repeats = any(
            move.same_as(past.move)
            or (past.move.channel == move.channel != "" and undoes(move, new, past))
            for past in self._recent
        )
        self._recent.append(Past(move, old.code if old else None))
        return repeats


def _is_arc_mute(step: Step, record: Moved) -> bool:
    by_choice = any(card.judged and card.card == record.card for card in step.candidates)
    switched = record.patch.desk is not None or step.card is None
    return record.op in ("mute", "unmute") and not (by_choice or switched)


def _written(record: Moved, was: dict[str, str], slots: tuple[Slot, ...]) -> Iterable[Slot]:
    """Read from the line that landed, since the performer may have edited the card."""
    if record.op == "add":
        return slots[:1] if record.value else ()
    if record.op in ("set_pattern", "write"):
        return (slot for slot in slots if was.get(slot.name) != slot.string.text)
    return ()


def _slots(line: Line | None) -> tuple[Slot, ...]:
    with suppress(PatternError):
        return anatomy_of(line.code).slots if line else ()
    return ()


def _patterns_in_blocks(style: str) -> Iterator[str]:
    """None, for a style that this machine lacks."""
    with suppress(JamError):
        for block in load_style(style).blocks:
            yield from (*block.variants, *block.code.split('"')[1::2])


def _spelled(pattern: str) -> str:
    """One spelling for patterns that differ only in their spaces or outer brackets."""
    with suppress(PatternError):
        pattern = print_mini(parse_mini(pattern))
    while (inner := re.fullmatch(r"\[(.*)\]", pattern)) and _is_balanced(inner[1]):
        pattern = inner[1]
    return pattern


def _is_balanced(text: str) -> bool:
    depth = 0
    return all((depth := depth + (sign == "[") - (sign == "]")) >= 0 for sign in text)


def _tokens(pattern: str) -> list[str]:
    return _TOKEN.findall(_spelled(pattern))[:_MOST_TOKENS]
