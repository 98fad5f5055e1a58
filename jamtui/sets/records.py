"""The records of a journal. docs/journal.md describes the format."""

from typing import Any, Literal

from msgspec import Struct, field

from jamtui.music.moves import Move, Op, Source, Value
from jamtui.music.patch import Patch
from jamtui.music.plan import Phase, Plan
from jamtui.music.program import Scene, Track
from jamtui.music.theory import Chord

FORMAT = 1

Decision = Literal["accepted", "edited", "auto"]
Code = dict[str, str | None]
"""The statement now on each changed channel, or None where it stops."""


class Record(Struct, tag_field="type", kw_only=True, frozen=True):
    at: float = 0.0
    """The bar, with its fraction, that was sounding when the record was written."""


class Change(Record, frozen=True, kw_only=True):
    """A record that waits in the queue and changes the scene when its bar comes."""

    card: int
    """Records of one card are accepted, cancelled and undone together."""
    bar: int
    cycle: int
    into: float = 0.0
    """How far into its bar it lands: not 0 only for what the performer does at once."""

    @property
    def position(self) -> float:
        return self.bar + self.into


class SetStarted(Record, frozen=True, kw_only=True, tag="set"):
    format: int = FORMAT
    seed: int
    version: str
    started: str = ""
    settings: dict[str, Any] = {}


class TrackStarted(Change, frozen=True, kw_only=True, tag="track"):
    style: str
    subgenre: str
    title: str
    key: str | None
    bpm: float
    meter: str
    progression: tuple[int, ...]
    chords: tuple[Chord, ...]
    surprise: str | None
    phrase: int = 8
    duck: float = 0.0
    ceiling: float = 17.0
    plan: Plan | None = None

    def track(self) -> Track:
        return Track(**{name: getattr(self, name) for name in Track.__struct_fields__})


class PhaseStarted(Change, frozen=True, kw_only=True, tag="phase"):
    phase: Phase
    reason: str
    section: int = 0


class Moved(Change, frozen=True, kw_only=True, tag="move"):
    id: int
    op: Op
    role: str | None
    channel: str
    name: str
    value: Value
    source: Source
    decision: Decision
    reason: str
    code: Code
    patch: Patch

    def move(self) -> Move:
        return Move(self.op, self.channel, self.name, self.value, self.reason)


class CardPlayed(Change, frozen=True, kw_only=True, tag="card"):
    """Opens the records of an accepted card, and counts it towards its phase."""

    words: str
    source: Source
    decision: Decision
    cue: int | None = None
    surprise: str | None = None


class Restored(Change, frozen=True, kw_only=True, tag="restore"):
    """A change that is no move."""

    why: Literal["undo", "redo", "snapshot", "dropped", "desk", "fade", "tempo"]
    words: str
    code: Code
    patch: Patch
    undoes: int | None = None
    """The card that an undo takes back."""


class Hushed(Change, frozen=True, kw_only=True, tag="hush"):
    """Empties the queue and rests every line."""


class Cancelled(Record, frozen=True, kw_only=True, tag="cancelled"):
    """Takes a card's records out of the queue. A retimed card is then written again."""

    card: int
    why: Literal["cancelled", "retimed", "overwritten"]
    words: str = ""
    channel: str | None = None
    """Only this channel's part of the card."""


class Rejected(Record, frozen=True, kw_only=True, tag="rejected"):
    id: int
    card: int
    bar: int
    op: Op
    role: str | None
    channel: str
    name: str
    value: Value
    source: Source
    reason: str
    by: Literal["human", "validator"]
    why: str

    def move(self) -> Move:
        return Move(self.op, self.channel, self.name, self.value, self.reason)


class Candidate(Struct, frozen=True):
    card: int
    source: Source
    words: str
    moves: tuple[Move, ...]
    odds: float
    judged: bool = True
    """False for what the judge did not weigh blind: a step of the arc, a cue, letting it ride."""


class Offered(Record, frozen=True, kw_only=True, tag="offer"):
    """The cards that were on the table when one was chosen, with the judge's verdict."""

    candidates: tuple[Candidate, ...]
    chosen: int
    decision: Decision
    judge: str = "builtin"
    blind: bool = False
    heard: str = ""
    """What the model said that it heard."""
    exchanges: tuple[int, ...] = ()


class PromptStored(Record, frozen=True, kw_only=True, tag="prompt"):
    """The fixed part of a prompt, written once."""

    id: str
    text: str


class Exchanged(Record, frozen=True, kw_only=True, tag="exchange"):
    id: int
    agent: str
    model: str
    prompt: str
    """The `id` of its fixed part."""
    fresh: str
    reply: str
    seconds: float
    outcome: str
    """`ok`, `repaired`, `invalid`, `late` or `failed`."""
    cause: str = ""
    tokens_in: int = 0
    """All input, cached or not."""
    tokens_cached: int = 0
    tokens_out: int = 0
    cost: float = 0.0


class Noted(Record, frozen=True, kw_only=True, tag="note"):
    """A line for the log that no other record carries."""

    who: str
    text: str
    level: Literal["info", "warning", "error"] = "info"
    exchange: int | None = None


class Evaluated(Record, frozen=True, kw_only=True, tag="evaluated"):
    """Code that the performer ran. On a channel it is followed by a `write` move."""

    code: str
    kind: str
    error: str | None = None


class Rated(Record, frozen=True, kw_only=True, tag="rating"):
    up: bool
    channel: str | None = None
    """None rates the track."""
    about: str = ""


class Bookmarked(Record, frozen=True, kw_only=True, tag="bookmark"):
    label: str = ""


class SnapshotStored(Record, frozen=True, kw_only=True, tag="snapshot"):
    slot: int
    scene: Scene = field(default_factory=Scene)


class ClockSet(Record, frozen=True, kw_only=True, tag="clock"):
    """From here on, this bar is this cycle of Tidal's."""

    bar: int
    cycle: int
    why: Literal["start", "resume", "jump"]


class Stopped(Record, frozen=True, kw_only=True, tag="stop"):
    """jamtui was closed. A resumed set carries on after it."""


AnyChange = TrackStarted | PhaseStarted | Moved | CardPlayed | Restored | Hushed
AnyRecord = (
    AnyChange
    | SetStarted
    | Cancelled
    | Rejected
    | Offered
    | PromptStored
    | Exchanged
    | Noted
    | Evaluated
    | Rated
    | Bookmarked
    | SnapshotStored
    | ClockSet
    | Stopped
)
