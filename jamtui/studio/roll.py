"""A piano roll as SVG, with each bar's chord above it and its faults below."""

from collections.abc import Iterator, Sequence
from html import escape

from jamtui.music.faults import Fault, Frame, Part, fault_count
from jamtui.music.spelling import spelt
from jamtui.music.theory import note_name

WIDTH, LEFT = 1040, 36
_TOP, _SEMITONE, _DRUM_ROW, _FOOT = 36, 5, 6, 26


def piano_roll(parts: Sequence[Part], frame: Frame, faults: Sequence[Fault]) -> str:
    """A part's notes take the class `part-N`, by its place in `parts`."""
    pitches = [note.pitch for part in parts if part.pitched for note in part.notes] or [0]
    high, low = max(pitches) + 1, min(pitches) - 2
    drums = sorted({n.pitch for part in parts if not part.pitched for n in part.notes})[::-1]
    floor = _TOP + (high - low) * _SEMITONE
    bottom = floor + (len(drums) + bool(drums)) * _DRUM_ROW
    beat = (WIDTH - LEFT) / (frame.bars * frame.beats)

    shapes = [*_bars(frame, faults, beat, bottom)]
    for pitch in range(-(-low // 12) * 12, high, 12):
        y = _TOP + (high - pitch + 0.5) * _SEMITONE
        shapes.append(f'<path class="octave" d="M{LEFT} {y}H{WIDTH}"/>')
        shapes.append(f'<text class="faint" x="4" y="{y + 4}">{note_name(pitch)}</text>')
    for index, part in enumerate(parts):
        for note in part.notes:
            width = max(1.5, note.length * beat - 1)
            y = _TOP + (high - note.pitch) * _SEMITONE
            if not part.pitched:
                y, width = floor + drums.index(note.pitch) * _DRUM_ROW, min(width, 3)
            shapes.append(
                f'<rect class="note part-{index}" x="{LEFT + note.begin * beat:.1f}" y="{y}" '
                f'width="{width:.1f}" height="{_SEMITONE}" rx="1.5">'
                f"<title>{escape(part.name)} {spelt(note.pitch, frame.key)}</title></rect>"
            )
    shapes.append(f'<path class="playhead" d="M{LEFT} {_TOP}V{bottom}"/>')
    return (
        f'<svg viewBox="0 0 {WIDTH} {bottom + _FOOT}" role="img" aria-label="Piano roll" '
        f'data-span="{WIDTH - LEFT}">{"".join(shapes)}</svg>'
    )


def _bars(frame: Frame, faults: Sequence[Fault], beat: float, bottom: int) -> Iterator[str]:
    width = frame.beats * beat
    for bar in range(frame.bars):
        x = LEFT + bar * width
        own = [fault for fault in faults if fault.bar == bar + 1]
        yield (
            f'<rect class="{"faulty" if own else "bar"}" x="{x:.1f}" y="{_TOP}" '
            f'width="{width:.1f}" height="{bottom - _TOP}"/>'
            f'<text class="faint" x="{x + 3:.1f}" y="12">{bar + 1}</text>'
        )
        if own:
            why = escape("\n".join(fault.text for fault in own))
            yield (
                f'<text class="count" x="{x + width / 2:.1f}" y="{bottom + 17}">'
                f"× {fault_count(own)}<title>{why}</title></text>"
            )
    begin = 0.0
    for chord in frame.chords:
        yield f'<text x="{LEFT + begin * beat + 3:.1f}" y="29">{escape(str(chord))}</text>'
        begin += chord.beats
