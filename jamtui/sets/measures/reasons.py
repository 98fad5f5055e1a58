"""Whether the verb of a move's reason says what the move does."""

import re
from collections.abc import Iterator
from functools import cache
from statistics import fmean

from jamtui.music.hearing import can_hear, hear_whole, period_of
from jamtui.music.knobs import knob_setting, settles_at
from jamtui.music.moves import KNOB_OPS, Ramp
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.errors import PatternError
from jamtui.sets.step import Played

# A verb, and the effects of which any one bears it out. `lpf+` is a knob turned up. The verbs that
# the vocabulary gives each knob are added to these.
_VERBS = {
    r"open with|bring(?: \w+){0,3}? (?:in|back)|introduce|enter|fill out": "enters",
    r"take(?: \w+){1,3}? out|let(?: \w+){1,3}? go|rest|mute|silence|make way": "leaves",
    r"remove|strip": "leaves sparser plainer",
    r"simplify": "sparser plainer",
    r"darken|muffle|close": "lpf- tone- acid-",
    r"brighten|open": "lpf+ tone+ acid+",
    r"thin|pare|leave a gap|leave(?: \w+){0,3}? room": "sparser leaves",
    r"thicken|double|ornament|busier": "denser enters",
    r"lift|raise|climb": "higher gain+ tempo+ lpf+",
    r"dip|lower|sink": "lower gain- tempo- lpf-",
    r"tighten": "room- delay- sparser",
    r"lengthen": "longer",
    r"sweep(?: \w+){0,3}? up": "lpf+ hpf+",
    r"echo": "denser",
    r"widen": "wider pan+ pan- room+",
    r"speed up|accelerate": "tempo+ denser",
    r"slow down": "tempo- sparser",
}


def is_consistent(played: Played) -> bool | None:
    """The reason's first verb that has a rule decides. None if it has no such verb."""
    reason = played.record.reason[:400].lower()
    found = [
        (match, effects) for verb, effects in _rules() if (match := verb.search(reason)) is not None
    ]
    if not found or played.record.op in ("key", "progression"):
        return None
    first = min((match.start(), -match.end()) for match, _ in found)
    claimed = {e for match, es in found if (match.start(), -match.end()) == first for e in es}
    try:
        return not claimed.isdisjoint(_effects(played))
    except PatternError:
        return None


@cache
def _rules() -> list[tuple[re.Pattern[str], list[str]]]:
    rules = [(verb, effects.split()) for verb, effects in _VERBS.items()]
    for name, knob in vocabulary().knobs.items():
        rules += [(knob.up, [f"{name}+"]), (knob.down, [f"{name}-"])]
    return [(re.compile(rf"\b(?:{verb})(?:s|ing)?\b"), effects) for verb, effects in rules]


def _effects(played: Played) -> Iterator[str]:
    move, before, after = played
    old, new = before.heard().get(move.channel), after.heard().get(move.channel)
    if move.op == "tempo" and before.track and after.track:
        yield from _way(before.track.bpm, after.track.bpm, "tempo+", "tempo-")
    if move.op == "remove":
        yield "leaves"
    if old is None or new is None:
        yield from _way(old is not None, new is not None, "enters", "leaves")
        return
    if move.op in ("unwrap", "remove_fx"):
        yield "plainer"
    if move.op == "wrap" and move.name.startswith("jux"):
        yield "wider"
    if move.op in KNOB_OPS:
        if move.name in vocabulary().knobs:
            start = knob_setting(old.code, move.name)
            if isinstance(move.value, Ramp):
                start = move.value.start
            end = settles_at(move.value) or knob_setting(new.code, move.name)
            yield from _way(start, end, f"{move.name}+", f"{move.name}-")
    elif move.op == "wrap" and move.name.startswith("degrade"):
        # What is heard counts every event that chance may drop.
        yield "sparser"
    elif can_hear(old.code) and can_hear(new.code):
        yield from _way(_density(old.code), _density(new.code), "denser", "sparser")
        yield from _way(_height(old.code), _height(new.code), "higher", "lower")
        yield from _way(period_of(old.code), period_of(new.code), "longer", "shorter")


def _way(before: float | None, after: float | None, up: str, down: str) -> Iterator[str]:
    if before is not None and after is not None and before != after:
        yield up if after > before else down


def _density(code: str) -> float:
    return len(hear_whole(code)) / period_of(code)


def _height(code: str) -> float | None:
    pitches = [sound.pitch for sound in hear_whole(code) if sound.pitch is not None]
    return fmean(pitches) if pitches else None
