"""What the engine needs from whoever plays the patterns, and what it hears back.

No method of a player ever blocks on Tidal. Whatever takes time comes back later as a report,
from any thread, through the callback that the player was made with.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeGuard

MAX_CPS = 64
FIRST_CYCLE = 8
"""What `cue_up` names while a clock that will be ours is not yet running."""

_ORBITS = {f"d{orbit + 1}": orbit for orbit in range(16)}
_GATE = re.compile(r"filterWhen \(>= ?(\d{1,12})\)")


def trial_cycles(expression: str, now: float) -> list[int]:
    """Where to try an expression before it plays: the coming cycles, and behind its next gates."""
    gates = sorted({gate for gate in map(int, _GATE.findall(expression)) if gate > now})
    first = max(math.floor(now), 0)
    return sorted({first, first + 1, *gates[:4]})


def is_tempo(cps: object) -> TypeGuard[float]:
    """Zero would stop a clock for good."""
    return isinstance(cps, int | float) and 0 < cps <= MAX_CPS


def orbit_of(channel: str) -> int | None:
    """The orbit that `d1` to `d16` play on unless told otherwise; None for a named pattern."""
    return _ORBITS.get(channel)


class Reading(NamedTuple):
    """The clock, now."""

    cycle: float
    """The cycle that is being heard."""
    cps: float
    horizon: float
    """The earliest cycle that a statement sent now is sure to reach."""


@dataclass(frozen=True)
class Notice:
    """Something for the log, in plain words: the cause, then the cure."""

    text: str
    level: Literal["info", "warning", "error"] = "info"


@dataclass(frozen=True)
class Answer:
    """The outcome of `check` or `evaluate`."""

    ticket: int
    error: str | None = None
    output: str = ""
    onsets: tuple[tuple[float, float | None], ...] = ()
    """From `check`: the cycle and the note, if any, of each onset in the first four cycles."""


@dataclass(frozen=True)
class Dropped:
    """A channel's newest expression failed or hung, and the player has stopped using it."""

    channel: str
    why: str


@dataclass(frozen=True)
class Meters:
    """Peak levels of the embedded engine's master, in dBFS."""

    left: float
    right: float


Report = Notice | Answer | Dropped | Meters
Reporter = Callable[[Report], None]


class Player(Protocol):
    """A channel is `d1` to `d16`, or the name of a named pattern."""

    @property
    def label(self) -> str:
        """For the header: `Tidal 1.9.5`, `built-in`, or what is being waited for."""

    @property
    def follows(self) -> bool:
        """Whether the tempo is by default someone else's: a joined Tidal, or Link (once booted)."""

    def lacks(self, expression: str) -> list[str]:
        """The names in an expression that this player cannot play. Real Tidal lacks none."""

    def reading(self) -> Reading | None:
        """None until the clock is known. Through a restart it runs on by dead reckoning."""

    def cue_up(self, cps: float) -> int:
        """With nothing sounding, take this tempo and name the soonest cycle to start on.

        A player that owns its clock moves it, so that the cycle comes within half a second.
        """

    def play(self, channel: str, expression: str | None) -> None:
        """Replace a channel's pattern at once. The expression holds its own cycle gates."""

    def set_tempo(self, changes: Sequence[tuple[int, float]]) -> None:
        """Replace the pending tempo changes with these (cycle, cps) pairs."""

    def check(self, ticket: int, expression: str) -> None:
        """Try an expression without playing it, and answer with its error or its onsets."""

    def evaluate(self, ticket: int, statement: str) -> None:
        """Run any other statement of the performer's (`let`, `setcps`, `once`), and answer."""

    def hush(self) -> None:
        """Silence every channel now, even if Tidal hangs, and forget their patterns."""

    def panic(self) -> None:
        """Hush, and cut the notes that still ring."""

    def close(self) -> None: ...
