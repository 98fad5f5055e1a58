import pytest

from jamtui.music import rewrite
from jamtui.music.anatomy import anatomy_of
from jamtui.music.complexity import line_complexity
from jamtui.music.harmony import framed, reframed
from jamtui.music.hearing import hear
from jamtui.music.program import Track
from jamtui.music.theory import Chord, diatonic_chords, parse_key

FRAMED = (
    'jux rev $ note (scale "minor" ((iter 4 $ "0 2") |+ "<0 -2>") |- 15) '
    '# s "jam_acid" # pF "acid" 0.4 # cutoff 800'
)


def track(key="A minor", progression=(0, 5), **fields):
    fields.setdefault("chords", diatonic_chords(parse_key(key), progression))
    return Track(
        bar=1, style="", subgenre="", title="", key=key, bpm=120, progression=progression, **fields
    )


def pitches(code, bars=2):
    return [sound.pitch for sound in hear(code, bars)]


def test_a_framed_line_is_taken_apart():
    anatomy = anatomy_of(FRAMED)
    assert [wrapper.text for wrapper in anatomy.wrappers] == ["jux rev", "iter 4"]
    assert [control.name for control in anatomy.controls] == ["s", "acid", "cutoff"]
    assert anatomy.control("lpf") is anatomy.controls[-1]
    assert [(slot.name, slot.string.text) for slot in anatomy.slots] == [
        ("notes", "0 2"),
        ("sound", "jam_acid"),
    ]
    assert (anatomy.frame.tonic, anatomy.frame.harmony.text) == (-15, "<0 -2>")


@pytest.mark.parametrize(
    ("code", "wrappers", "slots"),
    [
        ('stack [s "bd*4", s "~ cp"] # room 0.2', [], ["sound", "sound2"]),
        (
            'struct "t(3,8)" $ sound "bd" # pan "0 1"',
            ['struct "t(3,8)"'],
            ["rhythm", "sound", "pan"],
        ),
        ('every 2 (# n "3") $ n "0 1" # s "arpy"', ['every 2 (# n "3")'], ["notes", "sound"]),
        ('n $ scale "major" "0 2"', [], ["notes"]),
        ("let a = silence in a", [], []),
    ],
)
def test_typed_lines_are_read_the_same_way(code, wrappers, slots):
    anatomy = anatomy_of(code)
    assert [wrapper.text for wrapper in anatomy.wrappers] == wrappers
    assert [slot.name for slot in anatomy.slots] == slots


def test_a_new_control_follows_the_lines_layout_and_comments():
    code = 's "bd"\n\t# room 0.2 -- wet'
    longer = rewrite.with_control(code, "speed", rewrite.number(-1))
    assert longer == 's "bd"\n\t# room 0.2 -- wet\n\t# speed (-1)'
    assert " -- wet\n" in rewrite.without_control(longer, anatomy_of(longer).control("speed"))
    assert rewrite.with_control('s "bd" -- dry', "lpf", "800") == 's "bd" # lpf 800 -- dry'


def test_unwrapping_gives_back_the_text_that_was_wrapped():
    code = framed('note (onChord "0 2") # s "jam_pluck"', track(), 0)
    wrapped = rewrite.with_degrees_wrapped(code, anatomy_of(code).frame, "fast 2")
    twice = rewrite.wrapped(wrapped, "jux rev")
    assert rewrite.unwrapped(twice, anatomy_of(twice).wrapper("jux rev")) == wrapped
    assert rewrite.unwrapped(wrapped, anatomy_of(wrapped).wrapper("fast 2")) == code
    # The degrees go twice as fast, and each bar keeps its own chord: A minor, then F.
    assert pitches(wrapped) == [-3, 0, -3, 0, -7, -3, -7, -3]


def test_degrees_count_from_the_chord_the_key_or_the_voicing():
    def line(frame):
        return framed(f'note ({frame} "0") # s "jam_pad"', track(), 0)

    assert pitches(line("onChord")) == [-3, -7]
    assert pitches(line("inKey")) == [-3, -3]
    assert sorted(pitches(line("voiced"))[3:]) == [-3, 0, 5]


def test_chords_of_unequal_length_change_where_they_should():
    chords = (Chord("A", "minor", 3), Chord("F", "major", 1), Chord("G", "major", 2))
    waltz = track(progression=(0, 5, 6), chords=chords, meter="3/4")
    code = framed('note (onChord "0*3") # s "jam_sub"', waltz, 0)
    assert pitches(code) == [-3, -3, -3, -7, -5, -5]


def test_a_change_of_key_moves_framed_and_bare_lines_alike():
    for code in (
        framed('note (onChord "0 4") # s "jam_sub"', track(), 0),
        'note "0 7" # s "jam_sub"',
    ):
        lifted = reframed(code, track(), track("B minor"), 0)
        assert pitches(lifted) == [pitch + 2 for pitch in pitches(code)]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('s "bd*4" # lpf 800', 1),
        ('s "hh*16"', 1.5),
        ('s "<bd sn>"', 1.5),
        ('s "bd*4" # lpf (range 200 800 sine)', 1.5),
        ('jux rev $ every 2 (fast 2) $ n "[0 1 2 3]*4" # s "superpiano" # pan rand', 3.5),
        ("mystery", 1),
    ],
)
def test_complexity_counts_what_moves(code, expected):
    assert line_complexity(code) == expected


@pytest.mark.parametrize(
    ("key", "spelt"), [("Ab minor", "G# minor: G#m E B F#"), ("c#", "Db major: Db Bbm Fm Cdim")]
)
def test_keys_and_chords_are_spelt_as_musicians_spell_them(key, spelt):
    chords = diatonic_chords(parse_key(key), (0, 5, 2, 6))
    assert f"{parse_key(key)}: {' '.join(map(str, chords))}" == spelt
