"""A piece as Tidal: one expression for each voice, and one cycle for each bar."""

from collections.abc import Callable, Iterator
from math import gcd

from jamtui.music.faults import Note
from jamtui.music.roles import ROLES
from jamtui.music.theory import MODES
from jamtui.studio.piece import Piece, Voice
from jamtui.text import one_line

# A dotted 64th is three of these in a meter of whole notes.
_TICKS_A_BEAT = 128

Step = tuple[str, int]


def expression(piece: Piece, voice: Voice) -> str:
    """A part that keeps to the key is written in scale degrees, so that it can be varied."""
    notes, key = voice.part.notes, piece.key
    effects = "".join(f" # {name} {value:g}" for name, value in voice.tone.effects().items())
    if not voice.part.pitched:
        return f's "{_mini_notation(piece, voice, voice.sound_of)}"{effects}'
    sound = f' # s "{voice.tone.sound}"{effects}'
    if any(note.pitch % 12 not in key.pitch_classes() for note in notes):
        return f'note "{_mini_notation(piece, voice, lambda note: str(note.pitch))}"{sound}'
    tonic = key.tonic_near(ROLES[voice.role].home)

    def degree(note: Note) -> str:
        octave, step = divmod(note.pitch - tonic, 12)
        return str(7 * octave + MODES[key.mode].index(step))

    shift = f"|+ {tonic}" if tonic >= 0 else f"|- {-tonic}"
    return f'note (scale "{key.mode}" "{_mini_notation(piece, voice, degree)}" {shift}){sound}'


def with_level(piece: Piece, voice: Voice) -> str:
    return f"{expression(piece, voice)} # gain {voice.tone.gain:g}"


def tidal_file(piece: Piece) -> str:
    blocks = [
        f"-- {one_line(piece.title)}\n"
        f"-- {piece.key}, {piece.meter}, {piece.bpm:g} bpm, {piece.bars} bars\n"
        "-- One cycle is a bar. The sounds are jamtui's: `jamtui play` takes this file.",
        f"setcps ({piece.bpm:g}/60/{piece.meter.quarters:g})",
    ]
    for voice in sorted(piece.voices, key=lambda voice: ROLES[voice.role].channel):
        code = with_level(piece, voice).replace(" # s ", "\n  # s ")
        blocks.append(f"-- {voice.part.name}\n{ROLES[voice.role].channel} $ {code}")
    return "\n\n".join(blocks) + "\n"


def _mini_notation(piece: Piece, voice: Voice, word: Callable[[Note], str]) -> str:
    bar = piece.meter.beats * _TICKS_A_BEAT
    notes = [
        (round(note.begin * _TICKS_A_BEAT), round(note.end * _TICKS_A_BEAT), word(note))
        for note in voice.part.notes
    ]
    if any(begin // bar != (end - 1) // bar for begin, end, _ in notes):
        return f"[{_weighted([*_steps(notes, 0, piece.bars * bar)])}]/{piece.bars}"
    starts = range(0, piece.bars * bar, bar)
    bars = (_weighted([*_steps(notes, start, start + bar)]) for start in starts)
    return f"<{' '.join(f'[{text}]' if ' ' in text else text for text in bars)}>"


def _steps(notes: list[tuple[int, int, str]], start: int, stop: int) -> Iterator[Step]:
    now = start
    for begin, end, word in notes:
        if start <= begin < stop:
            if now < begin:
                yield "~", begin - now
            yield word, end - begin
            now = end
    if now < stop:
        yield "~", stop - now


def _weighted(steps: list[Step]) -> str:
    unit = gcd(*(ticks for _, ticks in steps))
    return " ".join(word if ticks == unit else f"{word}@{ticks // unit}" for word, ticks in steps)
