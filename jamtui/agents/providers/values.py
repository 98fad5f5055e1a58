"""What is asked of a model, and the record of what came back."""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

T = TypeVar("T")

Schema = dict[str, Any]
Ending = Literal["ok", "repaired", "invalid", "late", "failed", "skipped"]
"""`repaired` is a good corrected retry; `skipped` is a call that a pause or the limit forbade."""


class Request(Struct, frozen=True):
    role: str
    fixed: str
    """The part of the prompt that is the same on every call, and so is cached."""
    fresh: str
    schema: Schema
    """The same on every call of a role, because a change empties Claude's cache."""
    live_schema: Schema | None = None
    """What is legal right now. A local model gets this one, but as a grammar: it cannot read it."""
    compact: tuple[str, str] | None = None
    """A shorter fixed and fresh part, for a context that the whole prompt overflows."""
    max_tokens: int = 1024
    """For the answer. Room to think is added for a model that must."""
    kind: Literal["move", "plan"] = "move"


class Usage(Struct, frozen=True, omit_defaults=True):
    """Tokens. `input` leaves out those read from or written to the cache."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.cache_read + other.cache_read,
            self.cache_write + other.cache_write,
        )


class Exchange(Struct, frozen=True):
    """One call, free of keys. `reply` is as the model wrote it: make it printable to show it."""

    role: str
    model: str
    fixed: str
    fresh: str
    reply: str
    seconds: float
    usage: Usage
    cost: float
    """US dollars. For a call that was abandoned, the most that it can have cost."""
    outcome: Ending
    cause: str = ""


class Outcome(Struct, Generic[T], frozen=True):
    """A value, or the cause of there being none, with every call that was made for it."""

    value: T | None
    ending: Ending
    cause: str
    exchanges: list[Exchange]
    retry_in: float = 0.0
    """Seconds until this role's calls stop being skipped by a pause."""

    @property
    def ok(self) -> bool:
        return self.ending in ("ok", "repaired")
