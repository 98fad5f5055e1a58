"""The rules about pitch: within one part, and between two."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from jamtui.music.faults.parts import Fault, Frame, Note, Part
from jamtui.music.spelling import spelt

RUBS = {1: "a semitone", 6: "a tritone", 11: "a major seventh"}
PERFECT = {0: "octaves", 7: "fifths"}


def rubs(one: int, other: int) -> bool:
    return abs(one - other) % 12 in RUBS


def in_parallel(before: tuple[int, int], after: tuple[int, int]) -> bool:
    """Whether two parts move the same way from an octave to an octave, or a fifth to a fifth."""
    distance = abs(after[0] - after[1]) % 12
    return (
        distance in PERFECT
        and abs(before[0] - before[1]) % 12 == distance
        and (after[0] - before[0]) * (after[1] - before[1]) > 0
    )


def dissonances(
    one: Part, other: Part, instants: Sequence[float], frame: Frame, *, spare_chord: bool = False
) -> Iterator[Fault]:
    """`spare_chord` passes two notes that both belong to the chord, as in a major seventh."""
    heard = zip(instants, one.sounding(instants), other.sounding(instants), strict=True)
    for instant, ones, others in heard:
        for mine, theirs in _rubbing(ones, others):
            tones = frame.tones_at(instant)
            fits = (mine % 12 in tones, theirs % 12 in tones)
            if spare_chord and all(fits):
                continue
            # The note outside the chord is to blame; failing that the later, then the higher.
            blame = (not fits[0], instant in one.onsets, mine)
            excuse = (not fits[1], instant in other.onsets, theirs)
            yield Fault(
                "dissonance",
                frame.bar_of(instant),
                (one.name, other.name) if blame > excuse else (other.name, one.name),
                f"{one.name}'s {spelt(mine, frame.key)} and "
                f"{other.name}'s {spelt(theirs, frame.key)} are "
                f"{RUBS[abs(mine - theirs) % 12]} apart on beat {instant % frame.beats + 1:g}",
            )
            break


@lru_cache(maxsize=512)
def _rubbing(ones: tuple[int, ...], others: tuple[int, ...]) -> list[tuple[int, int]]:
    return [(one, other) for one in ones for other in others if rubs(one, other)]


def parallels(
    one: Part, other: Part, instants: Sequence[float], frame: Frame, *, spare_chord: bool = False
) -> Iterator[Fault]:
    """A part that plays chords is followed by its top note. `spare_chord` passes chord tones."""
    before = None
    heard = zip(instants, one.sounding(instants), other.sounding(instants), strict=True)
    for instant, ones, others in heard:
        after = (ones[-1], others[-1]) if ones and others else None
        doubles = (
            spare_chord and after and {pitch % 12 for pitch in after} <= frame.tones_at(instant)
        )
        if before and after and not doubles and in_parallel(before, after):
            lower, upper = (one, other) if after[0] < after[1] else (other, one)
            yield Fault(
                "parallels",
                frame.bar_of(instant),
                (lower.name, upper.name),
                f"{one.name} and {other.name} move in {PERFECT[abs(after[0] - after[1]) % 12]} "
                f"onto beat {instant % frame.beats + 1:g}",
            )
        before = after


def stray_notes(part: Part, frame: Frame) -> Iterator[Fault]:
    """Notes outside the key, and long notes on strong beats outside the chord."""
    scale = frame.key.pitch_classes() if frame.key else None
    for index, note in enumerate(part.notes):
        tones = frame.tones_at(note.begin)
        if note.pitch % 12 in tones:
            continue
        if scale and note.pitch % 12 not in scale and not _passes(part.notes, index, frame):
            yield _about(note, "out_of_key", f"is outside {frame.key}", part, frame)
        if tones and note.length >= 1 and frame.is_strong(note.begin):
            why = f"is held on a strong beat, but is not in {frame.chord_at(note.begin)}"
            yield _about(note, "off_chord", why, part, frame)


def _passes(notes: Sequence[Note], index: int, frame: Frame) -> bool:
    note = notes[index]
    return (
        0 < index < len(notes) - 1
        and note.length <= 1
        and not frame.is_strong(note.begin)
        and all(abs(notes[index + side].pitch - note.pitch) <= 2 for side in (-1, 1))
    )


def unanswered_leaps(part: Part, frame: Frame) -> Iterator[Fault]:
    notes = part.notes
    for index in range(1, len(notes)):
        leap = notes[index].pitch - notes[index - 1].pitch
        if abs(leap) <= 12:
            continue
        answers = (note.pitch - notes[index].pitch for note in notes[index + 1 : index + 2])
        if not any(abs(answer) <= 4 and answer * leap <= 0 for answer in answers):
            why = f"ends a leap of {abs(leap)} semitones, and the line does not step back"
            yield _about(notes[index], "unanswered_leap", why, part, frame)


def _about(note: Note, kind: str, why: str, part: Part, frame: Frame) -> Fault:
    text = f"{part.name}'s {spelt(note.pitch, frame.key)} {why}"
    return Fault(kind, frame.bar_of(note.begin), (part.name,), text)
