"""The players' notation: `C4/4 E4/8. r/16 G4/2~ | G4/1`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from jamtui.music.faults import Note, Part
from jamtui.music.spelling import spelt
from jamtui.music.theory import Key, pitch_class
from jamtui.text import one_line

MOST_BARS = 64
MOST_CHARACTERS = 40_000
LOWEST, HIGHEST = -36, 36

_TOKEN = re.compile(r"(?:r|([a-g])([#b]?)(\d))/(1|2|4|8|16|32|64)(\.?)(~?)", re.I | re.A)
_ACCIDENTALS = {"": 0, "#": 1, "b": -1}
_UNPITCHED = re.compile("drum|perc|kit", re.I)
# Every length that one token can have, in whole notes, from the longest.
_LENGTHS = {
    stretch / unit: f"{unit}{dot}"
    for unit in (1, 2, 4, 8, 16, 32, 64)
    for dot, stretch in ((".", 1.5), ("", 1))
}


class Meter(NamedTuple):
    beats: int
    unit: int

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"

    @property
    def quarters(self) -> float:
        return 4 * self.beats / self.unit


class Slip(NamedTuple):
    """One notation error."""

    bar: int
    rule: str
    detail: str = ""


class NotationError(Exception):
    def __init__(self, slips: Sequence[Slip]) -> None:
        self.slips = slips
        super().__init__("; ".join(self.repairs()))

    def repairs(self) -> list[str]:
        """One sentence for each rule that was broken, naming every bar."""
        places: dict[str, dict[int, str]] = {}
        for bar, rule, detail in self.slips:
            places.setdefault(rule, {}).setdefault(bar, f"bar {bar} {detail}".strip())
        return [f"{', '.join(bars.values())}: {rule}" for rule, bars in places.items()]


class _Token(NamedTuple):
    bar: int
    beats: float
    pitch: int | None
    tied: bool


def parse_part(name: str, text: str, meter: Meter) -> Part:
    """Raises `NotationError` with every error at once."""
    bars = text[:MOST_CHARACTERS].strip("\ufeff| \t\r\n")
    # A barline may be written at both the end of a line and the start of the next.
    written = re.split(r"\|\s*\n\s*\||\|", bars)
    if len(text) > MOST_CHARACTERS or len(written) > MOST_BARS:
        limit = f"a part has at most {MOST_BARS} bars and {MOST_CHARACTERS} characters"
        raise NotationError([Slip(min(len(written), MOST_BARS + 1), limit)])
    slips: list[Slip] = []
    tokens = [t for n, bar in enumerate(written, 1) for t in _read_bar(n, bar, meter, slips)]
    notes, rests = _join_ties(tokens, slips)
    if not slips and not notes:
        slips.append(Slip(1, "a part needs at least one note"))
    if slips:
        raise NotationError(slips)
    return Part(name, tuple(notes), not _UNPITCHED.search(name), tuple(rests))


def _read_bar(bar: int, text: str, meter: Meter, slips: list[Slip]) -> list[_Token]:
    tokens, words = [], text.split()
    for word in words:
        match = _TOKEN.fullmatch(word)
        if not match:
            rule = "write a pitch or r, a slash, and 1, 2, 4, 8, 16, 32 or 64, as in F#4/8. or r/4"
            slips.append(Slip(bar, rule, f"has `{one_line(word, 20)}`"))
            continue
        letter, accidental, octave, unit, dot, tie = match.groups()
        pitch = None
        if letter:
            pitch = pitch_class(letter) + _ACCIDENTALS[accidental.lower()] + 12 * (int(octave) - 4)
            if not LOWEST <= pitch <= HIGHEST:
                slips.append(Slip(bar, "pitches run from C1 to C7", f"has `{word}`"))
        tokens.append(_Token(bar, meter.unit / int(unit) * (1.5 if dot else 1), pitch, bool(tie)))
    total = sum(token.beats for token in tokens)
    if len(tokens) == len(words) and total != meter.beats:
        slips.append(Slip(bar, f"a bar of {meter} holds {meter.beats} beats", f"has {total:g}"))
    return tokens


def _join_ties(
    tokens: Sequence[_Token], slips: list[Slip]
) -> tuple[list[Note], list[tuple[float, float]]]:
    notes, rests = [], []
    begin = end = 0.0
    for index, token in enumerate(tokens):
        end += token.beats
        if token.tied:
            rule = _broken_tie(token, tokens[index + 1 : index + 2])
            if not rule:
                continue
            slips.append(Slip(token.bar, rule))
        if token.pitch is None:
            rests.append((begin, end))
        else:
            notes.append(Note(begin, end, token.pitch))
        begin = end
    return notes, rests


def _broken_tie(token: _Token, following: Sequence[_Token]) -> str:
    if token.pitch is None:
        return "a rest cannot be tied"
    if not following:
        return "the last note cannot be tied"
    return "" if following[0].pitch == token.pitch else "a tie must lead to the same pitch"


def write_part(notes: Sequence[Note], meter: Meter, bars: int, key: Key | None) -> str:
    """The notation of notes that do not overlap, with rests between them."""
    written: list[list[str]] = [[] for _ in range(bars)]

    def put(name: str, begin: float, end: float) -> None:
        while begin < end:
            bar = int(begin // meter.beats)
            room = (min(end, (bar + 1) * meter.beats) - begin) / meter.unit
            length = next(length for length in _LENGTHS if length <= room)
            begin += length * meter.unit
            tie = "~" if begin < end and name != "r" else ""
            written[bar].append(f"{name}/{_LENGTHS[length]}{tie}")

    now = 0.0
    for note in notes:
        put("r", now, note.begin)
        put(spelt(note.pitch, key), note.begin, note.end)
        now = note.end
    put("r", now, bars * meter.beats)
    return " | ".join(" ".join(bar) for bar in written)
