"""What `--brief` asks of a plan, as far as keywords can tell."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from jamtui.agents.phrases import clauses, is_negated, mentions
from jamtui.music.style import Style

T = TypeVar("T")

_MODES_FROM_DARK = ("phrygian", "minor", "dorian", "mixolydian", "major", "lydian")
_DARK = ("dark", "darker", "moody", "sad", "brooding", "ominous", "sinister", "melancholy", "tense")
_BRIGHT = ("bright", "brighter", "happy", "sunny", "joyful", "hopeful", "euphoric", "sunrise")
_SLOW = ("slow", "slower", "calm", "gentle", "chill", "relaxed", "mellow", "warm up")
_FAST = ("fast", "faster", "quick", "hard", "energetic", "driving", "intense", "peak time")
_SPARSE = ("sparse", "minimal", "spacious", "simple", "stripped", "airy")
_BUSY = ("busy", "dense", "complex", "full", "intricate")


class Leaning(NamedTuple):
    """Each of the first three is -1, 0 or 1."""

    brightness: int
    speed: int
    density: int
    subgenres: list[str]
    modes: list[str]
    moods: list[str]

    def among_modes(self, modes: Sequence[str]) -> list[str]:
        named = [mode for mode in modes if mode in self.modes]
        return named or _end_of(sorted(modes, key=_MODES_FROM_DARK.index), self.brightness)

    def among_subgenres(self, style: Style) -> list[str]:
        if self.subgenres:
            return self.subgenres
        modes = self.among_modes(list(style.progressions))
        names = _end_of(sorted(style.subgenres, key=lambda n: style.subgenres[n].bpm), self.speed)
        return [name for name in names if set(modes) & set(style.subgenres[name].modes)] or names

    def among_tempos(self, tempos: Sequence[int]) -> list[int]:
        return _end_of(tempos, self.speed)


def leaning_of(brief: str, style: Style) -> Leaning:
    said = [(words, -1 if is_negated(words) else 1) for words in clauses(brief)]

    def towards(low: Sequence[str], high: Sequence[str]) -> int:
        total = sum(sign * (mentions(words, high) - mentions(words, low)) for words, sign in said)
        return (total > 0) - (total < 0)

    def named(names: Sequence[str]) -> list[str]:
        return [n for n in names if any(sign > 0 and mentions(words, [n]) for words, sign in said)]

    return Leaning(
        towards(_DARK, _BRIGHT),
        towards(_SLOW, _FAST),
        towards(_SPARSE, _BUSY),
        named(list(style.subgenres)),
        named(_MODES_FROM_DARK),
        named([*style.moods, _DARK[0], _BRIGHT[0]]),
    )


def _end_of(ordered: Sequence[T], way: int) -> list[T]:
    """The lower half, all, or the upper half."""
    half = max(1, len(ordered) // 2)
    return list(ordered[:half] if way < 0 else ordered[-half:] if way > 0 else ordered)
