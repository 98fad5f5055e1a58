"""The state of a set, as a fold over its records. Playing, resuming and replay all use it."""

from bisect import insort
from collections import deque
from typing import NamedTuple

from msgspec.structs import replace

from jamtui.music.moves import Move
from jamtui.music.program import Scene
from jamtui.sets.landing import channels_of, land
from jamtui.sets.records import (
    AnyChange,
    AnyRecord,
    Cancelled,
    Change,
    ClockSet,
    Evaluated,
    Hushed,
    Moved,
    Offered,
    Rejected,
    Restored,
    SnapshotStored,
    TrackStarted,
)
from jamtui.sets.undo import UndoHistory

REJECTIONS_KEPT = 12


class Landed(NamedTuple):
    change: AnyChange
    scene: Scene
    """The scene just after it."""


class Fold:
    def __init__(self, *, foresees: bool = True) -> None:
        self._foresees = foresees
        """Reading the past needs neither `next` nor `history`, which are half of the work."""
        self.now = Scene()
        """What sounds."""
        self.next = Scene()
        """What will sound once the queue has landed."""
        self.queue: list[AnyChange] = []
        self.position = 0.0
        self.history = UndoHistory()
        self.snapshots: dict[int, Scene] = {}
        self.rejections: deque[Move] = deque(maxlen=REJECTIONS_KEPT)
        self.definitions: dict[str, None] = {}
        """The performer's `let` and `import` statements, in the order last run."""
        self.cycle_offset = 0
        """Tidal's cycle less the set's bar."""
        self.last_card = 0
        self.last_move = 0

    def advance(self, position: float) -> list[Landed]:
        """Land every change whose time has come."""
        self.position = max(self.position, position)
        landed = []
        while self.queue and self.queue[0].position <= self.position:
            change = self.queue.pop(0)
            self.now = land(self.now, change)
            landed.append(Landed(change, self.now))
        return landed

    def apply(self, record: AnyRecord) -> list[Landed]:
        """Take in the next record of the journal; returns what landed meanwhile."""
        landed = self.advance(record.at)
        if isinstance(record, Moved | Rejected):
            self.last_move = max(self.last_move, record.id)
        match record:
            case Change():
                self._enqueue(record)
            case Cancelled():
                self._cancel(record)
            case Rejected(by="human"):
                self.rejections.append(record.move())
                self.last_card = max(self.last_card, record.card)
            case Offered():
                self.last_card = max(self.last_card, *(c.card for c in record.candidates))
            case SnapshotStored():
                self.snapshots[record.slot] = record.scene
            case Evaluated(kind="definition", error=None):
                self.definitions.pop(record.code, None)
                self.definitions[record.code] = None
            case ClockSet():
                self.cycle_offset = record.cycle - record.bar
        return landed + self.advance(record.at) if isinstance(record, Change) else landed

    def timeline(self) -> list[tuple[float, Scene]]:
        """The scene now, then the scene from each position at which the queue changes it."""
        scenes = {float("-inf"): self.now}
        scene = self.now
        for change in self.queue:
            scene = scenes[change.position] = land(scene, change)
        return list(scenes.items())

    def _enqueue(self, change: AnyChange) -> None:
        self.last_card = max(self.last_card, change.card)
        if isinstance(change, Hushed):
            for waiting in self.queue:
                self.history.forget(waiting.card)
            self._keep([])
        if self._foresees:
            self.history.note(change, self.next)
        if isinstance(change, Restored) and change.undoes is not None:
            self._keep(self.surviving_undo(change.undoes, change.position))
        if isinstance(change, TrackStarted):
            self.rejections.clear()
        if self.queue and change.position < self.queue[-1].position:
            insort(self.queue, change, key=lambda waiting: waiting.position)
            self._keep(self.queue)
        else:
            self.queue.append(change)
            if self._foresees:
                self.next = land(self.next, change)

    def surviving_undo(self, card: int, position: float) -> list[AnyChange]:
        """The queue without what an undo at this position can still stop of a card."""
        return [c for c in self.queue if c.card != card or c.position < position]

    def _cancel(self, record: Cancelled) -> None:
        if record.channel is None:
            self.history.forget(record.card)
            self._keep([change for change in self.queue if change.card != record.card])
        else:
            self._keep([_sparing(change, record) for change in self.queue])

    def _keep(self, queue: list[AnyChange]) -> None:
        self.queue = queue
        self.next = self.timeline()[-1][1]


def _sparing(change: AnyChange, cancelled: Cancelled) -> AnyChange:
    """The change, leaving alone the channel that the performer has since written on."""
    if change.card != cancelled.card or cancelled.channel not in channels_of(change):
        return change
    assert isinstance(change, Moved | Restored)
    lines = {name: line for name, line in change.patch.lines.items() if name != cancelled.channel}
    code = {name: text for name, text in change.code.items() if name != cancelled.channel}
    return replace(change, patch=replace(change.patch, lines=lines), code=code)
