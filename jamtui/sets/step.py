"""One step of a recorded set: what one card did at one moment, and how it was chosen."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from jamtui.music.moves import Source
from jamtui.music.patch import Patch
from jamtui.music.program import Scene, Track
from jamtui.music.wording import subject_of, verb_of
from jamtui.sets import records as r
from jamtui.sets.landing import channels_of
from jamtui.sound.timeline import DEFAULT_CPS
from jamtui.text import one_line

SOURCE_NAMES: dict[Source, str] = {
    "model": "model",
    "builtin": "built-in",
    "cue": "cue",
    "human": "human",
}
_DECIDERS = {"accepted": "you chose", "edited": "you edited", "auto": "Auto played"}
_OWNERS = {"model": "the model's idea", "builtin": "a built-in idea", "cue": "the plan's cue"}


class Round(NamedTuple):
    offer: r.Offered
    rejected: tuple[r.Rejected, ...]
    """The moves that were turned down since the choice before."""


class Played(NamedTuple):
    """A move that landed, between the scenes on each side of it."""

    record: r.Moved
    before: Scene
    after: Scene


class Step(Struct, kw_only=True, eq=False):
    index: int
    position: float
    seconds: float
    """From the first step."""
    track: int
    cycle_offset: int
    definitions: tuple[str, ...]
    round: Round | None
    """A card that lands over several bars has this on its first step only."""
    card: r.CardPlayed | None = None
    changes: list[r.AnyChange] = []
    scenes: list[Scene]
    """The scene before its first change, then after each."""
    during: list[r.AnyRecord] = []
    """The other records that were written until the next step."""

    @property
    def bar(self) -> int:
        return max(1, int(self.position))

    @property
    def before(self) -> Scene:
        return self.scenes[0]

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    @property
    def cps(self) -> float:
        return self.scene.track.cps if self.scene.track else DEFAULT_CPS

    @property
    def offer(self) -> r.Offered | None:
        return self.round.offer if self.round else None

    @property
    def candidates(self) -> list[r.Candidate]:
        """The card that was played, then its rivals by their odds."""
        played = self.changes[0].card
        on_table = self.offer.candidates if self.offer else ()
        return sorted(on_table, key=lambda c: (c.card != played, not c.moves, c.judged, -c.odds))

    @property
    def surprise(self) -> str | None:
        return self.card.surprise if self.card else None

    @property
    def starts_track(self) -> bool:
        return any(isinstance(change, r.TrackStarted) for change in self.changes)

    @property
    def bookmarks(self) -> list[r.Bookmarked]:
        return [record for record in self.during if isinstance(record, r.Bookmarked)]

    @property
    def channels(self) -> list[str]:
        """Those whose line it changes, starts or stops."""
        before, after = self.before, self.scene
        named = (channel for change in self.changes for channel in channels_of(change))
        return [
            channel
            for channel in dict.fromkeys([*named, *after.lines])
            if before.lines.get(channel) != after.lines.get(channel)
            or before.is_heard(channel) != after.is_heard(channel)
        ]

    @property
    def source(self) -> Source:
        return self.card.source if self.card else "human"

    @property
    def is_mishap(self) -> bool:
        """Tidal dropped a line, or something else set the tempo."""
        first = self.changes[0]
        return isinstance(first, r.Restored) and first.why in ("dropped", "tempo")

    @property
    def is_own(self) -> bool:
        """The performer wrote it, edited it or did it by hand."""
        edited = self.card is not None and self.card.decision == "edited"
        return edited or (self.source == "human" and not self.is_mishap)

    @property
    def words(self) -> str:
        """Why, on one printable line."""
        match self.card or self.changes[-1]:
            case r.CardPlayed(words=words) | r.Restored(words=words) | r.Moved(reason=words):
                return one_line(words)
            case r.TrackStarted(title=words) | r.PhaseStarted(reason=words):
                return one_line(words)
        return "hush"

    @property
    def reasons(self) -> dict[str, str]:
        """Each channel's own reason, where the step's words do not give it."""
        reasons = {move.channel: one_line(move.reason) for move, _, _ in self.played()}
        return {c: why for c, why in reasons.items() if c and why and why != self.words}

    @property
    def who(self) -> str:
        if self.card and self.card.source != "human":
            return f"{_DECIDERS[self.card.decision]} {_OWNERS[self.card.source]}"
        return "it happened in Tidal" if self.is_mishap else "you did it"

    def seconds_at(self, position: float) -> float:
        return self.seconds + (position - self.position) / self.cps

    def played(self) -> Iterator[Played]:
        """A move whose channel the performer wrote on first is left with nothing to do."""
        for change, before, after in zip(self.changes, self.scenes, self.scenes[1:], strict=False):
            if isinstance(change, r.Moved) and change.patch != Patch(fade=change.patch.fade):
                yield Played(change, before, after)


def move_words(record: r.Moved | r.Rejected) -> str:
    """`d5 lead new notes`."""
    return one_line(f"{subject_of(record.channel, record.role)} {verb_of(record.move())}")


def track_of(steps: Iterable[Step]) -> Track | None:
    """The first that they play. A switch may be thrown before it starts."""
    return next((step.scene.track for step in steps if step.scene.track), None)


def title_of(steps: Iterable[Step]) -> str:
    track = track_of(steps)
    return one_line(track.title, 60) if track else "untitled"


def track_facts(track: Track | None) -> str:
    """`trance/acid · A minor · 138 bpm · Am F C G`."""
    if track is None:
        return "no track"
    kind = "/".join(filter(None, (track.style, track.subgenre)))
    facts = (kind, track.key, f"{track.bpm:g} bpm", " ".join(map(str, track.chords)))
    return one_line(" · ".join(filter(None, facts)))


def clock_time(seconds: float) -> str:
    """`4:05`, or `1:04:05`."""
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
