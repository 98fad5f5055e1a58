"""What a recorded set played, in time order, read as a stream."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jamtui.errors import JamError, UsageError
from jamtui.music.program import Scene
from jamtui.pattern.errors import PatternError
from jamtui.pattern.query import onsets
from jamtui.sets.fold import Fold, Landed
from jamtui.sets.journal import read_journal
from jamtui.sets.records import ClockSet, Evaluated, Stopped, TrackStarted
from jamtui.sound.definitions import Definitions
from jamtui.sound.osc import Controls, play_controls
from jamtui.sound.schedule import expressions
from jamtui.sound.timeline import DEFAULT_CPS
from jamtui.text import counted, one_line


class Stretch(NamedTuple):
    """Some bars through which nothing changes. Bars are the set's own."""

    start: float
    end: float
    scene: Scene
    track: int
    """Counted from 1."""
    cycle_offset: int
    definitions: Definitions
    seconds: float = 0.0
    """When it starts, from the first sound."""

    @property
    def cps(self) -> float:
        return self.scene.track.cps if self.scene.track else DEFAULT_CPS

    def seconds_at(self, bar: float) -> float:
        return self.seconds + (bar - self.start) / self.cps


class Note(NamedTuple):
    bar: float
    end: float
    """The bar on which its step ends."""
    seconds: float
    """Its place on the grid; any `nudge` is still among the controls."""
    channel: str
    role: str | None
    controls: Controls
    """As `/dirt/play` takes them."""


class Performance:
    """A set, or one track of it, from its first sound to its last. No code is ever run."""

    def __init__(self, journal: Path, track: int | None = None) -> None:
        self._journal, self._track = journal, track
        self._unplayed: dict[tuple[str, str], str] = {}

    @property
    def unplayed(self) -> list[str]:
        """A sentence for each line that `notes` has had to leave out so far."""
        return list(self._unplayed.values())

    def seconds(self) -> float:
        return max(stretch.seconds_at(stretch.end) for stretch in self.stretches())

    def stretches(self) -> Iterator[Stretch]:
        """Those in which something sounds. A hush leaves a gap; a resumed set leaves none."""
        seconds, tracks = None, 0
        for stretch in _all_stretches(self._journal):
            tracks = stretch.track
            if self._track not in (None, stretch.track):
                continue
            if _sounds(stretch):
                seconds = seconds or 0.0
                yield stretch._replace(seconds=seconds)
            if seconds is not None:
                seconds += (stretch.end - stretch.start) / stretch.cps
        if self._track is not None and not 1 <= self._track <= tracks:
            has = counted(tracks, "track")
            raise UsageError(f"there is no track {self._track}; {self._journal} has {has}")
        if seconds is None:
            raise JamError(f"nothing was played there; {self._journal} has no sound to export")

    def notes(self) -> Iterator[Note]:
        for stretch in self.stretches():
            yield from self.notes_in(stretch)

    def notes_in(self, stretch: Stretch) -> Iterator[Note]:
        sources = expressions([(-math.inf, stretch.scene)], stretch.cycle_offset)
        for bar in range(math.floor(stretch.start), math.ceil(stretch.end)):
            notes: list[Note] = []
            for channel, source in list(sources.items()):
                try:
                    notes += _notes_of(stretch, channel, source, bar)
                except PatternError as error:
                    del sources[channel]
                    why = one_line(error.message)
                    told = f"{one_line(channel)} is left out from bar {bar}: {why}"
                    self._unplayed.setdefault((channel, why), told)
            yield from sorted(notes, key=lambda note: note.bar)


def _sounds(stretch: Stretch) -> bool:
    fading = (gone.fade.end > stretch.start for gone in stretch.scene.leaving.values())
    return bool(stretch.scene.heard()) or any(fading)


def _notes_of(stretch: Stretch, channel: str, source: str, bar: int) -> Iterator[Note]:
    scene, offset = stretch.scene, stretch.cycle_offset
    role = (scene.lines.get(channel) or scene.leaving[channel].line).role
    for event in onsets(stretch.definitions.expand(source), bar + offset, bar + offset + 1):
        begin, end = float(event.begin - offset), float(event.end - offset)
        controls = play_controls(event, channel, stretch.cps)
        if controls and stretch.start <= begin < stretch.end:
            yield Note(begin, end, stretch.seconds_at(begin), channel, role, controls)


def _all_stretches(journal: Path) -> Iterator[Stretch]:
    now = Stretch(0, 0, Scene(), 0, 0, Definitions())
    for turn in _turns(journal):
        if turn.start > now.start:
            yield now._replace(end=turn.start)
        now = turn._replace(start=max(turn.start, now.start))


def _turns(journal: Path) -> Iterator[Stretch]:
    """The opening of each stretch, and last the end of the set."""
    fold, definitions, track, stopped = Fold(), Definitions(), 0, False

    def turn(position: float, scene: Scene) -> Stretch:
        return Stretch(position, position, scene, track, fold.cycle_offset, definitions)

    def landing(landed: list[Landed]) -> Iterator[Stretch]:
        nonlocal track
        for change, scene in landed:
            track += isinstance(change, TrackStarted)
            yield turn(change.position, scene)

    for record in read_journal(journal):
        # What was due lands first, under the clock that it had then.
        yield from landing(fold.advance(record.at))
        yield from landing(fold.apply(record))
        match record:
            case Evaluated(kind="definition", error=None):
                with suppress(PatternError):
                    definitions = definitions.with_statement(record.code)
            case ClockSet():
                yield turn(fold.position, fold.now)
        stopped = isinstance(record, Stopped)
    if not stopped:
        # A set that was killed says nothing of its end, but had already sent what it had queued.
        last = max(fold.position, fold.timeline()[-1][0])
        yield from landing(fold.advance(math.floor(last) + 1))
    yield turn(fold.position, fold.now)
