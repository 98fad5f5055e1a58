"""A line of Tidal, part by part, in plain words."""

import re
from collections.abc import Iterator

from jamtui.music.anatomy import Frame, anatomy_of, applied, unbracketed
from jamtui.music.rewrite import text_of
from jamtui.music.theory import note_name
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.controls import CONTROLS
from jamtui.pattern.errors import PatternError
from jamtui.pattern.names import describe
from jamtui.pattern.parser import walk
from jamtui.pattern.tree import Infix, ListOf, Name, Node, Opaque, Section, String
from jamtui.text import counted

Part = tuple[str, str]

_UNKNOWN = "Haskell that jamtui does not know; real Tidal plays it as typed"
_SIGNS = re.compile(r"\.\.|(?<= )[._](?= )|[~\[<{(,|*/!@?:%'^]")
_CLOSED = {"[": "[]", "<": "<>", "{": "{}", "(": "()"}
_NUMBER = r"\(?(-?[\d.]+)\)?"
_SWEEP = re.compile(
    rf"rangex? {_NUMBER} {_NUMBER} \$ (?:rotR \S+ \$ )?slow (\d+) (envL|sine|cosine|tri)"
)


def explain(code: str) -> list[Part]:
    """Each part of an expression with what it does, in reading order, then its signs."""
    try:
        anatomy = anatomy_of(code)
    except PatternError as error:
        return [(code, f"jamtui cannot read this: {error}")]
    parts = [*_Reader(code, anatomy.frame).parts(anatomy.root), *_signs(anatomy.root)]
    return list(dict.fromkeys(parts))


class _Reader:
    def __init__(self, code: str, frame: Frame | None) -> None:
        self._code, self._frame = code, frame

    def parts(self, node: Node) -> Iterator[Part]:
        node = unbracketed(node)
        name, arguments = applied(node)
        if arguments and (name in CONTROLS or name == "pF"):
            yield from self._control(node, name, arguments)
        elif arguments and isinstance(layers := unbracketed(arguments[-1]), ListOf):
            yield name, describe(name) or _UNKNOWN
            for layer in layers.items:
                yield from self.parts(layer)
        elif isinstance(node, Infix) and node.operator == "$":
            yield self._wrapper(node.left)
            yield from self.parts(node.right)
        elif isinstance(node, Infix):
            yield from self.parts(node.left)
            if node.operator != "#":
                yield node.operator, describe(node.operator) or _UNKNOWN
            yield from self.parts(node.right)
        elif self._frame and node is self._frame.core:
            yield self._text(node), _degrees(self._frame)
        else:
            yield self._text(node), _names_in(node) or "a pattern of values"

    def _text(self, node: Node) -> str:
        return " ".join(text_of(self._code, node).split())

    def _wrapper(self, node: Node) -> Part:
        text = self._text(node)
        listed = vocabulary().wrappers.get(text)
        return text, listed.sounds_like if listed else _names_in(node)

    def _control(self, node: Node, name: str, arguments: tuple[Node, ...]) -> Iterator[Part]:
        value = unbracketed(arguments[-1])
        if self._frame and any(inner is self._frame.core for inner in walk(value)):
            yield from self._harmony(self._frame)
            return
        if name == "pF" and isinstance(arguments[0], String):
            name = arguments[0].text
        knob = vocabulary().knobs.get(name)
        account = knob.sounds_like if knob else describe(name) or describe("pF")
        movement = _movement(self._text(value)) or _names_in(value)
        yield self._text(node), "; ".join(filter(None, (account, movement)))

    def _harmony(self, frame: Frame) -> Iterator[Part]:
        mode, tonic = frame.mode.text, note_name(frame.tonic)
        yield (
            f'note (scale "{mode}" …)',
            f"the harmony frame: it turns steps of the {mode} scale into notes, "
            "so whatever is written inside is in key",
        )
        yield from self.parts(frame.degrees)
        if frame.harmony:
            voiced = "," in frame.harmony.text
            yield (
                f"|+ {self._text(frame.harmony)}",
                "the track's chords, each as the steps that sound together"
                if voiced
                else "the root of each of the track's chords in turn, so the figure follows them",
            )
        if offset := self._code[frame.scale_end : frame.end].strip():
            yield offset, f"puts step 0 on {tonic}, which sets the key and the octave"


def _degrees(frame: Frame) -> str:
    if frame.harmony is None:
        return "the tune, in steps from the key's first note: 7 is an octave up"
    if "," in frame.harmony.text:
        return "the rhythm of the chords: each 0 strikes one"
    return "the figure, in steps from the chord's root: 0, 2 and 4 are its tones, 7 the octave"


def _movement(value: str) -> str:
    if not (sweep := _SWEEP.fullmatch(value)):
        return ""
    start, end, bars, shape = sweep.groups()
    span = counted(int(bars), "bar")
    if shape == "envL":
        return f"here it moves from {start} to {end} over {span}, and stays"
    return f"here it swings between {start} and {end} every {span}"


def _names_in(node: Node) -> str:
    """What each function in a piece of code does."""
    accounts = {}
    for inner in walk(node):
        match inner:
            case Opaque():
                accounts[""] = _UNKNOWN
            case Name(name=name) | Section(operator=name):
                accounts[name] = f"{name}: {describe(name) or 'a name that jamtui does not know'}"
    if len(accounts) == 1:
        return next(account.removeprefix(f"{name}: ") for name, account in accounts.items())
    return "; ".join(accounts.values())


def _signs(root: Node) -> Iterator[Part]:
    for node in walk(root):
        if isinstance(node, String):
            for sign in _SIGNS.findall(re.sub(r"\([^)]*\)", "(", node.text)):
                sign = _CLOSED.get(sign, sign)
                yield f'"{sign}"', f"in a pattern: {describe(sign, in_string=True)}"
