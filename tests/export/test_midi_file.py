import mido
import pytest

from jamtui.errors import JamError
from jamtui.export.midi_file import TICKS, MidiNote, MidiPart, drum_key, program_for, write_midi


def written(tmp_path, parts, tempos=((0, 120),), **more):
    write_midi(tmp_path / "out.mid", "Café ♪", parts, tempos, **more)
    return mido.MidiFile(tmp_path / "out.mid", charset="utf-8")


def timed(track):
    now = 0
    for event in track:
        now += event.time
        if event.type.startswith("note"):
            yield now / TICKS, event.type, event.note


def test_tempo_changes_set_the_length(tmp_path):
    part = MidiPart("lead", [MidiNote(0, 8, 60)], 0)
    file = written(tmp_path, [part], [(0, 120), (4, 60)], meters=[(0, "3/4")], markers=[(4, "B")])
    assert file.length == pytest.approx(2 + 4)
    assert [track.name for track in file.tracks] == ["Café ♪", "lead"]
    assert {"time_signature", "marker"} < {event.type for event in file.tracks[0]}


def test_a_key_is_released_before_it_is_struck_again(tmp_path):
    notes = [MidiNote(1, 2, 60), MidiNote(0, 3, 60), MidiNote(0, 1, 60), MidiNote(0, 1, 200)]
    file = written(tmp_path, [MidiPart("keys", notes, 4)])
    assert list(timed(file.tracks[1])) == [
        (0, "note_on", 60),
        (1, "note_off", 60),
        (1, "note_on", 60),
        (2, "note_off", 60),
    ]


def test_only_drums_take_channel_ten(tmp_path):
    notes = [MidiNote(0, 1, drum_key("jam_kick"))]
    parts = [MidiPart(f"part {n}", notes, program_for("jam_epiano")) for n in range(17)]
    file = written(tmp_path, [*parts, MidiPart("drums", notes, None)])
    channels = [track[-2].channel for track in file.tracks[1:]]
    assert channels.count(9) == 1
    assert (channels[-1], file.tracks[-1][1].note, file.tracks[1][1].program) == (9, 36, 4)


def test_an_unwritable_path_is_named(tmp_path):
    with pytest.raises(JamError, match="cannot write"):
        write_midi(tmp_path / "no" / "out.mid", "", [], [(0, 120)])
