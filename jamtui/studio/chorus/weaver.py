"""The built-in seat. It writes the bar that it would like all four to play, and plays its share.

It sees only what every seat sees. So built-in seats think of the same bar, and fit together
without talking; beside other players their notes still keep to the chord.
"""

from functools import lru_cache
from random import Random

from jamtui.music.faults import fault_count
from jamtui.music.faults.harmony import rubs
from jamtui.studio.chorus.music import faults_of
from jamtui.studio.chorus.rules import (
    REST,
    STEPS,
    TOP_DEGREE,
    VOICES,
    Bar,
    Grid,
    Setup,
    is_chord_tone,
    pitch_of,
)
from jamtui.studio.chorus.score import CONSONANCE, score_of, smoothness
from jamtui.studio.lines import Line, cheapest_line

Weave = tuple[tuple[int, ...], ...]
"""The steps on which each voice plays."""

_WEAVES_A_GAME = 4
_POINTS_A_FAULT = 0.4
_MIDDLE_DEGREE = (4, 5, 4, 3)


def woven_bar(setup: Setup, grid: Grid, voice: int) -> Bar:
    """For the turn after the grid's last bar."""
    return _best_bars(setup, tuple(map(tuple, grid)))[voice]


@lru_cache(maxsize=4)
def _best_bars(setup: Setup, grid: Grid) -> list[Bar]:
    def worth(bars: list[Bar]) -> float:
        after = [(*line, bar) for line, bar in zip(grid, bars, strict=True)]
        faults = fault_count(faults_of(after, setup.key, setup.roots))
        return score_of(after, setup.mode).piece - _POINTS_A_FAULT * faults

    random = Random(repr((setup.root, setup.mode, setup.bpm, setup.roots[:4])))
    weaves = [_weave(random) for _ in range(_WEAVES_A_GAME)]
    return max((_fill(weave, setup, grid) for weave in weaves), key=worth)


def _weave(random: Random) -> Weave:
    """A run of sixteenths passes from voice to voice, over three-note chords on the beats."""
    steps: list[set[int]] = [set() for _ in VOICES]
    runners = random.sample(range(len(VOICES)), len(VOICES))
    for beat, runner in enumerate(runners):
        first = 4 * beat
        steps[runner] |= {first, first + 1, first + 2, first + 3}
        others = [voice for voice in range(len(VOICES)) if voice != runner]
        resting = random.choice([voice for voice in others if voice or beat % 2])
        for voice in others:
            steps[voice].add(first + 2 if voice == resting else first)
    return tuple(tuple(sorted(own)) for own in steps)


def _fill(weave: Weave, setup: Setup, grid: Grid) -> list[Bar]:
    """From the bass up, each voice against those below it."""
    bars = []
    sounding: list[list[int]] = [[] for _ in range(STEPS)]
    for voice, steps in enumerate(weave):
        if _closes(setup, grid, voice) and steps[-1] % 4 == 0:
            steps = (*steps, STEPS - 1)  # Off the beat, where the tonic suits any chord.
        line = _line(setup, grid, voice, steps, sounding)
        notes = dict(zip(steps, line, strict=True))
        bars.append(tuple(notes.get(step, REST) for step in range(STEPS)))
        for step, degree in notes.items():
            sounding[step].append(pitch_of(setup.key, voice, degree))
    return bars


def _closes(setup: Setup, grid: Grid, voice: int) -> bool:
    """Whether this is the bass's last bar, which must end on the tonic."""
    return voice == 0 and len(grid[0]) == setup.bars - 1


def _line(
    setup: Setup, grid: Grid, voice: int, steps: tuple[int, ...], below: list[list[int]]
) -> Line:
    turn = len(grid[voice])
    root, degrees = setup.roots[turn], range(TOP_DEGREE + 1)
    pitches = [pitch_of(setup.key, voice, degree) for degree in degrees]
    fits = [is_chord_tone(degree, root) for degree in degrees]
    past = [token for bar in grid[voice][-1:] for token in bar if token != REST][-3:]
    # The voices rise to three quarters of the way through the piece, and then fall.
    height = _MIDDLE_DEGREE[voice] + (voice + 1) * (0.5 - abs((turn + 1) / setup.bars - 0.75)) * 2

    def price(step: int, degree: int) -> float:
        pitch = pitches[degree]
        price = 0.02 * (degree - height) ** 2
        for other in below[step]:
            price += 2.5 * (1 - CONSONANCE[abs(pitch - other) % 12]) + 3 * rubs(pitch, other)
            price += pitch <= other
        return price + 0.25 * sum(bar[step] == degree for bar in grid[voice][-4:])

    def allowed(step: int, degree: int) -> bool:
        if voice == 0 and step == 0:
            return degree % 7 == root
        if step == steps[-1] and _closes(setup, grid, voice):
            return degree % 7 == 0
        return fits[degree] or step % 4 > 0

    prices = [{d: price(step, d) for d in degrees if allowed(step, d)} for step in steps]

    def cost(line: Line, degree: int) -> float:
        total, before = prices[len(line)][degree], (*past, *line)
        if not before:
            return total
        last = before[-1]
        total += 1.2 if degree == last else 3 * (1 - smoothness(pitches[degree] - pitches[last]))
        is_passing = not fits[degree] or (bool(line) and not fits[last])
        total += 1.5 * (is_passing and abs(degree - last) != 1)
        if len(before) > 1 and degree == before[-2]:
            total += 1.0 if len(before) > 2 and last == before[-3] else 0.25
        return total

    return cheapest_line(len(steps), lambda line: prices[len(line)], cost, width=8)
