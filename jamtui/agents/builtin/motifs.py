"""Small steps from one pattern to the next, made as edits to its words."""

from random import Random
from typing import NamedTuple

from jamtui.music.anatomy import Slot
from jamtui.music.rewrite import splice
from jamtui.pattern.mini import Word, parse_mini, words

LONGEST_TO_GROW = 44
"""A longer pattern is varied in place, so that it stays readable."""

_CHORD_TONES = (-3, 0, 2, 4, 7, 9)
_BASS_TONES = (-3, 0, 4, 7)


class Variation(NamedTuple):
    pattern: str
    words: str
    """With `{}` for the line."""


def vary(slot: Slot, role: str | None, rng: Random, *, on_chords: bool) -> Variation | None:
    """One small change, most often towards the end, where the ear expects it."""
    text = slot.string.text
    found = words(parse_mini(text))
    if not found:
        return None
    word = found[int(rng.triangular(0, len(found) - 0.001, len(found) - 0.001))]
    if slot.kind == "degrees" and word.text.lstrip("-").isdigit():
        changed = _vary_degree(text, word, found, role, rng, on_chords=on_chords)
    else:
        changed = _rearrange(text, word, found, rng)
    # The beat, the bass and other drums hold the floor: they only vary at the end of a phrase.
    holds_the_floor = role == "bass" or slot.kind == "sound"
    if len(text) > LONGEST_TO_GROW or "<" in text or "/" in text:
        return None if holds_the_floor and "<" not in text else changed
    if holds_the_floor:
        return Variation(f"<[{text}]!3 [{changed.pattern}]>", "end {}'s phrase with a fill")
    if rng.random() < 0.4:
        return Variation(f"<[{text}] [{changed.pattern}]>", "let {} answer itself")
    return changed


def _swap_in(text: str, word: Word, new: str) -> str:
    return splice(text, (word.start, word.end, new))


def _vary_degree(
    text: str, word: Word, found: list[Word], role: str | None, rng: Random, *, on_chords: bool
) -> Variation:
    degree = int(word.text)
    if on_chords:
        tones = _BASS_TONES if role == "bass" else _CHORD_TONES
        other = rng.choice(sorted(set(tones) - {degree}, key=lambda tone: abs(tone - degree))[:2])
    else:
        other = degree + rng.choice((2, 2, -2, 3, 1, -1))
    stream = len(found) > 1 and "*" in text
    way = rng.choice(("move", "move", "rest") if stream else ("move", "move", "ornament"))
    if way == "ornament":
        passing = other if on_chords else degree + rng.choice((1, -1))
        return Variation(_swap_in(text, word, f"[{degree} {passing}]"), "ornament {}'s phrase")
    if way == "rest" and len(found) > 3:
        return Variation(_swap_in(text, word, "~"), "leave a gap in {}")
    told = "lift one note of {}" if other > degree else "dip one note of {}"
    return Variation(_swap_in(text, word, str(other)), told)


def _rearrange(text: str, word: Word, found: list[Word], rng: Random) -> Variation:
    """Uses only the words that are there, so it suits any samples and any key."""
    others = [other for other in found if other.text != word.text]
    if others and rng.random() < 0.4:
        other = min(others, key=lambda other: abs(other.start - word.start))
        edits = (word.start, word.end, other.text), (other.start, other.end, word.text)
        return Variation(splice(text, *edits), "swap two steps of {}")
    return Variation(_swap_in(text, word, f"[{word.text} {word.text}]"), "double a step of {}")
