"""Finding the line of notes that costs least, for every built-in writer."""

from collections.abc import Callable, Iterable, Sequence

Line = tuple[int, ...]


def cheapest_line(
    length: int,
    options: Callable[[Line], Iterable[int]],
    cost: Callable[[Line, int], float],
    width: int = 24,
) -> Line:
    """A beam search. Both functions get the line so far; `cost` also gets the note to add."""
    beam: Sequence[tuple[float, Line]] = [(0.0, ())]
    for _ in range(length):
        # Lines that end alike have much the same future, so only the cheapest of them goes on.
        by_ending: dict[Line, tuple[float, Line]] = {}
        for spent, line in beam:
            for note in options(line):
                total, ending = spent + cost(line, note), (*line[-1:], note)
                if ending not in by_ending or total < by_ending[ending][0]:
                    by_ending[ending] = (total, (*line, note))
        beam = sorted(by_ending.values())[:width]
    return beam[0][1]
