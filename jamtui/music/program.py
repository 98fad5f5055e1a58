"""The program: a track, its lines, and how far along the arc it is. All values are immutable."""

from typing import Literal

from msgspec import Struct, field

from jamtui.music.moves import Move
from jamtui.music.plan import Phase, Plan, Section
from jamtui.music.roles import CHANNELS
from jamtui.music.theory import Chord


class Track(Struct, frozen=True, kw_only=True):
    bar: int
    """Its first bar; progressions and phrases count from here."""
    style: str
    subgenre: str
    title: str
    key: str | None
    """None while the performer's own material has not been given one."""
    bpm: float
    meter: str = "4/4"
    progression: tuple[int, ...] = ()
    chords: tuple[Chord, ...] = ()
    surprise: str | None = None
    phrase: int = 8
    duck: float = 0.0
    ceiling: float = 17.0
    """The complexity of the peak."""

    @property
    def beats(self) -> int:
        return int(self.meter.partition("/")[0])

    @property
    def quarters(self) -> float:
        """Quarter notes in a bar, which is what the BPM counts."""
        return 4 * self.beats / int(self.meter.partition("/")[2])

    @property
    def cps(self) -> float:
        return self.bpm / 60 / self.quarters

    @property
    def harmony_bars(self) -> int:
        return max(1, round(sum(chord.beats for chord in self.chords) / self.beats))

    def chord_index(self, bars_in: float) -> int:
        """Which chord sounds this many bars into the track."""
        beat = bars_in % self.harmony_bars * self.beats + 1e-6
        for index, chord in enumerate(self.chords):
            beat -= chord.beats
            if beat < 0:
                return index
        return 0

    def next_phrase(self, bar: int) -> int:
        """The first bar of a phrase, at or after this one."""
        return bar + (self.bar - bar) % self.phrase


class Fade(Struct, frozen=True):
    bar: int
    bars: int

    @property
    def end(self) -> int:
        return self.bar + self.bars


class Line(Struct, frozen=True, omit_defaults=True):
    code: str
    """The Tidal expression, without its `d1 $`."""
    role: str | None = None
    block: str = ""
    owner: Literal["copilot", "performer"] = "copilot"
    muted: bool = False
    """Resting for the arrangement's sake. The performer's own mutes are on the desk."""
    level: float | None = None
    """The mixer's trim in dB; None leaves the line's gain alone."""
    origin: int | None = None
    """The bar that it counts as its cycle 0; None keeps Tidal's own count."""
    fade_in: Fade | None = None


class Leaving(Struct, frozen=True):
    """A removed or replaced line, heard while it fades."""

    line: Line
    fade: Fade


class Desk(Struct, frozen=True, omit_defaults=True):
    """The performer's switches. They act at once, and no queued move overrides them."""

    muted: tuple[str, ...] = ()
    solo: tuple[str, ...] = ()
    locked: tuple[str, ...] = ()
    director: bool = True
    hold: bool = False

    def passes(self, channel: str) -> bool:
        return channel not in self.muted and (not self.solo or channel in self.solo)


class Past(Struct, frozen=True):
    """A move that was played, and the code that it replaced."""

    move: Move
    replaced: str | None = None


class Progress(Struct, frozen=True, omit_defaults=True):
    """Where the arc stands."""

    section: int = 0
    since: int = 1
    moves: int = 0
    """Cards played in this section, not counting the one that opened it."""
    last_bar: int = 1
    cues_done: tuple[int, ...] = ()
    surprised: bool = False
    recent: tuple[Past, ...] = ()


class Scene(Struct, frozen=True, omit_defaults=True):
    """Everything that decides what is heard and what may come next."""

    track: Track | None = None
    plan: Plan | None = None
    lines: dict[str, Line] = {}
    leaving: dict[str, Leaving] = {}
    desk: Desk = field(default_factory=Desk)
    progress: Progress = field(default_factory=Progress)
    hushed: tuple[str, ...] = ()
    """The channels that a hush silenced, until the performer acts again."""

    @property
    def section(self) -> Section | None:
        return self.plan.arc[self.progress.section] if self.plan else None

    @property
    def phase(self) -> Phase:
        """Without a plan the music is taken to be in its groove."""
        return self.section.phase if self.section else "groove"

    def is_heard(self, channel: str) -> bool:
        line = self.lines.get(channel)
        return line is not None and not line.muted and self.desk.passes(channel)

    def heard(self) -> dict[str, Line]:
        return {channel: line for channel, line in self.lines.items() if self.is_heard(channel)}

    def kept_lines(self) -> list[str]:
        """What sounds on through a change of track: the performer's, locked and soloed lines."""
        held = (*self.desk.locked, *self.desk.solo)
        return [c for c, line in self.heard().items() if line.owner == "performer" or c in held]

    def extra_channels(self) -> list[str]:
        """Channels past d9, and named patterns."""
        return [channel for channel in self.lines if channel not in CHANNELS]
