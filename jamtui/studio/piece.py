"""A finished piece, from the band or from Chorus: which sound plays each note, and how loud."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from jamtui.music.faults import Note, Part
from jamtui.music.theory import Key
from jamtui.sound.embedded.protocol import Controls
from jamtui.studio.notation import Meter

TAIL_SECONDS = 2.0

_LOWEST_SNARE, _LOWEST_HAT = -20, 0


class Tone(NamedTuple):
    sound: str
    """For drums, the kick."""
    gain: float = 1.0
    room: float = 0.0
    pan: float = 0.5
    legato: float | None = None

    def effects(self) -> dict[str, float]:
        """The controls, gain aside, that differ from SuperDirt's defaults."""
        effects = {"room": self.room, "size": 0.6} if self.room else {}
        effects |= {"pan": self.pan} if self.pan != 0.5 else {}
        return effects | ({"legato": self.legato} if self.legato else {})


class Voice(NamedTuple):
    part: Part
    role: str
    tone: Tone

    def sound_of(self, note: Note) -> str:
        if self.part.pitched or note.pitch < _LOWEST_SNARE:
            return self.tone.sound
        return "jam_snare" if note.pitch < _LOWEST_HAT else "jam_hat"


@dataclass(frozen=True)
class Piece:
    title: str
    key: Key
    bpm: float
    meter: Meter
    bars: int
    voices: tuple[Voice, ...]

    @property
    def cps(self) -> float:
        """Bars a second."""
        return self.bpm / 60 / self.meter.quarters

    def events(self) -> Iterator[tuple[float, Controls]]:
        """What Tidal would send for the piece's lines, with the second at which each is heard."""
        beat = 1 / self.cps / self.meter.beats
        for orbit, voice in enumerate(self.voices):
            common = voice.tone.effects() | {"gain": voice.tone.gain, "orbit": orbit}
            for note in voice.part.notes:
                pitch = {"note": note.pitch} if voice.part.pitched else {}
                timing = {"cps": self.cps, "delta": note.length * beat}
                yield note.begin * beat, {"s": voice.sound_of(note), **pitch, **timing, **common}

    def write_audio(self, path: Path, progress: Callable[[float], None] | None = None) -> None:
        from jamtui.sound.render import render

        events = sorted(self.events(), key=lambda event: event[0])
        render(events, self.bars / self.cps + TAIL_SECONDS, path, progress=progress)

    def write_midi(self, path: Path) -> None:
        from jamtui.export import midi_file as midi

        quarters = 4 / self.meter.unit
        parts = []
        for voice in self.voices:
            pitched = voice.part.pitched
            notes = [
                midi.MidiNote(
                    note.begin * quarters,
                    note.end * quarters,
                    midi.MIDDLE_C + note.pitch if pitched else midi.drum_key(voice.sound_of(note)),
                )
                for note in voice.part.notes
            ]
            program = midi.program_for(voice.tone.sound) if pitched else None
            parts.append(midi.MidiPart(voice.part.name, notes, program))
        midi.write_midi(path, self.title, parts, [(0, self.bpm)], [(0, str(self.meter))])
