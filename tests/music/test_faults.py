import pytest

from jamtui.music.faults import Frame, fault_count, find_faults
from jamtui.music.theory import Chord, parse_key
from jamtui.studio.notation import Meter, parse_part

C_MAJOR = parse_key("C major")


def faults(chord=("C", "major"), beats=4, key=C_MAJOR, groove=False, riff=False, **written):
    parts = [parse_part(name, text, Meter(beats, 4)) for name, text in written.items()]
    bars = max(text.count("|") + 1 for text in written.values())
    chords = (Chord(*chord, beats),) if chord else ()
    return find_faults(parts, Frame(beats, bars, key, chords, groove, riff))


def bars(*texts):
    return " | ".join(texts)


@pytest.mark.parametrize(
    ("kind", "count", "song"),
    [
        ("dissonance", 1, {"lead": "B4/1", "bass": "C3/1"}),
        ("dissonance", 1, {"lead": "F#4/1", "bass": "C3/1"}),
        ("dissonance", 1, {"lead": "F4/1", "bass": "E3/1"}),
        ("dissonance", 2, {"lead": "B4/1", "bass": "C3/1", "drums": "C2/2 D3/2"}),
        ("dissonance", 0, {"lead": "D4/1", "bass": "C3/1"}),
        ("dissonance", 0, {"lead": "B4/1", "drums": "C2/1"}),
        ("parallels", 1, {"lead": "G4/2 A4/2", "bass": "C3/2 D3/2"}),
        ("parallels", 1, {"lead": "C5/2 D5/2", "bass": "C3/2 D3/2"}),
        ("parallels", 1, {"lead": "C5/4 r/4 D5/2", "bass": "C3/2 D3/2"}),
        ("parallels", 0, {"lead": "C5/4 r/4 D5/2", "bass": "C3/4 C3/4 D3/2"}),
        ("parallels", 0, {"lead": "C5/2 D5/2", "bass": "C3/2 D2/2"}),
        ("parallels", 0, {"lead": "G4/2 G4/2", "bass": "C3/2 C3/2"}),
        ("parallels", 0, {"lead": "G4/2 A4/2", "bass": "C3/2 D3/2", "groove": True}),
        ("out_of_key", 1, {"lead": "C4/4 F#4/4 G4/2"}),
        ("out_of_key", 1, {"lead": "F4/2 F#4/4 G4/4"}),
        ("out_of_key", 0, {"lead": "F4/4 F#4/4 G4/2"}),
        ("out_of_key", 0, {"lead": "F#4/1", "chord": ("D", "7")}),
        ("out_of_key", 0, {"lead": "F#4/1", "key": None}),
        ("off_chord", 2, {"lead": "D4/2 F4/2"}),
        ("off_chord", 0, {"lead": "D4/8 E4/8 F4/4 G4/2"}),
        ("off_chord", 0, {"lead": "C4/4. D4/4.", "beats": 3}),
        ("off_chord", 0, {"lead": "D4/1", "chord": None}),
        ("unanswered_leap", 1, {"lead": "C4/4 E5/4 G5/2"}),
        ("unanswered_leap", 1, {"lead": "C4/2 E5/2"}),
        ("unanswered_leap", 0, {"lead": "C4/4 E5/4 C5/2"}),
        ("unanswered_leap", 0, {"lead": "C4/4 E5/4 E5/2"}),
        ("unanswered_leap", 0, {"lead": "C4/4 C5/4 G5/2"}),
        ("empty_bar", 1, {"lead": "C4/2 r/4 C4/4"}),
        ("empty_bar", 0, {"lead": "r/2 C4/4 r/4"}),
        ("unresolved_ending", 1, {"lead": "C5/1", "bass": "G2/1"}),
        ("unresolved_ending", 0, {"lead": "E5/1", "bass": "C2/1"}),
    ],
)
def test_mistakes(kind, count, song):
    assert sum(fault.kind == kind for fault in faults(**song)) == count


EVEN = "C4/4 E4/4 G4/4 E4/4"
LILT = "C4/2 E4/4 G4/4"
HIGH = "C4/2 E4/4 C5/4"
DRUM, FILL, ROLL = "C2/2 D3/4 D3/4", "C2/4 D3/4 D3/2", "C2/4 D3/2 D3/4"


@pytest.mark.parametrize(
    ("words", "fires", "song"),
    [
        ("one note length", True, {"lead": EVEN}),
        ("one note length", False, {"lead": LILT + "|" + EVEN.replace("E4/4", "E4/8 r/8")}),
        ("one note length", False, {"lead": EVEN, "riff": True}),
        ("one note length", False, {"lead": "C6/1", "bass": EVEN, "kit": EVEN, "groove": True}),
        ("one note length", True, {"lead": EVEN, "bass": "C2/1", "groove": True}),
        ("repeats an earlier", True, {"lead": bars(EVEN, LILT, EVEN, LILT)}),
        ("repeats an earlier", False, {"lead": bars(EVEN, LILT, EVEN, HIGH)}),
        ("repeats an earlier", False, {"lead": bars(*[EVEN] * 4), "riff": True}),
        ("hardly changes", True, {"drums": bars(*[DRUM] * 4)}),
        ("hardly changes", True, {"drums": bars(*[DRUM] * 7, FILL)}),
        ("hardly changes", False, {"drums": bars(*[DRUM] * 3, FILL)}),
        ("hardly changes", False, {"drums": bars(*[DRUM] * 6, FILL, ROLL)}),
        ("new rhythm", True, {"lead": bars(EVEN, LILT, "C4/1", "C4/2 G4/2")}),
        ("new rhythm", False, {"lead": bars(EVEN, LILT, "C4/1", HIGH)}),
        ("by step", True, {"lead": "C4/8 D4/8 E4/8 F4/8 G4/4 A4/4"}),
        ("by step", False, {"lead": "C4/8 D4/8 E4/8 F4/8 G4/4 C5/4"}),
        ("within a third", True, {"lead": "C4/8 E4/8 C4/8 E4/8 C4/4 E4/4"}),
        ("within a third", False, {"lead": "C4/8 E4/8 C4/8 F4/8 C4/4 E4/4"}),
        ("top note", True, {"lead": bars(LILT, HIGH, *[LILT] * 5, HIGH)}),
        ("top note", False, {"lead": bars(LILT, LILT, HIGH, *[LILT] * 5)}),
        ("top note", False, {"lead": bars(HIGH, *[LILT] * 7), "riff": True}),
        ("never rests", True, {"lead": bars(*[EVEN] * 8)}),
        ("never rests", False, {"lead": bars(*[EVEN] * 7, LILT)}),
        ("never rests", False, {"lead": bars(*[EVEN] * 7, "C4/4 r/4 C4/4 C4/4")}),
    ],
)
def test_dullness(words, fires, song):
    assert any(f.kind == "bland" and words in f.text for f in faults(**song)) == fires


def test_the_count_is_weighted_and_names_the_bar_and_the_culprit():
    found = faults(lead="G4/1 | B4/1 | r/1", bass="C3/1 | E3/2 C3/4 G2/4 | r/1")
    assert [(fault.kind, fault.bar, fault.parts[0]) for fault in found] == [
        ("unresolved_ending", 2, "bass"),
        ("off_chord", 2, "lead"),
        ("dissonance", 2, "lead"),
        ("parallels", 2, "bass"),
        ("empty_bar", 3, "lead"),
    ]
    assert fault_count(found) == 2 + 1 + 1 + 2 + 3
