import pytest

from jamtui.pattern.errors import PatternError, Unsupported
from jamtui.pattern.mini import parse_mini, print_mini, words
from jamtui.pattern.query import onsets
from tests.support.tidal_expressions import expressions


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("  a   [ b,c ]*2 ", "a [b, c]*2"),
        ("a _ _ b ! !", "a@3 b!3"),
        ("a b . c", "[a b] [c]"),
        ("a|b", "[a | b]"),
        ("0*2*2", "[0*2]*2"),
        ("a*<1 2>/2", "a*[<1 2>/2]"),
        ("a( 3 , 8 )?0.50 -", "a(3,8)? ~"),
        ("a@0.3 b@1%3", "a@0.3 b@1%3"),
        ("0..3", "0 .. 3"),
        ("t*2 f!2", "t*2 [f]!2"),
        ("c'maj'd1", "[-5, 0, 4]"),
    ],
)
def test_printing_is_canonical(typed, printed):
    assert print_mini(parse_mini(typed)) == printed


def test_printed_patterns_play_the_same():
    for line in expressions(300, seed=2):
        if line.startswith('note "') and line.count('"') == 2 and "'" not in line:
            printed = print_mini(parse_mini(line.split('"')[1]))
            assert onsets(f'note "{printed}"', 0, 3) == onsets(line, 0, 3)


def test_words_are_what_is_played():
    text = "808bd:2*4 ~ <-7 c'maj>(3,8) 0.5@2"
    found = words(parse_mini(text))
    assert [word.text for word in found] == ["808bd:2", "-7", "c'maj", "0.5"]
    assert all(text[word.start : word.end] == word.text for word in found)


@pytest.mark.parametrize(
    ("text", "column"),
    [("a [b", 3), ("a]", 2), ("a*", 3), ("a *2", 3), ("a(3)", 2), ("<a|b>", 3), ('a" # x', 2)],
)
def test_errors_give_the_column(text, column):
    with pytest.raises(PatternError) as caught:
        parse_mini(text)
    assert caught.value.column == column


def test_a_patterned_chord_plays_but_is_not_printed():
    notes = [event.value["n"] for event in onsets('n "<c e>\'<maj min>"', 0, 2)]
    assert notes == [0, 4, 7, 4, 7, 11]
    with pytest.raises(Unsupported):
        print_mini(parse_mini("<c e>'maj"))
