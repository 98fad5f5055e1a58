"""Clashes are counted over four bars, in which the two chords of TRACK come round twice."""

from msgspec.structs import replace

from jamtui.music.clashes import clashes
from jamtui.music.program import Line, Track
from jamtui.music.theory import diatonic_chords, parse_key

KEY = parse_key("C major")
TRACK = Track(
    bar=1, style="", subgenre="", title="", key="C major", bpm=120,
    progression=(0, 3), chords=diatonic_chords(KEY, (0, 3)),
)  # fmt: skip
BASS = 'note "<-24 -19>" # s "jam_sub"'


def shares(track=TRACK, **codes):
    return clashes(track, {channel: Line(code) for channel, code in codes.items()})


def lead(notes):
    return f'note "{notes}" # s "jam_lead"'


def test_the_note_outside_the_chord_takes_the_blame():
    assert shares(d2=BASS, d5=lead("<4 9>")) == {"d2": 0, "d5": 0}
    assert shares(d2=BASS, d5=lead("<[4 11 7 7] 9>")) == {"d2": 0, "d5": 2}


def test_drums_silence_and_unknown_code_count_nothing():
    others = {"d1": 's "jam_hat*16"', "d3": "mystery 3", "d4": "silence", "d6": 'note "['}
    others["d8"] = 'note "1*4" # s "jam_tom"'
    found = shares(d2=BASS, d5=lead("<[4 11 7 7] 9>"), **others)
    assert found == dict.fromkeys(others, 0) | {"d2": 0, "d5": 2}


def test_loops_may_double_chord_tones_but_not_pass_in_parallel():
    assert shares(d2=BASS, d4=lead("<0 5>"), d5=lead("<12 17>")) == {"d2": 0, "d4": 0, "d5": 0}
    passing = shares(d2=BASS, d4=lead("<[0 2 4 4] 5>"), d5=lead("<[12 14 16 16] 17>"))
    assert passing == {"d2": 0, "d4": 4, "d5": 0}


def test_a_major_seventh_chord_does_not_clash_with_its_root():
    lush = replace(TRACK, chords=diatonic_chords(KEY, (0, 3), sevenths=True))
    pad = lead("<[4,7,11] [4,9,12]>")
    assert shares(lush, d2=BASS, d3=pad)["d3"] == 0
    assert shares(d2=BASS, d3=pad)["d3"] > 0


def test_without_a_key_only_the_lines_can_disagree():
    keyless = replace(TRACK, key=None, chords=())
    assert shares(keyless, d1=lead("1")) == {"d1": 0}
    assert shares(keyless, d1=lead("1"), d2=lead("0")) == {"d1": 4, "d2": 0}


def test_a_waltz_has_one_strong_beat():
    waltz = replace(TRACK, meter="3/4", chords=diatonic_chords(KEY, (0,), 3))
    assert shares(waltz, d5=lead("2 4 2")) == {"d5": 4}


def test_a_clash_late_in_a_phrase_counts_over_one_chord():
    drone = replace(TRACK, progression=(0,), chords=diatonic_chords(KEY, (0,)))
    bass = 'note "-24" # s "jam_sub"'
    assert shares(drone, d2=bass, d5=lead("<4 4 4 [4 11 7 7]>")) == {"d2": 0, "d5": 1}
