"""A place in a recording, and the ways to move it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jamtui.sets import records as r
from jamtui.sets.recording import Recording
from jamtui.sets.step import Step
from jamtui.text import one_line


class Filter(NamedTuple):
    name: str
    passes: Callable[[Step], object]


EVERY_STEP = Filter("", lambda _step: True)
OWN_MOVES = Filter("your own moves", lambda step: step.is_own)
BOOKMARKS = Filter("bookmarks", lambda step: step.bookmarks)
SURPRISES = Filter("surprises", lambda step: step.surprise)


def on_channel(channel: str) -> Filter:
    return Filter(f"moves on {one_line(channel, 20)}", lambda step: channel in step.channels)


def holding(text: str) -> Filter:
    """Steps whose reasons, code, title, phase or bookmarks hold every word, in any letter case."""
    words = text.casefold().split()

    def passes(step: Step) -> bool:
        told = " ".join(_texts(step)).casefold()
        return all(word in told for word in words)

    return Filter(f"“{one_line(text, 24)}”", passes)


def _texts(step: Step) -> Iterator[str]:
    for record in (*step.changes, *step.during):
        match record:
            case r.Moved():
                yield from (record.op, record.role or "", record.name, record.reason)
                yield from filter(None, record.code.values())
            case r.CardPlayed():
                yield from (record.words, (record.surprise or "").replace("_", " "))
            case r.Restored(words=text) | r.Bookmarked(label=text):
                yield text
            case r.TrackStarted(title=title) | r.PhaseStarted(phase=title):
                yield title
            case r.Hushed():
                yield "hush"


class Cursor:
    """Each way of moving returns the index that it leads to, or None if there is none."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.index = 0
        self.filter = EVERY_STEP

    @property
    def step(self) -> Step:
        return self.recording.steps[self.index]

    def by_step(self, way: int, wanted: Filter | None = None) -> int | None:
        steps, passes = self.recording.steps, (wanted or self.filter).passes
        onward = range(self.index + way, len(steps) if way > 0 else -1, way)
        return next((index for index in onward if passes(steps[index])), None)

    def by_phase(self, way: int) -> int | None:
        return self._among(self.recording.phase_starts, way)

    def by_track(self, way: int) -> int | None:
        return self._among(self.recording.track_starts, way)

    def nearest(self, wanted: Filter) -> int | None:
        """Here or later if it can be, and otherwise earlier."""
        if wanted.passes(self.step):
            return self.index
        return self.by_step(1, wanted) or self.by_step(-1, wanted)

    def _among(self, starts: Sequence[int], way: int) -> int | None:
        place = bisect_right(starts, self.index) if way > 0 else bisect_left(starts, self.index) - 1
        return starts[place] if 0 <= place < len(starts) else None
