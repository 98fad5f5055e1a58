"""Edits to the spans of a line. The rest of its text, layout and comments stay as they were."""

import re

from jamtui.music.anatomy import Control, Frame, Slot, Wrapper, anatomy_of
from jamtui.music.moves import Ramp, Wave
from jamtui.pattern.tree import Brackets, Infix, Node

SOUND_NAME = re.compile(r"[A-Za-z][\w-]*")


def splice(code: str, *edits: tuple[int, int, str]) -> str:
    for start, end, text in sorted(edits, reverse=True):
        code = code[:start] + text + code[end:]
    return code


def text_of(code: str, node: Node) -> str:
    return code[node.start : node.end]


def statement(channel: str, expression: str) -> str:
    """`d1 $ ...`, or `p "drone" $ ...` for a named pattern."""
    numbered = channel[:1] == "d" and channel[1:].isdigit()
    head = channel if numbered else f'p "{channel}"'
    return f"{head} $ {expression}"


def number(value: float) -> str:
    """A number as an argument in Haskell, where a negative one needs brackets."""
    text = f"{value:.4f}".rstrip("0").rstrip(".")
    return f"({text})" if text.startswith("-") else text


def knob_value(value: float | Wave | Ramp, cycle: int) -> str:
    """`cycle` is where the move lands, as the line counts."""
    match value:
        case Wave():
            return f"(range {number(value.low)} {number(value.high)} $ slow {value.bars} sine)"
        case Ramp():
            shape = f"rotR {number(cycle)} $ slow {value.bars} envL"
            return f"(range {number(value.start)} {number(value.end)} $ {shape})"
    return number(value)


def with_pattern(code: str, slot: Slot, pattern: str) -> str:
    return splice(code, (slot.string.start, slot.string.end, f'"{pattern}"'))


def with_control(code: str, name: str, value: str, *, own: bool = False) -> str:
    anatomy = anatomy_of(code)
    if control := anatomy.control(name):
        return splice(code, (control.value.start, control.value.end, value))
    call = f'pF "{name}" {value}' if own else f"{name} {value}"
    gap, end = " ", anatomy.root.end
    if anatomy.controls:
        last = anatomy.controls[-1]
        _, newline, margin = code[last.after : last.call.start].rpartition("\n")
        if newline:
            gap = "\n" + margin.partition("#")[0]
            # Pass any comment at the end of the row, so that it stays with its own control.
            row = code[end:].partition("\n")[0]
            end += len(row) if row.lstrip().startswith("--") else 0
    return splice(code, (end, end, f"{gap}# {call}"))


def without_control(code: str, control: Control) -> str:
    gap = code[control.after : control.call.start]
    has_comment = "--" in gap or "{-" in gap
    start = control.after + (gap.rindex("#") if has_comment else 0)
    return splice(code, (start, control.call.end, ""))


def wrapped(code: str, wrapper: str) -> str:
    start = anatomy_of(code).root.start
    return splice(code, (start, start, f"{wrapper} $ "))


def with_degrees_wrapped(code: str, frame: Frame, wrapper: str) -> str:
    degrees = frame.degrees
    inner = degrees.inner if isinstance(degrees, Brackets) else degrees
    return splice(code, (degrees.start, degrees.end, f"({wrapper} $ {text_of(code, inner)})"))


def unwrapped(code: str, wrapper: Wrapper) -> str:
    frame = anatomy_of(code).frame
    match frame and frame.degrees:
        case Brackets(inner=Infix(left=left, right=right)) as degrees:
            if frame and left.start == wrapper.start and right is frame.core:
                return splice(code, (degrees.start, degrees.end, text_of(code, right)))
    return splice(code, (wrapper.start, wrapper.end, ""))
