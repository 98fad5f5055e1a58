"""What a client can ask of the engine. Plain values, the same for every client."""

from typing import Literal

from msgspec import Struct

from jamtui.config.settings import Mode


class Command(Struct, frozen=True, tag=True):
    pass


class Accept(Command, frozen=True):
    card: int


class Reject(Command, frozen=True):
    card: int


class Edit(Command, frozen=True):
    """Accept a card with other code for one of its channels. Answered by a `Reply`."""

    ticket: int
    card: int
    channel: str
    code: str
    """An expression, or a whole statement for that channel."""


class Editing(Command, frozen=True):
    """While an editor is open, Auto's countdown holds."""

    open: bool


class Try(Command, frozen=True):
    """Hear a card for a few bars, or on the cue orbit if one is set."""

    card: int


class Evaluate(Command, frozen=True):
    """The performer's own Tidal: any statements, as in a block of a file. Answered by a `Reply`."""

    ticket: int
    code: str
    at_once: bool = False
    """As an editor does it, and not on the next bar."""


class Cancel(Command, frozen=True):
    card: int


class Retime(Command, frozen=True):
    """Move a queued card one step later (1) or earlier (-1): a phrase, or a bar."""

    card: int
    steps: int


class SetMode(Command, frozen=True):
    mode: Mode


class Snooze(Command, frozen=True):
    """Rest the co-pilot for 16 bars, or wake it."""


class Undo(Command, frozen=True):
    pass


class Redo(Command, frozen=True):
    pass


class Hush(Command, frozen=True):
    """When nothing has sounded since the last one, it is a panic."""


class Toggle(Command, frozen=True):
    switch: Literal["mute", "solo", "lock"]
    channel: str


class HandOver(Command, frozen=True):
    """Give one of the performer's lines to the co-pilot, as a role if one is named."""

    channel: str
    role: str | None = None


class SetTrack(Command, frozen=True):
    """The performer's key (`F minor`), tempo (`132`) or progression (`0 5 2 6`, `i VI III VII`)."""

    what: Literal["key", "tempo", "progression"]
    text: str


class HoldPhase(Command, frozen=True):
    """Stay in this phase, or let it move on again."""


class NextPhase(Command, frozen=True):
    pass


class ToggleDirector(Command, frozen=True):
    pass


class StoreSnapshot(Command, frozen=True):
    slot: int


class RecallSnapshot(Command, frozen=True):
    slot: int


class Steer(Command, frozen=True):
    """A request in words, such as `darker`."""

    text: str


class Rate(Command, frozen=True):
    up: bool
    channel: str | None = None


class Bookmark(Command, frozen=True):
    label: str = ""


class SetBlind(Command, frozen=True):
    blind: bool


class SetModel(Command, frozen=True):
    """A `--model` value."""

    model: str


class ForgetMemory(Command, frozen=True):
    pass


class Consent(Command, frozen=True):
    """The answer to `View.awaiting_consent`."""

    given: bool


class Note(Command, frozen=True):
    """A client's own line for the log."""

    who: str
    text: str
    level: Literal["info", "warning", "error"] = "info"


class FadeOut(Command, frozen=True):
    """Fade everything and end the set."""


class Quit(Command, frozen=True):
    pass


AnyCommand = (
    Accept
    | Reject
    | Edit
    | Editing
    | Try
    | Evaluate
    | Cancel
    | Retime
    | SetMode
    | Snooze
    | Undo
    | Redo
    | Hush
    | Toggle
    | HandOver
    | SetTrack
    | HoldPhase
    | NextPhase
    | ToggleDirector
    | StoreSnapshot
    | RecallSnapshot
    | Steer
    | Rate
    | Bookmark
    | SetBlind
    | SetModel
    | ForgetMemory
    | Consent
    | Note
    | FadeOut
    | Quit
)
