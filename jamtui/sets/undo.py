"""The undo and redo stacks: for each card, the patch that takes it back."""

from collections import deque
from typing import NamedTuple

from msgspec.structs import replace

from jamtui.music.patch import Patch, reverse
from jamtui.music.program import Scene
from jamtui.sets.records import (
    AnyChange,
    CardPlayed,
    Hushed,
    Moved,
    PhaseStarted,
    Restored,
    TrackStarted,
)

UNDO_DEPTH = 200

# These are switches and mishaps, not steps of the performance.
_NOT_STEPS = ("desk", "dropped", "tempo")


class Step(NamedTuple):
    card: int
    words: str
    patch: Patch
    bar: int
    """Where it was to land, which a redo keeps to while that is still ahead."""


class UndoHistory:
    def __init__(self) -> None:
        self.done: deque[Step] = deque(maxlen=UNDO_DEPTH)
        self.undone: list[Step] = []

    def note(self, change: AnyChange, before: Scene) -> None:
        """Remember what a change is about to replace."""
        words = change.words if isinstance(change, CardPlayed | Restored) else _words(change)
        why = change.why if isinstance(change, Restored) else None
        if why in _NOT_STEPS or (isinstance(change, Moved) and change.patch.desk):
            return
        if why == "undo":
            if self.done:
                step = self.done.pop()
                self.undone.append(step._replace(patch=reverse(step.patch, before)))
            return
        if why == "redo" and self.undone:
            words = self.undone.pop().words
        else:
            self.undone.clear()
        if not self.done or self.done[-1].card != change.card:
            self.done.append(Step(change.card, words, Patch(progress=before.progress), change.bar))
        step = self.done[-1]
        bar = change.bar if isinstance(change, PhaseStarted) else step.bar
        self.done[-1] = step._replace(
            patch=_merged(step.patch, _taking_back(change, before)), bar=bar
        )

    def forget(self, card: int) -> None:
        kept = (step for step in self.done if step.card != card)
        self.done = deque(kept, maxlen=UNDO_DEPTH)


def _words(change: AnyChange) -> str:
    return change.reason if isinstance(change, Moved) else "hush"


def _taking_back(change: AnyChange, before: Scene) -> Patch:
    match change:
        case Moved() | Restored():
            return reverse(change.patch, before)
        case TrackStarted():
            return Patch(track=before.track, plan=before.plan)
        case Hushed():
            # After one hush on top of another, what comes back is what the first one silenced.
            return Patch(
                {
                    channel: replace(line, muted=line.muted and channel not in before.hushed)
                    for channel, line in before.lines.items()
                }
            )
    return Patch()


def _merged(first: Patch, later: Patch) -> Patch:
    """The earliest state wins, since that is what the card found."""
    return replace(
        first,
        lines=later.lines | first.lines,
        track=first.track or later.track,
        plan=first.plan or later.plan,
    )
