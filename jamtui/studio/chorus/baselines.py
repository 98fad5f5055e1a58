"""The two scripted players. Both always write the new bar."""

from collections.abc import Sequence

from jamtui.studio.chorus.rules import REST, STEPS, TOP_DEGREE, Bar, Setup

# For the tenor, the alto and the soprano: the steps, and the degrees above the chord's root.
_UPPER = (
    ((0, 4, 8, 12), (0, 2, 4, 2)),
    ((2, 6, 10, 14), (2, 4, 0, 4)),
    ((0, 3, 6, 10, 12), (4, 7, 2, 4, 2)),
)


def arpeggio(setup: Setup, turn: int, voice: int) -> Bar:
    steps, offsets = _UPPER[voice - 1] if voice else ((0, 8), (0, 4 * (turn % 2)))
    turned = [offsets[(index + turn % 3) % len(offsets)] for index in range(len(steps))]
    return _bar(setup.roots[turn], steps, turned)


def pedal(setup: Setup, turn: int, voice: int) -> Bar:
    return _bar(setup.roots[turn], (0, 8) if turn % 2 else (0,), (0, 4))


def _bar(root: int, steps: Sequence[int], offsets: Sequence[int]) -> Bar:
    notes = dict(zip(steps, offsets, strict=False))
    return tuple(
        min(TOP_DEGREE, root + notes[step]) if step in notes else REST for step in range(STEPS)
    )
