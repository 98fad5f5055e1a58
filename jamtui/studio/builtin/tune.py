"""The built-in lead: a motif, its answer, a bridge that climbs to the peak, and a cadence."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from jamtui.music.faults import Note
from jamtui.studio.band.brief import Brief, frame_of
from jamtui.studio.builtin.figures import (
    PHRASE_BARS,
    bar_length,
    figures_for,
    form_of,
    home_note,
    strokes,
    tune_centre,
)
from jamtui.studio.builtin.voice import Slot, sing

# The shapes that a motif can take, as scale steps from one note to the next.
_GESTURES = (
    (1, 1, 2, -1, -1, -1, 1),
    (2, 2, -1, -1, -1, 1, 1),
    (3, -1, -1, -1, 1, 1, -2),
    (5, -1, -1, -1, -1, 1, 1),
    (-1, 1, 2, -1, -1, 1, -2),
    (0, 0, 2, -1, -1, 0, 1),
    (-1, -1, 3, -1, -1, 2, -1),
    (-2, 1, 1, 2, -1, -1, -1),
    (1, -1, -2, 1, 1, 2, -1),
    (-1, 1, -3, 1, 1, 1, 1),
    (0, 1, 1, -2, 0, 1, 2),
    (4, 0, -1, -1, 1, -2, 1),
)


@dataclass(frozen=True)
class _Bar:
    figure: str
    height: int
    """Semitones above the tune's centre, round which the bar lies."""
    gesture: tuple[int, ...] = ()
    imitates: int | None = None
    """An earlier bar of the same rhythm, whose shape this one takes over its own chord."""
    repeats: bool = False
    """Whether it takes that bar's very notes."""
    peak: bool = False
    home: bool = False


def write_tune(brief: Brief, random: Random) -> list[Note]:
    bars = list(_sketch(brief, random))
    slots: list[Slot] = []
    firsts: list[int] = []
    for number, bar in enumerate(bars):
        firsts.append(len(slots))
        slots += _slots(brief, bar, number, None if bar.imitates is None else firsts[bar.imitates])
    return sing(slots, frame_of(brief), tune_centre(brief), random)


def _sketch(brief: Brief, random: Random) -> Iterator[_Bar]:
    def figure(use: str, *taken: str) -> str:
        tries = ["".join(map(random.choice, figures_for(brief, use))) for _ in range(6)]
        return next((figure for figure in tries if figure not in taken), tries[0])

    call, response = figure("call"), figure("response")
    drive = figure("call", call)
    new_call = figure("call", call, drive)
    gesture, new_gesture = random.sample(_GESTURES, 2)
    settling = (-1, -1, 1, 1) if sum(gesture[:3]) > 0 else (1, -1, -1, 1)
    breath, length = _breath(brief, random), bar_length(brief)
    low = home_note(brief) - tune_centre(brief)
    form = form_of(brief.bars)
    for index, phrase in enumerate(form):
        first = index * PHRASE_BARS
        if phrase == "question":
            yield _Bar(call, random.choice((-2, -1, 1)), gesture)
            yield _Bar(response, random.choice((-1, 1, 2)), settling)
            yield _Bar(call, random.choice((-1, 2, 3)), imitates=0)
            yield _Bar(breath, -1)
        elif phrase == "bridge":
            second = figure("response", response)
            yield _Bar(new_call, 2, new_gesture)
            yield random.choice((_Bar(second, 4), _Bar(new_call, 4, imitates=first)))
            yield _Bar(drive, 7, (-1, -1, -1, 1, -1, -1, -1), peak=True)
            yield _Bar(breath, 2)
        else:
            must_peak = "bridge" not in form
            yield _Bar(call, 0, imitates=0, repeats=True)
            if must_peak:
                yield _Bar(drive, 6, peak=True)
            else:
                yield _Bar(response, 0, imitates=1, repeats=True)
            last_call = call if phrase == "close" else drive
            yield _Bar(last_call, low + (3 if phrase == "answer" else 4))
            held = "x".ljust(length, "-")
            yield _Bar(held if phrase == "close" else _held(breath, brief), low, home=True)


def _pulse(brief: Brief) -> int:
    return min(6 if brief.unit == 8 else 4, bar_length(brief) // 3 * 2 // 2 * 2)


def _breath(brief: Brief, random: Random) -> str:
    """A bar that ends a phrase: a long note, a breath, and perhaps an upbeat to the next."""
    length, pulse = bar_length(brief), _pulse(brief)
    sighs = length >= 3 * pulse and random.random() < 0.4
    head = "x".ljust(pulse, "-") + "x" if sighs else "x"
    tail = random.choice(("", "x-", "x-")).rjust(pulse, ".")
    return head.ljust(length - pulse, "-") + tail


def _held(breath: str, brief: Brief) -> str:
    pulse = _pulse(brief)
    return "x".ljust(len(breath) - pulse, "-") + breath[-pulse:]


def _slots(brief: Brief, bar: _Bar, number: int, model: int | None) -> Iterator[Slot]:
    notes = strokes(bar.figure, number, brief)
    longest = max(range(min(3, len(notes))), key=lambda index: notes[index][1] - notes[index][0])
    for index, (begin, end, _) in enumerate(notes):
        is_upbeat = index > 0 and notes[index - 1][1] < begin
        place = index - longest if bar.peak else index
        yield Slot(
            begin,
            end,
            height=bar.height,
            wish=bar.gesture[(place - 1) % len(bar.gesture)] if bar.gesture and place > 0 else None,
            model=None if model is None or not (index or bar.repeats) else model + index,
            repeats=bar.repeats,
            fixed=home_note(brief) if bar.home and not is_upbeat else None,
            peak=bar.peak and index == longest,
        )
