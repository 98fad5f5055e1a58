"""The eight rules against dull parts, without which cautious music would count as the best."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import ceil

from jamtui.music.faults.parts import Fault, Frame, Part

Bar = tuple[tuple[float, int | None], ...]
"""The length and the pitch of each note that begins in a bar; a rest has no pitch."""


def bars_of(part: Part, frame: Frame) -> list[Bar]:
    events: list[tuple[float, float, int | None]] = [*part.notes]
    events += [(begin, end, None) for begin, end in part.rests]
    bars: dict[int, Bar] = {}
    for begin, end, pitch in sorted(events, key=lambda event: event[0]):
        number = frame.bar_of(begin)
        bars[number] = (*bars.get(number, ()), (end - begin, pitch))
    return list(bars.values())


def rhythm_of(bar: Bar) -> tuple[float, ...]:
    return tuple(length for length, _ in bar)


def dullness(part: Part, frame: Frame, *, is_bass: bool, is_melody: bool) -> Iterator[Fault]:
    bars = bars_of(part, frame)
    is_riff = frame.riff and is_melody
    is_pulse = frame.groove and (is_bass or not part.pitched)
    complaints = [] if is_riff or is_pulse else [*_one_length(part, bars)]
    if not part.pitched:
        complaints += _unvaried_drums(bars)
    else:
        complaints += () if is_riff else _repeated_bars(bars)
        complaints += [*_nothing_recurs(bars), *_narrow(part)]
    if is_melody and len(bars) >= 8 and len(part.notes) >= 6:
        complaints += () if is_riff else _early_peak(part, len(bars), frame)
        complaints += _breathless(part)
    return (Fault("bland", None, (part.name,), f"{part.name} {text}") for text in complaints)


def _one_length(part: Part, bars: list[Bar]) -> Iterator[str]:
    lengths = Counter(length for bar in bars for length in rhythm_of(bar))
    if len(part.notes) >= 4 and max(lengths.values()) / lengths.total() > 0.85:
        yield "is nearly all one note length; mix long and short"


def _repeated_bars(bars: list[Bar]) -> Iterator[str]:
    repeats = len(bars) - len(set(bars))
    if len(bars) >= 4 and repeats / len(bars) > 0.3:
        yield f"repeats an earlier bar exactly in {repeats} of {len(bars)} bars; vary some"


def _unvaried_drums(bars: list[Bar]) -> Iterator[str]:
    rhythms = len(set(map(rhythm_of, bars)))
    if (len(bars) >= 4 and rhythms == 1) or (len(bars) >= 8 and rhythms <= 2):
        yield "hardly changes its rhythm; add fills at the ends of phrases"


def _nothing_recurs(bars: list[Bar]) -> Iterator[str]:
    if len(bars) >= 4 and len(set(map(rhythm_of, bars))) / len(bars) > 0.75:
        yield "has a new rhythm in almost every bar; bring one back"


def _narrow(part: Part) -> Iterator[str]:
    pitches = [note.pitch for note in part.notes]
    if len(pitches) < 6:
        return
    steps = sum(abs(after - before) <= 2 for before, after in pairwise(pitches))
    if steps / (len(pitches) - 1) > 0.95:
        yield "only ever moves by step; let it leap"
    if max(pitches) - min(pitches) < 5:
        yield "stays within a third; widen its range"


def _early_peak(part: Part, bars: int, frame: Frame) -> Iterator[str]:
    bar = frame.bar_of(max(part.notes, key=lambda note: note.pitch).begin)
    if bar <= ceil(bars / 4):
        yield f"reaches its top note in bar {bar}; save the peak for later"


def _breathless(part: Part) -> Iterator[str]:
    if not part.rests and all(note.length < 2 for note in part.notes):
        yield "never rests or holds a note; let it breathe"
