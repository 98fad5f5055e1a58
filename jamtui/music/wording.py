"""Moves in few words, for cards, the log and the judge."""

from jamtui.music.moves import Move, Ramp, Value, Wave
from jamtui.text import one_line

HEADLINE_WORDS = 8


def subject_of(channel: str, role: str | None) -> str:
    return f"{channel} {role or ''}".strip()


def verb_of(move: Move) -> str:
    name = one_line(move.name, 40)
    match move.op:
        case "add":
            return f"add {name}".strip()
        case "set_pattern":
            slot = name.rstrip("0123456789")
            return "new rhythm" if slot == "sound" else f"new {slot}"
        case "set_fx" | "set_pf":
            return f"{name} {_value(move.value)}"
        case "remove_fx":
            return f"{name} off"
        case "wrap":
            return name
        case "unwrap":
            return f"take off {name}"
        case "tempo":
            return f"{_value(move.value)} bpm"
        case "sound" | "key" | "progression":
            return f"{move.op} {_value(move.value)}"
        case "write":
            return "stop" if move.value is None else "new code"
    return move.op.replace("_", " ")


def headline(words: str) -> str:
    """All that a busy performer reads."""
    parts = one_line(words).split()
    return " ".join(parts[:HEADLINE_WORDS]) + ("…" if len(parts) > HEADLINE_WORDS else "")


def _value(value: Value) -> str:
    match value:
        case Wave():
            return f"{value.low:g}~{value.high:g}"
        case Ramp():
            return f"{value.start:g}→{value.end:g}"
        case int() | float():
            return f"{value:g}"
    return one_line(value or "", 40)
