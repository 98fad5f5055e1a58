from fractions import Fraction

import pytest

from benchmarks.patterns import ACID, BASS, EXPLOSIONS, gated
from jamtui.pattern.errors import LimitError, PatternError, Unsupported
from jamtui.pattern.query import is_pure, onsets, period, unknown_names
from tests.support.tidal_expressions import expressions


def test_events_have_exact_times_and_sent_names():
    events = onsets('s "bd:1 ~ sn" # lpf 800 # orbit 2', 0, 1)
    assert events == [
        (0, Fraction(1, 3), {"s": "bd", "n": 1.0, "cutoff": 800.0, "orbit": 2}, False),
        (Fraction(2, 3), 1, {"s": "sn", "cutoff": 800.0, "orbit": 2}, False),
    ]


@pytest.mark.parametrize(
    ("source", "values"),
    [('"a 1"', ["a", "1"]), ('"0 2" + 1', [1, 3]), ('scale "minor" "2 -1"', [3, -2])],
)
def test_bare_values(source, values):
    assert [event.value for event in onsets(source, 0, 1)] == values


def test_slices_add_up_to_the_whole():
    line = gated(ACID)
    slices = [onsets(line, Fraction(i, 7), Fraction(i + 1, 7)) for i in range(46 * 7, 50 * 7)]
    assert [event for part in slices for event in part] == onsets(line, 46, 50)
    assert onsets(line, 0, 8) == []
    assert {event.value["s"] for event in onsets(line, 47, 48)} == {"jam_acid"}
    assert {event.value["s"] for event in onsets(line, 48, 49)} == {"jam_sub"}


def test_chance_is_flagged_and_can_be_kept():
    line = 's "bd [hh*8]? [a|b]"'
    played, possible = onsets(line, 0, 1), onsets(line, 0, 1, every_chance=True)
    assert len(played) < len(possible) == 11
    assert all(event in possible for event in played)
    assert [event.value["s"] for event in possible if not event.uncertain] == ["bd"]


@pytest.mark.parametrize(
    ("source", "cycles"),
    [
        (BASS, 4),
        (ACID, 20),
        ('s "a*4?" # lpf (slow 64 sine)', 1),
        ('every 3 rev $ s "<a b> c"', 6),
        ("note (segment 4 $ slow 8 saw)", 8),
        ('slow 33 $ s "a"', 32),
        ('filterWhen (>= 8) $ s "a"', 32),
    ],
)
def test_period(source, cycles):
    assert period(source) == cycles


def test_lines_repeat_after_their_period():
    def heard(line, cycle):
        events = onsets(line, cycle, cycle + 1)
        if any(event.uncertain for event in onsets(line, cycle, cycle + 1, every_chance=True)):
            return None
        return sorted(
            (e.begin - cycle, [str(e.value.get(key))[:8] for key in ("s", "n", "note")])
            for e in events
        )

    checked = 0
    for line in expressions(400, seed=3):
        if (cycles := period(line, 200)) < 200:
            for cycle in (0, 3):
                first, again = heard(line, cycle), heard(line, cycle + cycles)
                if first is not None and again is not None:
                    checked += 1
                    assert first == again, line
    assert checked > 200


@pytest.mark.parametrize(
    "source",
    [
        *EXPLOSIONS,
        'fast (segment 1 $ range 1e6 1e7 saw) $ s "a"',
        's "a"' + " # n 1" * 300,
        "n 1e999999999",
        "n \"c'maj'99999999\"",
        's "a(3,99999999)"',
        "stack (replicate 99999999 silence)",
        "(" + r"(\f -> f . f) $ " * 40 + 'rev) $ s "a"',
        "within (0,1) (0.1 <~) $ " * 40 + 's "a"',
    ],
    ids=lambda source: source[:30],
)
def test_explosions_are_refused_with_the_limit_named(source):
    with pytest.raises(LimitError, match=r"limit of \d"):
        onsets(source, 0, 1)


def test_busy_lines_pass():
    line = 'jux rev $ every 4 (fast 2) $ stut 4 0.5 0.1 $ striate 64 $ s "a*4"'
    assert len(onsets(line, 0, 1)) > 2000


def test_unknown_names_are_listed():
    assert unknown_names(ACID) == []
    assert unknown_names('wobble $ s "a" # mine 1 <+> wobble') == ["wobble", "<+>", "mine"]
    with pytest.raises(Unsupported, match=r"column 9: .*riff"):
        onsets("rev $ n riff", 0, 1)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ('s "a" # speed -1', "column 15: a negative number needs brackets"),
        ('mine $ fast "2 [" $ s "a"', "column 16: this [ is never closed"),
        ('every 2 $ s "a"', "every 2 needs a function"),
        ('fast (1/0) $ s "a"', "division by zero"),
    ],
)
def test_mistakes_are_explained(source, told):
    with pytest.raises(PatternError) as caught:
        onsets(source, 0, 1)
    assert told in str(caught.value)


def test_a_query_leaves_shared_bytes_alone():
    onsets('s "bd*7"', 0, 1)
    assert list(b"\0") == [0]


def test_plain_patterns_are_pure():
    assert all(map(is_pure, expressions(200, seed=4)))
    assert is_pure('s "café" -- naïve\r\n\t# {- soft -} gain 0.5')


@pytest.mark.parametrize(
    "source",
    [
        'unsafePerformIO (readFile "x")',
        'Data.Function.id $ s "a"',
        's "a" `seq` s "b"',
        's "a"\n:! ls',
        's "a" {-\n:}\n:! ls\n-}',
        's "a" {-\nreadFile "x"\n-}',
        's "a" {-# SCC x #-}',
        's "a" --> other',
        's "a" --→ other',
        's "a" -- x\rother',
        's "a" -- x\u2028other',
        r's "a\" -- " other',
        r's "\^\" other "\""',
        "s '\"' other '\"'",
        's "a" ; other',
        '(\\system ->\nsystem "ls") s',
        r"(\abc -> silence) abc",
        's "a") >> (s "b"',
        'let s = id in s "a"',
        "[x|text|]",
    ],
)
def test_anything_else_is_not_pure(source):
    assert not is_pure(source)
