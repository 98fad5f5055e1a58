"""How a built-in player mends its part on hearing the others: by moving the fewest notes."""

from bisect import bisect_left
from dataclasses import replace

from jamtui.music.faults import WEIGHTS, Note, Part
from jamtui.music.faults.harmony import in_parallel, rubs
from jamtui.music.theory import pitch_class
from jamtui.studio.band.brief import Player
from jamtui.studio.band.draft import Draft
from jamtui.studio.builtin.backing import BASS_RANGE, harmony_range
from jamtui.studio.lines import Line, cheapest_line

_FAULT = 5.0
"""The price of a fault of weight 1, in notes moved."""


def mend(draft: Draft, player: Player) -> Part:
    part = draft.parts[player]
    notes = part.notes
    instants = sorted({instant for other in draft.parts.values() for instant in other.onsets})
    others = {
        name: other.sounding(instants)
        for name, other in draft.parts.items()
        if other.pitched and name != player
    }
    spans = [range(bisect_left(instants, n.begin), bisect_left(instants, n.end)) for n in notes]
    followed = [
        heard
        for name, heard in others.items()
        if not (draft.frame.groove and "bass" in (name, player))
    ]

    def price(index: int, pitch: int) -> float:
        note = notes[index]
        against = (p for heard in others.values() for at in spans[index] for p in heard[at])
        rubbing = _FAULT * WEIGHTS["dissonance"] * sum(rubs(pitch, other) for other in against)
        moved = 1 + 0.1 * abs(pitch - note.pitch) + draft.frame.is_strong(note.begin)
        return rubbing + (0 if pitch == note.pitch else moved)

    prices = [
        {pitch: price(index, pitch) for pitch in _choices(draft, player, index)}
        for index in range(len(notes))
    ]

    def cost(line: Line, pitch: int) -> float:
        index = len(line)
        total, at = prices[index][pitch], spans[index].start
        if not line:
            return total
        if pitch == line[-1] and notes[index].pitch != notes[index - 1].pitch:
            total += 1.5
        total += 0.06 * abs(pitch - line[-1]) + _FAULT * (abs(pitch - line[-1]) > 12)
        for heard in followed if spans[index - 1].stop == at else ():
            before, after = heard[at - 1], heard[at]
            if before and after and in_parallel((line[-1], before[0]), (pitch, after[0])):
                total += _FAULT * WEIGHTS["parallels"]
        return total

    line = cheapest_line(len(notes), lambda line: prices[len(line)], cost, width=8)
    mended = (Note(note.begin, note.end, pitch) for note, pitch in zip(notes, line, strict=True))
    return replace(part, notes=tuple(mended))


def _choices(draft: Draft, player: Player, index: int) -> set[int]:
    """The note itself, and the chord's notes that could stand in for it."""
    notes, frame = draft.parts[player].notes, draft.frame
    note = notes[index]
    peak = max(other.pitch for other in notes)
    if index == len(notes) - 1 or (player, note.pitch) == ("lead", peak):
        return {note.pitch}
    reach = {
        "lead": range(note.pitch - 4, min(note.pitch + 5, peak)),
        "harmony": harmony_range(draft.brief),
        "bass": BASS_RANGE,
    }[player]
    tones = frame.tones_at(note.begin)
    if player == "bass" and note.begin % frame.beats == 0:
        root = pitch_class(frame.chord_at(note.begin).root)
        tones = frozenset(tone for tone in tones if (tone - root) % 12 <= 4)
    return {note.pitch, *(pitch for pitch in reach if pitch % 12 in tones)}
