"""A Standard MIDI File from named parts of notes. Time is in quarter notes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from mido import Message, MetaMessage, MidiFile, MidiTrack, bpm2tempo

from jamtui.errors import JamError
from jamtui.sound.instruments.catalogue import INSTRUMENTS

MIDDLE_C = 60
TICKS = 960

_DRUM_CHANNEL = 9
_SLOWEST_BPM = 4  # A tempo event holds 24 bits of microseconds.

# For sounds that are not jamtui's own: General MIDI numbers by a fragment of the name.
_DRUM_KEYS = {
    "kick": 36, "bd": 36, "clap": 39, "cp": 39, "sn": 38, "sd": 38, "oh": 46, "hat": 42, "hh": 42,
}  # fmt: skip
_WOOD_BLOCK = 76
_PROGRAMS = {"piano": 0, "organ": 16, "bass": 38, "saw": 81, "pad": 89}
_SQUARE_LEAD = 80


class MidiNote(NamedTuple):
    begin: float
    end: float
    key: int
    """`MIDDLE_C` plus a pitch, or a `drum_key`. Keys outside 0 to 127 are left out."""
    velocity: int = 96


class MidiPart(NamedTuple):
    name: str
    notes: Sequence[MidiNote]
    program: int | None
    """A General MIDI program from 0, or None for drums."""


def drum_key(sound: str) -> int:
    if (own := INSTRUMENTS.get(sound)) and own.drum_note:
        return own.drum_note
    return next((key for word, key in _DRUM_KEYS.items() if word in sound.lower()), _WOOD_BLOCK)


def program_for(sound: str) -> int:
    if (own := INSTRUMENTS.get(sound)) and own.program is not None:
        return own.program
    return next((n for word, n in _PROGRAMS.items() if word in sound.lower()), _SQUARE_LEAD)


def write_midi(
    path: Path,
    title: str,
    parts: Iterable[MidiPart],
    tempos: Iterable[tuple[float, float]],
    meters: Iterable[tuple[float, str]] = (),
    markers: Iterable[tuple[float, str]] = (),
) -> None:
    """Each tempo (BPM), meter (`3/4`) and marker comes with the quarter note on which it starts."""
    conductor = [
        (at, MetaMessage("set_tempo", tempo=bpm2tempo(max(bpm, _SLOWEST_BPM))))
        for at, bpm in tempos
    ]
    for at, meter in meters:
        beats, unit = map(int, meter.split("/"))
        conductor.append((at, MetaMessage("time_signature", numerator=beats, denominator=unit)))
    conductor += [(at, MetaMessage("marker", text=text)) for at, text in markers]

    file = MidiFile(type=1, ticks_per_beat=TICKS, charset="utf-8")
    file.tracks.append(_track(title, ((_ticks(at), event) for at, event in conductor)))
    channels = cycle(channel for channel in range(16) if channel != _DRUM_CHANNEL)
    for part in parts:
        channel = _DRUM_CHANNEL if part.program is None else next(channels)
        file.tracks.append(_track(part.name, _events(part, channel)))
    try:
        file.save(path)
    except OSError as error:
        raise JamError(f"cannot write {path}: {error.strerror}") from error


def _ticks(quarters: float) -> int:
    return max(0, round(quarters * TICKS))


def _events(part: MidiPart, channel: int) -> Iterator[tuple[int, Message]]:
    if part.program is not None:
        yield 0, Message("program_change", channel=channel, program=part.program)
    for begin, end, note in _separated(part.notes):
        velocity = min(127, max(1, note.velocity))
        yield begin, Message("note_on", channel=channel, note=note.key, velocity=velocity)
        yield end, Message("note_off", channel=channel, note=note.key)


def _separated(notes: Sequence[MidiNote]) -> list[tuple[int, int, MidiNote]]:
    """In order, each cut where its key is struck again, since a key has only one note-off."""
    struck_next: dict[int, int] = {}
    kept = []
    for note in sorted(notes, reverse=True):
        begin = _ticks(note.begin)
        end = max(begin + 1, _ticks(note.end))
        end = min(end, struck_next.get(note.key, end))
        if 0 <= note.key <= 127 and begin < end:
            kept.append((begin, end, note))
            struck_next[note.key] = begin
    return kept[::-1]


def _track(name: str, events: Iterable[tuple[int, Message]]) -> MidiTrack:
    track = MidiTrack([MetaMessage("track_name", name=name)])
    now = 0
    for tick, event in sorted(events, key=lambda timed: timed[0]):
        event.time, now = tick - now, tick
        track.append(event)
    return track
