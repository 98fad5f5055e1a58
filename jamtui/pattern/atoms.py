"""What one word of mini-notation means: a number, a note name, a chord, a truth or a name."""

import re
from typing import Literal

from jamtui.pattern.errors import LimitError, PatternError
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.intervals import CHORDS
from jamtui.pattern.limits import MAX_CHORD_NOTES, exact

# The same text reads differently by where it is used: `e` is a note to `n` and an eighth to `fast`.
Kind = Literal["word", "note", "number", "int", "time", "bool", "any"]
Value = str | float | int | bool | Fraction

_DECIMAL = r"[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_LENGTH = r"[whqestfx](?![^\W\d_])"
_NOTE = r"[a-g][sfn]*[0-9]*"
_NAME = r"(?:[^\W\d_]|[0-9])[\w:.-]*"
_CHORD = r"(?:'[A-Za-z0-9]+)"
RATIO = rf"(?:{_DECIMAL}(?:%[0-9]+)?(?:{_LENGTH})?|{_LENGTH})"
_PITCH = rf"[-+]?(?:{_DECIMAL}|{_NOTE}){_CHORD}*|{_CHORD}+"

SPELLINGS: dict[Kind, str] = {
    "word": _NAME,
    "note": rf"{_PITCH}|{RATIO}",
    "number": rf"[-+]?(?:{RATIO}|{_NOTE}){_CHORD}*|{_CHORD}+",
    "int": _PITCH,
    "time": rf"[-+]?{RATIO}",
    "bool": "[tf10]",
    "any": rf"[-+]?(?>{RATIO})(?![^\W_]|:){_CHORD}*|-?{_NAME}{_CHORD}*|{_CHORD}+",
}

_LENGTHS = dict(zip("whqestfx", (1, 2, 4, 8, 16, 3, 5, 6), strict=True))
_LETTERS = dict(zip("cdefgab", (0, 2, 4, 5, 7, 9, 11), strict=True))


def ratio(text: str) -> Fraction:
    """`3`, `0.25`, `1%3`, or a length such as `q` or `3e`."""
    if text[-1] in _LENGTHS:
        count = text[:-1] if text[:-1].strip("+-") else text[:-1] + "1"
        return ratio(count) / _LENGTHS[text[-1]]
    above, _, below = text.partition("%")
    if not below:
        # Tidal reads a decimal as a float first, so its 0.1 is not quite a tenth.
        return Fraction(float(exact(above)))
    if exact(below) == 0 or exact(above).denominator != 1:
        raise PatternError(f"{text} is no fraction; write whole numbers, as in 1%3")
    return exact(above) / exact(below)


def read_atom(text: str, kind: Kind) -> list[Value]:
    """The values of a word that is spelt as `kind` allows. Only a chord has more than one."""
    match kind:
        case "word" | "any":
            return [text]
        case "bool":
            return [text in "t1"]
        case "time":
            return [ratio(text)]
    root, *chord = text.split("'")
    pitch = _pitch(root or "0", kind)
    notes = chord_notes(pitch, chord[0], chord[1:]) if chord else [pitch]
    if kind != "int":
        return list(notes)
    if not pitch.is_integer():
        raise PatternError(f"expected a whole number here, not {root}")
    return [int(note) for note in notes]


def _pitch(text: str, kind: Kind) -> float:
    name = re.fullmatch(r"([-+]?)([a-g])([sfn]*)([0-9]*)", text)
    if not name or (kind == "number" and text[-1] == name[2] and not name[3] and name[2] in "ef"):
        return float(ratio(text))
    sign, letter, accidentals, octave = name.groups()
    pitch = _LETTERS[letter] + accidentals.count("s") - accidentals.count("f")
    return float(pitch + 12 * (exact(octave or "5") - 5)) * (-1 if sign == "-" else 1)


def chord_notes(root: float, name: str, modifiers: list[str]) -> list[float]:
    """A named chord, voiced: `5` notes long, `i` inverted, `o` open, `d2` second note dropped."""
    notes = [root + interval for interval in CHORDS.get(name, (0.0,))]
    for modifier in modifiers:
        if not (voicing := re.fullmatch(r"([0-9]*)(i*)(o*)|([id])([0-9]+)", modifier)):
            raise PatternError(f"'{modifier} is no voicing; use a number of notes, i, o or d1")
        count, inversions, opened, letter, times = voicing.groups()
        if letter == "d":
            if 0 < (place := _few(times)) <= len(notes):
                notes.insert(0, notes.pop(-place) - 12)
            continue
        size, first = len(notes), _few(times) if letter else len(inversions)
        last = first + (_few(count) if count else size)
        notes = [notes[i % size] + 12 * (i // size) for i in range(first, last) if size]
        if opened and len(notes) > 2:
            notes[:3] = [notes[0] - 12, notes[2] - 12, notes[1]]
    return notes


def _few(digits: str) -> int:
    if (count := int(exact(digits))) > MAX_CHORD_NOTES:
        raise LimitError(f"over the limit of {MAX_CHORD_NOTES} notes in a chord; use fewer")
    return count
