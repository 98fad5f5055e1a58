import pytest
from hypothesis import given
from hypothesis import strategies as st

from jamtui.music.faults import Note
from jamtui.music.theory import MODES, Key
from jamtui.studio.notation import Meter, NotationError, parse_part, write_part

WALTZ = Meter(3, 4)


def test_dots_rests_and_a_tie_over_the_barline():
    part = parse_part("lead", "C4/4. r/8 Bb3/4~ | Bb3/2 B#4/4", WALTZ)
    assert part.notes == ((0, 1.5, 0), (2, 5, -2), (5, 6, 12))
    assert part.rests == ((1.5, 2),)


def test_case_line_ends_and_outer_barlines_do_not_matter():
    untidy = "\ufeff| c4/2\tR/4 |\r\n| BB3/2. |\r\n"
    assert parse_part("lead", untidy, WALTZ) == parse_part("lead", "C4/2 r/4 | Bb3/2.", WALTZ)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("C4/2. | C4/2 | C4/1", "bar 2 has 2, bar 3 has 4: a bar of 3/4 holds 3 beats"),
        ("C4/2. | H4/2.", "bar 2 has `H4/2.`"),
        ("C4/3", "bar 1 has `C4/3`"),
        ("D7/2.", "bar 1 has `D7/2.`: pitches run from C1 to C7"),
        ("r/2~ r/4 | C4/2.", "bar 1: a rest cannot be tied"),
        ("C4/2.~ | D4/2.", "bar 1: a tie must lead to the same pitch"),
        ("C4/2~ r/4", "bar 1: a tie must lead to the same pitch"),
        ("C4/2. | C4/2.~", "bar 2: the last note cannot be tied"),
        ("r/2.", "at least one note"),
        ("", "bar 1 has 0"),
        ("C4/2. |" * 65, "at most 64 bars"),
    ],
)
def test_an_error_names_its_bar(text, message):
    with pytest.raises(NotationError) as raised:
        parse_part("lead", text, WALTZ)
    assert message in str(raised.value)


def test_all_errors_come_at_once():
    with pytest.raises(NotationError) as raised:
        parse_part("lead", "C4/2 | x | C4/2.~", WALTZ)
    assert len(raised.value.repairs()) == 3


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 30), st.integers(-36, 36)), min_size=1))
def test_what_is_written_reads_back(steps):
    notes, now = [], 0
    for gap, length, pitch in steps[:12]:
        notes.append(Note(now + gap / 4, now + (gap + length) / 4, pitch))
        now = notes[-1].end
    assert parse_part("lead", write_part(notes, WALTZ, 40, None), WALTZ).notes == tuple(notes)


@pytest.mark.parametrize("mode", MODES)
def test_every_key_s_own_spelling_reads_back(mode):
    notes = tuple(Note(beat, beat + 1, beat - 12) for beat in range(24))
    for root in range(12):
        written = write_part(notes, WALTZ, 8, Key(root, mode))
        assert parse_part("lead", written, WALTZ).notes == notes
