"""Variations. Each keeps what it varies within earshot, so that no run of them wears it down."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import gcd
from random import Random
from typing import NamedTuple

from jamtui.music.anatomy import Slot
from jamtui.music.rewrite import splice
from jamtui.music.tunes import BAR, Step, Tune, degrees_of, read_tune, write_tune
from jamtui.pattern import mini_tree as tree
from jamtui.pattern.mini import MiniNode, Word, parse_mini, words

MOST_ALTERNATIONS = 2
LONGEST_CYCLE = 8

_CHORD_TONES = (0, 2, 4, 7, 9, 11)
_BASS_TONES = (0, 4, 7)
_LONGEST_WAIT = 16
_CYCLE = re.compile(r"<[-0-9~ ]+>\*[0-9]+")


class Variation(NamedTuple):
    pattern: str
    words: str
    """With `{}` for the line."""


class _Place(NamedTuple):
    node: Word | tree.Rest
    rate: int
    """How many times a bar its turn comes."""
    may_split: bool


def vary(slot: Slot, role: str | None, rng: Random, *, on_chords: bool) -> Variation | None:
    """A figure with one step that now and then does something else, or a cycle of notes turned."""
    text = slot.string.text
    root = parse_mini(text)
    tones = (_BASS_TONES if role == "bass" else _CHORD_TONES) if on_chords else ()
    found = words(root)
    if tones and not all(word.text.lstrip("-").isdigit() for word in found):
        return None
    places = [place for place in _places(root) if tones or isinstance(place.node, Word)]
    if not places:
        may_turn = role is None or (tones and _CYCLE.fullmatch(text))
        return _turn_cycle(text, found, tones, rng) if may_turn else None
    if text.count("<") >= MOST_ALTERNATIONS:
        return None
    # Most often towards the end, where the ear expects it.
    place = places[int(rng.triangular(0, len(places) - 0.001, len(places) - 0.001))]
    if (answer := _answer(place, found, tones, rng)) is None:
        return None
    holds_the_floor = role == "bass" or slot.kind == "sound"
    wait = min(_LONGEST_WAIT, place.rate * (4 if holds_the_floor else rng.choice((2, 2, 4))))
    node = place.node
    usual = text[node.start : node.end] + (f"!{wait - 1}" if wait > 2 else "")
    pattern = splice(text, (node.start, node.end, f"<{usual} {answer.pattern}>"))
    return Variation(pattern, answer.words)


def _places(node: MiniNode, rate: int = 1, may_split: bool = True) -> Iterator[_Place]:
    """The steps that sound in every bar."""
    match node:
        case Word() | tree.Rest():
            yield _Place(node, rate, may_split and rate < _LONGEST_WAIT)
        case tree.Sequence():
            for step in node.steps:
                yield from _places(step, rate, may_split)
        case tree.Stack():
            for part in node.parts:
                yield from _places(part, rate, may_split)
        case tree.Fast(factor=Word(text=times)) if times.isdigit():
            if 0 < rate * int(times) <= _LONGEST_WAIT:
                yield from _places(node.inner, rate * int(times), may_split)
        case tree.Elongate() | tree.Euclid() | tree.Repeat():
            # Half of a dotted note would fall off the grid.
            yield from _places(node.inner, rate, False)


def _answer(
    place: _Place, found: list[Word], tones: tuple[int, ...], rng: Random
) -> Variation | None:
    node = place.node
    if isinstance(node, tree.Rest):
        before = [int(word.text) for word in found if word.start < node.start]
        if not before or not place.may_split:
            return None
        return Variation(str(_neighbour(before[-1], tones, rng)), "slip an extra note into {}")
    if place.may_split and (not tones or rng.random() < 0.25):
        return Variation(f"{node.text}*2", "add a skip to {}")
    if not tones:
        others = sorted({word.text for word in found} - {node.text})
        return Variation(rng.choice(others), "vary one step of {}") if others else None
    other = _neighbour(int(node.text), tones, rng)
    return Variation(
        str(other), f"let {{}} answer {'higher' if other > int(node.text) else 'lower'}"
    )


def _neighbour(degree: int, tones: tuple[int, ...], rng: Random) -> int:
    return rng.choice(sorted(set(tones) - {degree}, key=lambda tone: abs(tone - degree))[:2])


def _turn_cycle(
    text: str, found: list[Word], tones: tuple[int, ...], rng: Random
) -> Variation | None:
    """`<0 4 7>*16` gains a note, which shifts it against the bar, or has two swapped."""
    pairs = [(one, other) for one, other in pairwise(found) if one.text != other.text]
    if not pairs:
        return None
    one, other = rng.choice(pairs)
    is_short = _CYCLE.fullmatch(text) and len(text.split()) < LONGEST_CYCLE
    if tones and is_short and rng.random() < 0.6:
        free = tuple(tone for tone in tones if str(tone) != other.text)
        added = f" {_neighbour(int(one.text), free, rng)}"
        return Variation(splice(text, (one.end, one.end, added)), "lengthen the cycle of {}")
    edits = (one.start, one.end, other.text), (other.start, other.end, one.text)
    return Variation(splice(text, *edits), "swap two notes of {}")


def develop(theme: str, rng: Random, *, sparse: bool = False) -> Variation | None:
    """A tune's next guise. It always starts from the theme, so the theme stays in it."""
    tune = read_tune(theme)
    if tune is None or not degrees_of(tune):
        return None
    guises = _SPARER if sparse else _FULLER
    words, guise = rng.choice(list(guises.items()))
    changed = guise(tune, rng)
    return Variation(write_tune(changed), words) if changed != tune else None


def _grace(tune: Tune, step: Step) -> int:
    """How much of a step's end can go to a note that leads on from it, and stay on the grid."""
    unit = gcd(*(step.ticks for bar in tune for step in bar))
    unit = unit // 2 if unit > BAR // 6 else unit
    return 2 * unit if 4 * unit <= min(step.ticks, BAR // 4) else unit * (step.ticks >= 2 * unit)


def _ornamented(tune: Tune, _rng: Random) -> Tune:
    """The odd bars stay as they were; in the even ones, steps fill the gaps of the tune."""
    changed = []
    for index, bar in enumerate(tune):
        next_bar = tune[(index + 1) % len(tune)]
        steps: list[Step] = []
        for step, following in zip(bar, [*bar[1:], next_bar[0]], strict=True):
            grace = _grace(tune, step) * (index % 2)
            if grace and step.degree is not None and following.degree is not None:
                gap = following.degree - step.degree
                if gap in (0, 2, -2, 3, -3):
                    lead_in = following.degree + (-1 if gap > 0 else 1)
                    steps += [Step(step.degree, step.ticks - grace), Step(lead_in, grace)]
                    continue
            steps.append(step)
        changed.append(steps)
    return changed


def _ending_higher(tune: Tune, rng: Random) -> Tune:
    """By a third or a fourth; the validator keeps whichever reaches the chord's next tone."""
    bar, rise = list(tune[-1]), rng.choice((2, 3))
    for index in reversed(range(len(bar))):
        if (degree := bar[index].degree) is not None:
            bar[index] = Step(degree + rise, bar[index].ticks)
            break
    return [*tune[:-1], bar]


def _with_pickup(tune: Tune, _rng: Random) -> Tune:
    last, first = tune[-1][-1], degrees_of(tune)[0]
    grace = _grace(tune, last) or (last.ticks if last.degree is None else 0)
    if not grace or tune[0][0].degree is None:
        return tune
    pickup = Step(first + (1 if degrees_of(tune)[-1] > first else -1), grace)
    return [*tune[:-1], [*tune[-1][:-1], Step(last.degree, last.ticks - grace), pickup]]


def _pared(tune: Tune, _rng: Random) -> Tune:
    """Each bar keeps its first note and its longest, which hold on through the others."""
    changed = []
    for bar in tune:
        notes = [index for index, step in enumerate(bar) if step.degree is not None]
        kept = {*notes[:1], *sorted(notes[1:], key=lambda index: bar[index].ticks)[-1:]}
        steps: list[Step] = []
        for index, step in enumerate(bar):
            if index in kept or not steps:
                steps.append(step)
            else:
                steps[-1] = Step(steps[-1].degree, steps[-1].ticks + step.ticks)
        changed.append(steps)
    return changed


def _unanswered(tune: Tune, _rng: Random) -> Tune:
    return [bar if index % 4 != 1 else [Step(None, BAR)] for index, bar in enumerate(tune)]


_Guises = dict[str, Callable[[Tune, Random], Tune]]
_FULLER: _Guises = {
    "ornament {}'s answer": _ornamented,
    "end {}'s phrase higher": _ending_higher,
    "give {} a pickup": _with_pickup,
}
_SPARER: _Guises = {"pare {} down to its long notes": _pared, "leave {} room to echo": _unanswered}
