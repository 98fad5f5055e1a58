"""The built-in harmony, bass and drums: figures that grow with the form and vary as they recur."""

from collections.abc import Callable, Iterator
from random import Random

from jamtui.music.faults import Frame, Note
from jamtui.music.faults.harmony import rubs
from jamtui.music.theory import QUALITIES, pitch_class
from jamtui.studio.band.brief import Brief, frame_of
from jamtui.studio.builtin.figures import (
    PHRASE_BARS,
    bar_length,
    figures_for,
    form_of,
    strokes,
    tune_centre,
)

BASS_RANGE = range(-27, -9)
DRUMS = {"k": -24, "s": -10, "h": 6}

_BUSYNESS = {"question": 0, "answer": 1, "bridge": 2, "close": 1}
_LOWEST_ROOT = -24
# Which note of its voicing each digit of a harmony figure stands for, in one song.
_CONTOURS = ((0, 1, 2, 3), (0, 1, 2, 3), (0, 2, 3, 1), (1, 2, 3, 0))


def harmony_range(brief: Brief) -> range:
    """Just under the tune."""
    top = tune_centre(brief) - 4
    return range(top - 16, top + 1)


def write_harmony(brief: Brief, random: Random) -> list[Note]:
    frame, reach = frame_of(brief), harmony_range(brief)
    order = random.choice(_CONTOURS)

    def pitch(symbol: str, begin: float) -> int:
        voicing = [pitch for pitch in reach if pitch % 12 in frame.tones_at(begin)]
        if frame.bar_of(begin) < brief.bars:
            return voicing[-4:][order[int(symbol)]]
        # The tune and the bass end on the tonic, which leaves the third to the harmony.
        root = pitch_class(frame.chord_at(begin).root)
        third = max(pitch for pitch in voicing if (pitch - root) % 12 in (3, 4))
        others = [pitch for pitch in voicing[-4:] if (pitch - third) % 12]
        return (*others[:2], third)[int(symbol)]

    def figure(bar: int) -> str:
        length = bar_length(brief)
        if bar == brief.bars - 1:
            return "0-1-2".ljust(length, "-")
        figure = _figure(brief, "harmony", bar)
        # Where the tune rests on a long note, the harmony walks down to fill the space.
        return figure.translate(str.maketrans("0123", "3210")) if _ends_phrase(bar) else figure

    return _play(brief, figure, pitch, "".join(random.sample("0123", 4)))


def write_bass(brief: Brief, random: Random) -> list[Note]:
    frame = frame_of(brief)

    def root(beat: float) -> int:
        return _LOWEST_ROOT + pitch_class(frame.chord_at(beat).root)

    def pitch(symbol: str, begin: float) -> int:
        is_new_chord = frame.tones_at(begin) != frame.tones_at(begin - 0.125)
        if is_new_chord or symbol == "1":
            return root(begin)
        if symbol == "a":
            return _approach(root(begin), root(frame.bar_of(begin) * frame.beats), frame, begin)
        third, fifth = QUALITIES[frame.chord_at(begin).quality][1:3]
        pitch = root(begin) + {"3": third, "5": fifth, "8": 12}[symbol]
        return pitch if pitch in BASS_RANGE else pitch - 12

    def figure(bar: int) -> str:
        if bar == brief.bars - 1:
            return "1".ljust(bar_length(brief), "-")
        return _figure(brief, "bass", bar, _ends_phrase(bar))

    return _play(brief, figure, pitch, "a" + "".join(random.sample("358", 3)))


def write_drums(brief: Brief, random: Random) -> list[Note]:
    figures = figures_for(brief, "drums")
    notes = []
    for bar in range(brief.bars):
        busy = _busyness(brief, bar) + random.random() > 1.5 or bar % PHRASE_BARS == 1
        bar_figures = [choices[busy] for choices in figures]
        if _ends_phrase(bar):
            bar_figures[-1] = figures[-1][-1]
        figure = "".join(bar_figures) if bar < brief.bars - 1 else "k---"
        notes += [Note(begin, end, DRUMS[drum]) for begin, end, drum in strokes(figure, bar, brief)]
    return notes


def _ends_phrase(bar: int) -> bool:
    return bar % PHRASE_BARS == PHRASE_BARS - 1


def _busyness(brief: Brief, bar: int) -> int:
    return _BUSYNESS[form_of(brief.bars)[bar // PHRASE_BARS]]


def _figure(brief: Brief, use: str, bar: int, extra: int = 0) -> str:
    level = _busyness(brief, bar) + extra
    return "".join(choices[min(level, len(choices) - 1)] for choices in figures_for(brief, use))


def _approach(here: int, there: int, frame: Frame, begin: float) -> int:
    """The note next to the coming root that sits best with this chord and this root."""
    assert frame.key
    tones, scale = frame.tones_at(begin), frame.key.pitch_classes()

    def price(pitch: int) -> float:
        rough = pitch % 12 not in tones and any(rubs(pitch, tone) for tone in tones)
        return 6 * rough + 2 * max(2, abs(pitch - there)) + 0.3 * abs(pitch - here)

    return min((p for p in BASS_RANGE if p % 12 in scale and p not in (here, there)), key=price)


def _play(
    brief: Brief, figure: Callable[[int], str], pitch: Callable[[str, float], int], others: str
) -> list[Note]:
    """Once a few bars are repeats, a bar that would be another ends differently."""
    heard: list[tuple[Note, ...]] = []
    notes: list[Note] = []
    for bar in range(brief.bars):
        start = bar * brief.beats
        may_repeat = len(heard) - len(set(heard)) < brief.bars // 4 - 2 or bar == brief.bars - 1
        for variant in _variants(figure(bar), others):
            played = [
                Note(begin, end, pitch(symbol, begin))
                for begin, end, symbol in _cut_at_changes(strokes(variant, bar, brief), brief)
            ]
            shape = tuple(Note(n.begin - start, n.end - start, n.pitch) for n in played)
            if may_repeat or shape not in heard:
                break
        heard.append(shape)
        notes += played
    return notes


def _variants(figure: str, others: str) -> Iterator[str]:
    yield figure
    last = len(figure.rstrip(".-")) - 1
    # A long last note is not replaced, but gives up its end.
    at = last if last and len(figure) - last <= 4 else len(figure) - (4 if len(figure) > 6 else 2)
    for symbol in others:
        yield figure[:at] + symbol + figure[at + 1 :].replace(".", "-")


def _cut_at_changes(
    notes: list[tuple[float, float, str]], brief: Brief
) -> Iterator[tuple[float, float, str]]:
    frame = frame_of(brief)
    for begin, end, symbol in notes:
        middle = (frame.bar_of(begin) - 0.5) * brief.beats
        if begin < middle < end and frame.tones_at(begin) != frame.tones_at(middle):
            yield from ((begin, middle, symbol), (middle, end, symbol))
        else:
            yield begin, end, symbol
