"""Finds the wrappers, slots and controls of a line, in library blocks and typed code alike."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from jamtui.pattern import tree
from jamtui.pattern.controls import CONTROLS
from jamtui.pattern.parser import children, parse, walk
from jamtui.pattern.tree import Brackets, Call, Infix, Name, Node, String

SlotKind = Literal["degrees", "notes", "sound", "rhythm", "numbers"]

PITCH_CONTROLS = ("note", "n", "up")
_SOUND_CONTROLS = ("s", "sound")
_RHYTHM_FUNCTIONS = ("struct", "mask")
_OWN_CONTROL = "pF"


class Slot(Struct, frozen=True):
    """A mini-notation string that a move can rewrite."""

    name: str
    kind: SlotKind
    string: String


class Control(Struct, frozen=True):
    """A `# name value` at the end of the line."""

    name: str
    after: int
    """Where the code before its `#` ends."""
    call: Call

    @property
    def value(self) -> Node:
        return self.call.arguments[-1]


class Wrapper(Struct, frozen=True):
    """A `function $` in front of the line or of its degrees. The span runs up to what it wraps."""

    text: str
    start: int
    end: int


class Frame(Struct, frozen=True):
    """`scale MODE (DEGREES |+ HARMONY) |+ TONIC`: what keeps a line in key."""

    mode: String
    degrees: Node
    """With its wrappers and their brackets."""
    core: String
    harmony: String | None
    """The chord roots or voicings; None where the degrees count from the key."""
    scale_end: int
    end: int
    tonic: int
    """The pitch of degree 0."""


class Anatomy(Struct, frozen=True):
    root: Node
    wrappers: tuple[Wrapper, ...]
    controls: tuple[Control, ...]
    slots: tuple[Slot, ...]
    frame: Frame | None

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == name), None)

    def control(self, name: str) -> Control | None:
        """The last one, which is the one that is heard. `lpf` finds `cutoff`."""
        wanted = _sent_name(name)
        return next((c for c in reversed(self.controls) if _sent_name(c.name) == wanted), None)

    def wrapper(self, text: str) -> Wrapper | None:
        return next((wrapper for wrapper in self.wrappers if wrapper.text == text), None)


@lru_cache(maxsize=128)
def anatomy_of(code: str) -> Anatomy:
    root = parse(code)
    wrappers, body = _peel(code, root)
    frame = next(filter(None, (_frame(code, node) for node in _pitch_arguments(body))), None)
    if frame:
        wrappers += _peel(code, unbracketed(frame.degrees))[0]
    return Anatomy(root, tuple(wrappers), _controls(body), _slots(root, body, frame), frame)


def _sent_name(control: str) -> str:
    return CONTROLS[control][0] if control in CONTROLS else control


def unbracketed(node: Node) -> Node:
    while isinstance(node, Brackets):
        node = node.inner
    return node


def applied(node: Node) -> tuple[str, tuple[Node, ...]]:
    """The name and arguments of `f a b` or `f a $ b`."""
    match node:
        case Name(name=name):
            return name, ()
        case Call(function=Name(name=name)):
            return name, node.arguments
        case Infix(operator="$"):
            name, arguments = applied(node.left)
            return name, (*arguments, node.right)
    return "", ()


def _peel(code: str, node: Node) -> tuple[list[Wrapper], Node]:
    wrappers = []
    while isinstance(node, Infix) and node.operator == "$":
        function = node.left
        if applied(function)[0] in (*CONTROLS, "scale", "stack"):
            break
        if isinstance(function, Infix) and function.operator != ".":
            break
        text = " ".join(code[function.start : function.end].split())
        wrappers.append(Wrapper(text, function.start, node.right.start))
        node = node.right
    return wrappers, node


def _controls(node: Node) -> tuple[Control, ...]:
    found = []
    while isinstance(node, Infix) and node.operator != "$":
        match node.operator, node.right:
            case "#", Call(function=Name(name=name), arguments=(_,)) as call:
                found.append(Control(name, node.left.end, call))
            case "#", Call(function=Name(name=name), arguments=(String(text=own), _)) as call:
                if name == _OWN_CONTROL:
                    found.append(Control(own, node.left.end, call))
        node = node.left
    return tuple(reversed(found))


def _pitch_arguments(body: Node) -> Iterator[Node]:
    for node in walk(body):
        name, arguments = applied(node)
        if name in PITCH_CONTROLS and len(arguments) == 1:
            yield unbracketed(arguments[0])


def _frame(code: str, node: Node) -> Frame | None:
    scaled, tonic = node, 0
    match node:
        case Infix(operator="|+" | "|-" | "+" | "-", right=tree.Number(text=text)) if (
            text.isdigit()
        ):
            scaled, tonic = node.left, int(text) * (-1 if "-" in node.operator else 1)
    name, arguments = applied(scaled)
    if name != "scale" or len(arguments) != 2 or not isinstance(arguments[0], String):
        return None
    degrees, harmony = arguments[1], None
    match unbracketed(degrees):
        case Infix(operator="|+", left=left, right=String() as roots):
            degrees, harmony = left, roots
    core = _peel(code, unbracketed(degrees))[1]
    if not isinstance(core, String):
        return None
    return Frame(arguments[0], degrees, core, harmony, scaled.end, node.end, tonic)


def _strings(node: Node) -> Iterator[tuple[str, SlotKind, String]]:
    name, arguments = applied(node)
    if arguments and isinstance(string := unbracketed(arguments[0]), String):
        if name in PITCH_CONTROLS:
            yield "notes", "notes", string
        elif name in _SOUND_CONTROLS:
            yield "sound", "sound", string
        elif name in _RHYTHM_FUNCTIONS:
            yield "rhythm", "rhythm", string
        elif name in CONTROLS and CONTROLS[name][1] == CONTROLS["gain"][1]:
            yield name, "numbers", string
    for child in children(node):
        yield from _strings(child)


def _slots(root: Node, body: Node, frame: Frame | None) -> tuple[Slot, ...]:
    found = {string.start: (name, kind, string) for name, kind, string in _strings(root)}
    wanted = [slot for slot in found.values() if slot[2].start >= body.start or slot[1] == "rhythm"]
    if frame:
        wanted.insert(0, ("notes", "degrees", frame.core))
    seen: Counter[str] = Counter()
    slots = []
    for name, kind, string in wanted:
        seen[name] += 1
        slots.append(Slot(name + (str(seen[name]) if seen[name] > 1 else ""), kind, string))
    return tuple(slots)
