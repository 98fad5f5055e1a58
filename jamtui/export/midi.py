"""A set as MIDI: a track for each role, with the tempo changes, and General MIDI drums."""

import math
from collections import Counter, defaultdict
from pathlib import Path

from jamtui.export.midi_file import MIDDLE_C, MidiNote, MidiPart, drum_key, program_for, write_midi
from jamtui.export.performance import Note, Performance, Stretch
from jamtui.music.roles import ROLES
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from jamtui.sound.osc import Controls
from jamtui.text import one_line

USUAL_VELOCITY = 96
_LONGEST_DRUM_QUARTERS = 0.25
_MIDDLE_OCTAVE = 5


def export_midi(journal: Path, out: Path, *, track: int | None = None) -> list[str]:
    """Returns a sentence for each line that could not be read as notes."""
    performance, score = Performance(journal, track), _Score()
    for stretch in performance.stretches():
        score.begin(stretch)
        for note in performance.notes_in(stretch):
            score.add(note)
    changes = (score.tempos, score.meters, score.markers)
    write_midi(out, one_line(journal.stem), score.parts(), *changes)
    return performance.unplayed


class _Score:
    def __init__(self) -> None:
        self.tempos: list[tuple[float, float]] = []
        self.meters: list[tuple[float, str]] = []
        self.markers: list[tuple[float, str]] = []
        self._notes: defaultdict[tuple[str, bool], list[MidiNote]] = defaultdict(list)
        self._programs: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._seconds = self._quarter = self._bpm = 0.0
        self._quarters_a_bar = 4.0

    def begin(self, stretch: Stretch) -> None:
        """The silence of a hush passes at the tempo before it."""
        self._quarter, self._seconds = self._quarter_at(stretch.seconds), stretch.seconds
        scene, track = stretch.scene, stretch.scene.track
        self._quarters_a_bar = track.quarters if track else 4
        self._bpm = round(stretch.cps * 60 * self._quarters_a_bar, 6)
        if not self.tempos or self.tempos[-1][1] != self._bpm:
            self.tempos.append((self._quarter, self._bpm))
        if track:
            name = one_line(f"{track.title}: {scene.phase}" if scene.plan else track.title)
            for changes, text in ((self.meters, track.meter), (self.markers, name)):
                if not changes or changes[-1][1] != text:
                    changes.append((self._quarter, text))

    def add(self, note: Note) -> None:
        controls, name = note.controls, note.role or one_line(note.channel, 40)
        sound, key = str(controls["s"]), _key(controls)
        begin = self._quarter_at(note.seconds)
        length = (note.end - note.bar) * self._quarters_a_bar
        if key is None:
            length = min(length, _LONGEST_DRUM_QUARTERS)
        else:
            length *= _number(controls, "legato", 1)
            self._programs[name][program_for(sound)] += 1
        # Amplitude goes as `gain` to the fourth power, and as velocity squared.
        if velocity := round(USUAL_VELOCITY * min(_number(controls, "gain", 1), 2) ** 2):
            pitch = drum_key(sound) if key is None else key
            self._notes[name, key is None].append(MidiNote(begin, begin + length, pitch, velocity))

    def parts(self) -> list[MidiPart]:
        """A role that has both notes and drums needs a track for each."""
        order = {name: place for place, name in enumerate(ROLES)}
        parts = []
        for name, drums in sorted(self._notes, key=lambda k: (order.get(k[0], len(order)), k)):
            title = f"{name} drums" if drums and (name, False) in self._notes else name
            program = None if drums else self._programs[name].most_common(1)[0][0]
            parts.append(MidiPart(title, self._notes[name, drums], program))
        return parts

    def _quarter_at(self, seconds: float) -> float:
        return self._quarter + (seconds - self._seconds) * self._bpm / 60


def _key(controls: Controls) -> int | None:
    """None for a drum, or a sample that is given no note."""
    sound = str(controls["s"])
    own = INSTRUMENTS.get(sound)
    if own and own.drum_note:
        return None
    if (hertz := _number(controls, "freq", 0)) > 0:
        return round(69 + 12 * math.log2(hertz / 440))
    # On a sample, `n` picks a file; on a synth, it is the note.
    is_synth = own is not None or sound.startswith(("super", "midi"))
    if not is_synth and "note" not in controls:
        return None
    pitch = _number(controls, "note", _number(controls, "n", 0) if is_synth else 0)
    octaves = _number(controls, "octave", _MIDDLE_OCTAVE) - _MIDDLE_OCTAVE
    return round(MIDDLE_C + pitch + 12 * octaves)


def _number(controls: Controls, name: str, usual: float) -> float:
    value = controls.get(name)
    return value if isinstance(value, int | float) and abs(value) < 1e6 else usual
