"""The rewrite itself. Levels and pitch are checked in test_real_superdirt.py."""

import pytest

from jamtui.pattern.query import onsets
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from jamtui.sound.stand_ins import with_stand_ins
from tests.support.lines import typical_expression
from tests.support.tidal_oracle import disagreements

WHOLE_KIT = 's "{} bd"'.format(" ".join(INSTRUMENTS))


def values(expression):
    return [event.value for event in onsets(expression, 0, 1)]


@pytest.mark.parametrize("expression", ['s "bd*4" # gain 0.9', 's "jam_kazoo"', "silence"])
def test_a_line_without_our_instruments_is_left_alone(expression):
    assert with_stand_ins(expression) == expression


def test_every_instrument_has_a_stand_in_and_keeps_its_time():
    before, after = onsets(WHOLE_KIT, 0, 1), onsets(with_stand_ins(WHOLE_KIT), 0, 1)
    assert [event[:2] for event in after] == [event[:2] for event in before]
    assert all(event.value["s"].startswith(("super", "sos")) for event in after[:-1])
    assert after[-1].value == {"s": "bd"}


def test_the_line_keeps_its_notes_effects_and_relative_gain():
    loud, soft = values(with_stand_ins('n "3 7" # s "jam_pad" # gain "1 0.5" # lpf 900 -- warm'))
    assert (loud["n"], soft["n"], soft["cutoff"]) == (3, 7, 900)
    assert soft["gain"] == pytest.approx(loud["gain"] / 2)


def test_a_bass_without_a_note_is_still_a_bass():
    assert values(with_stand_ins('s "jam_sub"'))[0]["n"] == -24


@pytest.mark.needs("ghci")
def test_real_tidal_reads_it_as_we_do():
    gated = 'stack [filterWhen (< 1) $ s "jam_kick*4", filterWhen (>= 1) $ slow 2 $ s "jam_pad:3"]'
    lines = [WHOLE_KIT, gated, typical_expression("jam_epiano"), 'jux rev $ s "jam_hat(3,8) cp"']
    assert disagreements(map(with_stand_ins, lines)) == []
