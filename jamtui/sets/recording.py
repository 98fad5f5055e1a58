"""A recorded set as a list of steps, each with the scene that it left, for stepping either way."""

import gc
import math
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from jamtui.errors import UsageError
from jamtui.music.program import Scene
from jamtui.sets import records as r
from jamtui.sets.fold import Fold, Landed
from jamtui.sets.journal import read_journal
from jamtui.sets.step import Round, Step
from jamtui.text import counted

_TURNS = (r.PhaseStarted, r.TrackStarted)


class Recording:
    """Scenes share whatever they have in common, so keeping them all costs little."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.steps: list[Step] = []
        self.track_starts: list[int] = []
        self.phase_starts: list[int] = []
        self.marked: dict[int, Step] = {}
        """The steps with a surprise or a bookmark, by index."""
        self.prelude: list[r.AnyRecord] = []
        """What was written before anything landed."""
        self.exchanges: dict[int, r.Exchanged] = {}
        self.prompts: dict[str, str] = {}
        self.end = 0.0
        """The position at which it stopped."""
        self._rounds: dict[int, Round] = {}
        self._cards: dict[int, r.CardPlayed] = {}
        self._rejected: list[r.Rejected] = []
        self._offset = 0
        self._definitions: tuple[str, ...] = ()
        # Nothing built here holds a cycle, and looking for one would take longer than the reading.
        gc.disable()
        try:
            self._read(read_journal(path))
        finally:
            gc.freeze()
            gc.enable()

    @property
    def seconds(self) -> float:
        return self.steps[-1].seconds_at(self.end) if self.steps else 0.0

    def index_at(self, position: float) -> int:
        """The step that sounds at a position, or else the first."""
        return max(0, bisect_right(self.steps, position, key=lambda step: step.position) - 1)

    def end_of(self, step: Step) -> float:
        later = step.index + 1
        return self.steps[later].position if later < len(self.steps) else self.end

    def track(self, number: int | None) -> list[Step]:
        """The steps of a track, counted from 1, or of them all."""
        if number is None:
            return self.steps
        if not 1 <= number <= len(self.track_starts):
            has = counted(len(self.track_starts), "track")
            raise UsageError(f"there is no track {number}; {self.path} has {has}")
        start, stop = [*self.track_starts[number - 1 : number + 1], len(self.steps)][:2]
        return self.steps[start:stop]

    def exchanges_behind(self, step: Step) -> list[r.Exchanged]:
        ids = step.offer.exchanges if step.offer else ()
        return [self.exchanges[number] for number in ids if number in self.exchanges]

    def _read(self, records: Iterable[r.AnyRecord]) -> None:
        fold, record = Fold(foresees=False), None
        for record in records:
            for landed in fold.apply(record):
                self._land(landed)
            if not isinstance(record, r.Change):
                self._note(record, fold)
        if not isinstance(record, r.Stopped):
            # A set that was killed says nothing of its end, but had sent what it had queued.
            for landed in fold.advance(math.floor(max(fold.position, fold.timeline()[-1][0])) + 1):
                self._land(landed)
        self.end = fold.position

    def _note(self, record: r.AnyRecord, fold: Fold) -> None:
        (self.steps[-1].during if self.steps else self.prelude).append(record)
        match record:
            case r.Offered():
                self._rounds[record.chosen] = Round(record, tuple(self._rejected))
                self._rejected.clear()
            case r.Rejected():
                self._rejected.append(record)
            case r.Exchanged():
                self.exchanges[record.id] = record
            case r.PromptStored():
                self.prompts[record.id] = record.text
            case r.Bookmarked() if self.steps:
                self.marked[self.steps[-1].index] = self.steps[-1]
            case r.ClockSet():
                self._offset = fold.cycle_offset
            case r.Evaluated(kind="definition", error=None):
                self._definitions = tuple(fold.definitions)

    def _land(self, landed: Landed) -> None:
        change, scene = landed
        if scene.plan and not 0 <= scene.progress.section < len(scene.plan.arc):
            # Only a journal with a line deleted has a phase outside its plan.
            scene = replace(scene, plan=None)
        step = self.steps[-1] if self.steps else None
        position = max(change.position, step.position) if step else change.position
        if step is None or step.position != position or step.changes[0].card != change.card:
            step = self._open_step(step, change.card, position)
        step.changes.append(change)
        step.scenes.append(scene)
        if isinstance(change, r.CardPlayed):
            step.card = self._cards[change.card] = change
            if change.surprise:
                self.marked[step.index] = step
        elif isinstance(change, _TURNS):
            self._turn(step, change)

    def _turn(self, step: Step, change: r.PhaseStarted | r.TrackStarted) -> None:
        if self.phase_starts[-1] != step.index:
            self.phase_starts.append(step.index)
        # A switch or a hush that came before the first track belongs to that track.
        follows_one = isinstance(change, r.TrackStarted) and step.before.track
        if follows_one and self.track_starts[-1] != step.index:
            self.track_starts.append(step.index)
            step.track += 1

    def _open_step(self, last: Step | None, card: int, position: float) -> Step:
        if last is None:
            self.track_starts.append(0)
            self.phase_starts.append(0)
        step = Step(
            index=len(self.steps),
            position=position,
            seconds=last.seconds_at(position) if last else 0.0,
            track=last.track if last else 1,
            cycle_offset=self._offset,
            definitions=self._definitions,
            round=self._rounds.pop(card, None),
            card=self._cards.get(card),
            scenes=[last.scene if last else Scene()],
        )
        self.steps.append(step)
        if step.surprise:
            self.marked[step.index] = step
        return step
