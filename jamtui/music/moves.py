"""A move: one small change to the program, as plain data."""

from typing import Literal, get_args

from msgspec import Struct

AgentOp = Literal[
    "add",
    "remove",
    "mute",
    "unmute",
    "set_pattern",
    "set_fx",
    "remove_fx",
    "set_pf",
    "wrap",
    "unwrap",
    "tempo",
]
Op = AgentOp | Literal["sound", "key", "progression", "write", "hand_over"]
Source = Literal["model", "builtin", "cue", "human"]

AGENT_OPS: tuple[AgentOp, ...] = get_args(AgentOp)
KNOB_OPS = frozenset({"set_fx", "remove_fx", "set_pf"})


class Wave(Struct, frozen=True, tag="wave", tag_field="shape"):
    """A slow sine between two numbers."""

    low: float
    high: float
    bars: int


class Ramp(Struct, frozen=True, tag="ramp", tag_field="shape"):
    """One way from a number to another, starting where the move lands."""

    start: float
    end: float
    bars: int


Value = str | float | Wave | Ramp | None


class Move(Struct, frozen=True, omit_defaults=True):
    """What `name` and `value` hold depends on `op`.

    add: the block, and a pattern for its first slot or None. set_pattern: the slot, and
    mini-notation. set_fx, set_pf: the control, and a number, wave or ramp. remove_fx: the control.
    wrap, unwrap: the wrapper. tempo: the new BPM as value. sound: the sound as value.
    key, progression: text as value. write: a Tidal expression as value, or None to stop.
    hand_over: the role to give the line as name, if any.
    """

    op: Op
    channel: str = ""
    name: str = ""
    value: Value = None
    reason: str = ""
    after: int = 0
    """Bars from its card's landing; -1 is the bar before a drop."""

    def same_as(self, other: "Move") -> bool:
        return (self.op, self.channel, self.name, self.value) == (
            other.op,
            other.channel,
            other.name,
            other.value,
        )
