"""Every fault of a whole piece."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from jamtui.music.faults.dullness import dullness
from jamtui.music.faults.harmony import dissonances, parallels, stray_notes, unanswered_leaps
from jamtui.music.faults.parts import Fault, Frame, Part, bass_of, melody_of
from jamtui.music.spelling import spelt


def find_faults(parts: Sequence[Part], frame: Frame) -> list[Fault]:
    """Those of whole parts first, then bar by bar."""
    bass, melody = bass_of(parts), melody_of(parts)
    pitched = [part for part in parts if part.pitched]
    instants = sorted({instant for part in parts for instant in part.onsets})
    faults = [*_empty_bars(parts, frame), *_unresolved_ending(bass, frame)]
    for part in parts:
        faults += dullness(part, frame, is_bass=part is bass, is_melody=part is melody)
    for part in pitched:
        faults += [*stray_notes(part, frame), *unanswered_leaps(part, frame)]
    for one, other in combinations(pitched, 2):
        faults += dissonances(one, other, instants, frame)
        if not (frame.groove and (bass is one or bass is other)):
            faults += parallels(one, other, instants, frame)
    return sorted(faults, key=lambda fault: fault.bar or 0)


def _empty_bars(parts: Sequence[Part], frame: Frame) -> Iterator[Fault]:
    names = tuple(part.name for part in parts)
    for bar in range(frame.bars):
        middle = (bar + 0.5) * frame.beats
        if not any(part.sounding([middle])[0] for part in parts):
            yield Fault("empty_bar", bar + 1, names, "nothing sounds in the middle of the bar")


def _unresolved_ending(bass: Part | None, frame: Frame) -> Iterator[Fault]:
    if bass and frame.key and (last := bass.notes[-1]).pitch % 12 != frame.key.root:
        text = (
            f"{bass.name} ends on {spelt(last.pitch, frame.key)}, not on {frame.key.spelling()[0]}"
        )
        yield Fault("unresolved_ending", frame.bar_of(last.begin), (bass.name,), text)
