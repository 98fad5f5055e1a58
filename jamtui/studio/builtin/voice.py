"""Pitches for a tune's rhythm: the habits of a singer, each with its price."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from jamtui.music.faults import Frame, Note
from jamtui.music.faults.harmony import rubs
from jamtui.music.theory import pitch_class
from jamtui.studio.lines import Line, cheapest_line

BELOW_CENTRE, PEAK_ABOVE_CENTRE = 7, 10

# For a move of 0, 1, 2... scale steps that nothing has asked for.
_MOVES = (1.6, 0.0, 0.5, 1.3, 1.8, 2.2, 8.0, 3.5)
_AWKWARD = 8.0


class Slot(NamedTuple):
    """A note whose pitch is still to be found."""

    begin: float
    end: float
    height: int
    wish: int | None
    """Scale steps from the note before."""
    model: int | None
    """An earlier slot, whose move this one imitates."""
    repeats: bool
    """Whether it takes the model's very pitch."""
    fixed: int | None
    peak: bool


def sing(slots: Sequence[Slot], frame: Frame, centre: int, random: Random) -> list[Note]:
    singer = _Singer(slots, frame, centre, random)
    line = cheapest_line(len(slots), singer.options, singer.cost, width=32)
    return [Note(slot.begin, slot.end, pitch) for slot, pitch in zip(slots, line, strict=True)]


class _Singer:
    def __init__(self, slots: Sequence[Slot], frame: Frame, centre: int, random: Random) -> None:
        assert frame.key
        self._slots, self._frame, self._centre = slots, frame, centre
        self._tones = [frame.tones_at(slot.begin) for slot in slots]
        self._roots = [pitch_class(frame.chord_at(slot.begin).root) for slot in slots]
        reach = range(centre - BELOW_CENTRE, centre + PEAK_ABOVE_CENTRE + 2)
        scale = [pitch for pitch in reach if pitch % 12 in frame.key.pitch_classes()]
        self._step = {pitch: step for step, pitch in enumerate(scale)}
        peak_tones = next(t for slot, t in zip(slots, self._tones, strict=True) if slot.peak)
        peak = max(pitch for pitch in scale if pitch % 12 in peak_tones)
        below_peak = [pitch for pitch in scale if pitch < peak]
        self._prices = [
            {
                pitch: self._price(index, pitch) + random.uniform(0, 0.5)
                for pitch in ([peak] if slot.peak else self._allowed(index, below_peak))
            }
            for index, slot in enumerate(slots)
        ]

    def _allowed(self, index: int, scale: list[int]) -> list[int]:
        slot = self._slots[index]
        if slot.fixed is not None:
            return [slot.fixed]
        is_followed = self._slots[index + 1].begin == slot.end
        is_strong = self._frame.is_strong(slot.begin)
        may_pass = is_followed and not is_strong and slot.end - slot.begin <= 1
        return [pitch for pitch in scale if may_pass or pitch % 12 in self._tones[index]]

    def _price(self, index: int, pitch: int) -> float:
        """What a pitch costs wherever it is reached from."""
        slot, tones, root = self._slots[index], self._tones[index], self._roots[index]
        price = ((pitch - self._centre - slot.height) / 6) ** 2
        if pitch % 12 not in tones:
            exposure = slot.end - slot.begin + (0.5 if slot.begin % 1 == 0 else 0)
            price += exposure * sum(
                0.5 + (tone == root) for tone in tones if rubs(pitch, tone - 48)
            )
        elif slot.begin % self._frame.beats == 0 and pitch % 12 == root:
            price += 0.5
        later_tones = self._frame.tones_at(slot.end - 0.125)
        return price + (4 if later_tones != tones and pitch % 12 not in later_tones else 0)

    def options(self, line: Line) -> Sequence[int]:
        slot = self._slots[len(line)]
        if slot.repeats and slot.model is not None:
            return [line[slot.model]]
        return list(self._prices[len(line)])

    def cost(self, line: Line, pitch: int) -> float:
        index = len(line)
        cost = self._prices[index].get(pitch, 0.0)
        if not line:
            return cost
        move = self._step[pitch] - self._step[line[-1]]
        return cost + self._shape(line, move) + self._grammar(line, pitch, move)

    def _move_to(self, line: Line, index: int) -> int:
        return self._step[line[index]] - self._step[line[index - 1]]

    def _shape(self, line: Line, move: int) -> float:
        """How far a move is from the motif's, or from plain good manners."""
        slot = self._slots[len(line)]
        wish = slot.wish
        if slot.model and slot.model < len(line):
            wish = self._move_to(line, slot.model)
        if wish is not None:
            turned = (move > 0) != (wish > 0) or (move == 0) != (wish == 0)
            return 0.9 * abs(move - wish) + 1.2 * turned
        if slot.fixed is not None:
            return 0 if abs(move) == 1 else 2 + abs(move)
        return _MOVES[abs(move)] if abs(move) < len(_MOVES) else _AWKWARD

    def _grammar(self, line: Line, pitch: int, move: int) -> float:
        index, last = len(line), line[-1]
        cost = _AWKWARD if abs(pitch - last) in (6, 10, 11) or abs(pitch - last) > 12 else 0.0
        passing = pitch % 12 not in self._tones[index], last % 12 not in self._tones[index - 1]
        if any(passing) and abs(move) != 1:
            is_upbeat = self._slots[index - 1].end < self._slots[index].begin and not passing[1]
            cost += 1 if is_upbeat else _AWKWARD
        # The bass will be on the roots, so this would be parallel octaves or fifths.
        above_root = (pitch - self._roots[index]) % 12
        if move and above_root in (0, 7) and (last - self._roots[index - 1]) % 12 == above_root:
            cost += 1.5
        if index >= 2:
            before = self._move_to(line, index - 1)
            if abs(before) >= 3 and not -2 <= move * (1 if before > 0 else -1) <= 0:
                cost += 2.5
            if index >= 3 and pitch == line[-2] and last == line[-3]:
                cost += 2
        return cost
