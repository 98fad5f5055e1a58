"""Scales and arpeggios."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from jamtui.pattern.core import Hap, Pattern, Transform, fmap, overlap, silence, stack, with_haps
from jamtui.pattern.intervals import SCALES
from jamtui.pattern.joins import from_left
from jamtui.pattern.library.layers import copies
from jamtui.pattern.library.registry import CHANGE, Convert, define
from jamtui.pattern.library.waves import as_type

Order = Callable[[list[Hap]], list[Hap]]


def _degree(semitones: Sequence[Any], degree: int) -> Any:
    octave, step = divmod(degree, len(semitones))
    return semitones[step] + 12 * octave


@define("scale", "P String -> P Int -> P x", makes="x")
def _scale(convert: Convert, names: Pattern, degrees: Pattern) -> Pattern:
    notes = from_left(
        lambda degree, name: _degree(SCALES.get(name, (0.0,)), degree), degrees, names
    )
    return as_type(convert, notes)


@define("toScale", "[n] -> P Int -> P n")
def _to_scale(semitones: list[Any], degrees: Pattern) -> Pattern:
    return fmap(partial(_degree, semitones), degrees) if semitones else silence()


def _converge(notes: list[Hap]) -> list[Hap]:
    return [notes[-(i + 1) // 2 if i % 2 else i // 2] for i in range(len(notes))]


def _pinky(notes: list[Hap]) -> list[Hap]:
    return [each for note in notes[:-1] for each in (note, notes[-1])]


def _thumb(notes: list[Hap]) -> list[Hap]:
    return [each for note in notes[1:] for each in (notes[0], note)]


def _there_and_back(notes: list[Hap]) -> list[Hap]:
    return notes[:-1] + notes[:0:-1]


ARPEGGIOS: dict[str, Order] = {
    "up": list,
    "down": lambda notes: notes[::-1],
    "updown": _there_and_back,
    "downup": lambda notes: _there_and_back(notes[::-1]),
    "converge": _converge,
    "diverge": lambda notes: _converge(notes)[::-1],
    "disconverge": lambda notes: _converge(notes) + _converge(notes)[-2::-1],
    "pinkyup": _pinky,
    "pinkyupdown": lambda notes: _there_and_back(_pinky(notes)),
    "thumbup": _thumb,
    "thumbupdown": lambda notes: _there_and_back(_thumb(notes)),
}


@define("arp", f"P String -> {CHANGE}", patterned=1)
def _arpeggio(name: str, source: Pattern) -> Pattern:
    order = ARPEGGIOS.get(name, list)

    def spread(haps: list[Hap]) -> list[Hap]:
        struck = sorted((hap for hap in haps if hap[0] is not None), key=lambda hap: hap[:2])
        spread: list[Hap] = []
        for (begin, end), group in groupby(struck, key=lambda hap: hap[:2]):
            chord = list(group)
            chancy = any(hap[5] for hap in chord)
            notes = order(chord)
            for index, note in enumerate(notes):
                length = (end - begin) / len(notes)
                whole = (begin + length * index, begin + length * (index + 1))
                if part := overlap(*whole, note[2], note[3]):
                    spread.append((*whole, *part, note[4], chancy))
        return spread

    return with_haps(source, spread).unsteady()


define("arpeggiate arpg", CHANGE)(partial(_arpeggio, "up"))


@define("plyWith", f"P Int -> ({CHANGE}) -> {CHANGE}", patterned=1)
def _ply_with(count: int, change: Transform, source: Pattern) -> Pattern:
    layers = source
    for _ in copies(count, source)[1:]:
        layers = stack([source, change(layers)])
    return _arpeggio("up", layers)
