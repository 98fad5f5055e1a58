"""What the engine tells its clients: every record of the journal, and the values here."""

from msgspec import Struct, field

from jamtui.config.settings import Mode
from jamtui.music.moves import Source
from jamtui.music.program import Scene
from jamtui.sets.records import AnyRecord


class Event(Struct, frozen=True, tag=True, kw_only=True):
    pass


class LineChange(Struct, frozen=True):
    """One channel's expression before and after; None where it is silent."""

    channel: str
    before: str | None
    after: str | None


class Card(Struct, frozen=True, kw_only=True):
    """A card on the table. Its first line is `subject`, `verb`, `bar` and `words`."""

    id: int
    subject: str
    """`d5 lead`, `4 lines`, `track`, or empty."""
    verb: str
    """`new notes`, `lpf 800`, `drop`, `let it ride`."""
    words: str
    """At most eight."""
    reason: str
    """The words in full."""
    bar: int
    """Where it would land."""
    source: Source
    odds: float | None
    changes: tuple[LineChange, ...] = ()
    surprise: str | None = None
    asks: bool = False
    """Auto will not play it: it touches the performer's own work."""
    withdrawn: bool = False
    """No longer legal. It keeps its place, so that no key press lands on another card."""
    clashes: int = 0
    """Harmonic faults that it adds, or removes if negative."""


class Queued(Struct, frozen=True, kw_only=True):
    """An accepted card that has not landed."""

    card: int
    bar: int
    words: str
    channels: tuple[str, ...]
    movable: bool
    """False once Tidal has computed its bar."""


class Spent(Struct, frozen=True):
    tokens_in: int = 0
    tokens_cached: int = 0
    tokens_out: int = 0
    cost: float = 0.0
    limit: float = 0.0


class LineFacts(Struct, frozen=True):
    lacks: tuple[str, ...] = ()
    """Functions and sounds in the line that cannot be played here."""
    onsets: tuple[tuple[float, float | None], ...] | None = None
    """For a line that jamtui cannot query: Tidal's (cycle, note) pairs for four cycles."""
    clashes: int = 0
    """Its share of the program's harmonic faults."""


class View(Event, frozen=True, kw_only=True):
    """All that a screen shows but the clock and the log. Sent whenever any of it changes."""

    now: Scene = field(default_factory=Scene)
    next: Scene = field(default_factory=Scene)
    """Once the queue has landed."""
    queue: tuple[Queued, ...] = ()
    cards: tuple[Card, ...] = ()
    """In Ask they keep their places until the performer decides; new ones join at the end."""
    facts: dict[str, LineFacts] = {}
    complexity: float = 0.0
    target: float = 0.0
    bpm: float = 0.0
    mode: Mode = "ask"
    countdown: tuple[int, float] | None = None
    """In Auto: the card that will play, and the position at which it does."""
    snoozed_until: int | None = None
    trying: int | None = None
    """The card being tried."""
    blind: bool = False
    follows: bool = False
    channels: tuple[str, ...] | None = None
    """The only channels that jamtui may write, if it was handed some."""
    player: str = ""
    dirt: str = ""
    model: str = "none"
    thinking: tuple[str, ...] = ()
    """The agents that wait on a model."""
    spent: Spent = field(default_factory=Spent)
    warnings: tuple[str, ...] = ()
    """Trouble that lasts, such as a full disk."""
    snapshots: tuple[int, ...] = ()
    undo: str | None = None
    """What undo would take back."""
    redo: str | None = None
    awaiting_consent: tuple[str, ...] = ()
    """Code from a set, style or plan that goes beyond the known, pure functions."""
    journal: str = ""


class Pulse(Event, frozen=True, kw_only=True):
    """The clock, a few times a bar. A client runs it on from here by itself."""

    position: float
    """The bar being heard, with its fraction. The first bar of a set is 1."""
    time: float
    """`time.time()` at that position."""
    bars_per_second: float
    """0 before the music starts."""
    cycle_offset: int = 0
    """Add it to a position for Tidal's cycle, which is what a line with no `origin` counts."""

    def position_at(self, time: float) -> float:
        return self.position + (time - self.time) * self.bars_per_second


class Levels(Event, frozen=True, kw_only=True):
    """The embedded master's peaks, in dBFS."""

    left: float
    right: float


class Reply(Event, frozen=True, kw_only=True):
    """The outcome of an `Edit` or an `Evaluate`."""

    ticket: int
    error: str | None = None
    output: str = ""


class Ended(Event, frozen=True, kw_only=True):
    """The engine's last word."""

    error: str | None = None
    exit_code: int = 0


AnyEvent = View | Pulse | Levels | Reply | Ended | AnyRecord
