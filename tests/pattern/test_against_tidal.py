import pytest

from jamtui.pattern.controls import CONTROLS
from jamtui.pattern.intervals import CHORDS, SCALES
from jamtui.pattern.mini import parse_mini, print_mini
from jamtui.pattern.query import onsets
from tests.support.tidal_expressions import expressions
from tests.support.tidal_oracle import disagreements, tidal_onsets

pytestmark = pytest.mark.needs("ghci")


@pytest.mark.parametrize("seed", [11, 12])
def test_generated_expressions_agree_event_for_event(seed):
    assert disagreements(expressions(1000, seed), cycles=[0, 1, 2, 7]) == []


def test_every_control_scale_and_chord_agrees():
    lines = [f'{name} "2"' for name in CONTROLS]
    lines += [f'n (scale "{name}" "-8 .. 13")' for name in SCALES]
    lines += [f'n "d\'{name}"' for name in CHORDS]
    stacks = [f"stack [{', '.join(lines[i : i + 20])}]" for i in range(0, len(lines), 20)]
    assert disagreements(stacks, cycles=[0]) == []


def test_layout_and_odd_corners_agree():
    lines = [
        'every 2 rev -- a "comment"\n$ s "a b"\n\t# {- and {- another -} -} gain 0.5',
        'n "0 2" + 7 # s "x"',
        'n "1" |/ speed "2 4" |% n 0.75 |- room 0.1',
        's "a b c ?" # n "0 1"',
        'speed "1 -1 3h 1%4" # n (0x10 - 2 ^ 3) # s ("a" |++ "b c")',
        'struct "t(3,8,1) f(2,3)" $ n "1.5 .. 4 3 .. 0"',
        'rotR 40 $ degrade $ s "a*8" # n (irand 9)',
        's "café_1 a.b a-b a:x a:1:2"',
    ]
    assert disagreements(lines) == []


def test_the_oracle_reports_a_difference():
    assert "Tidal refuses it" in disagreements(['echo 3 0.1 0.5 $ s "a"'])[0]
    assert "where Tidal has" in disagreements(['n "0 _ 2"'])[0]


def test_printed_mini_notation_means_the_same_to_tidal():
    texts = ["0 _ 2", "c*2 e@2 f", "0 {-3 1}%4 . 2", "0*2*2", "0, 7", "c'maj'i'o", "0(3,8)*2"]
    theirs = tidal_onsets([f'n "{print_mini(parse_mini(text))}"' for text in texts], [0])
    for text, events in zip(texts, theirs, strict=True):
        ours = onsets(f'n "{text}"', 0, 1)
        assert sorted((b, e, v["n"]) for b, e, v in events) == sorted(
            (event.begin, event.end, event.value["n"]) for event in ours
        )
