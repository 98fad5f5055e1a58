"""What all three players promise."""

import time
from itertools import pairwise

import pytest

from jamtui.sound.player import Dropped, Notice
from tests.support.rig import rigged
from tests.support.waiting import until

PLAYERS = [
    "builtin",
    pytest.param("ghci", marks=pytest.mark.needs("ghci")),
    pytest.param("tmux", marks=pytest.mark.needs("ghci", "tmux")),
]


@pytest.fixture(scope="module", params=PLAYERS)
def booted(request):
    with pytest.MonkeyPatch.context() as monkeypatch, rigged(request.param, monkeypatch) as rig:
        rig.ready()
        yield rig


@pytest.fixture
def rig(booted):
    booted.player.hush()
    booted.evaluate("setcps 4")
    until(lambda: booted.player.reading().cps == pytest.approx(4))
    booted.reports.clear()
    booted.listener.events.clear()
    return booted


def gated(cycle, old, new):
    return f"stack [filterWhen (< {cycle}) $ ({old}), filterWhen (>= {cycle}) $ ({new})]"


def test_the_first_line_starts_on_the_cued_cycle_with_its_orbit(rig):
    cycle = rig.player.cue_up(3)
    rig.player.play("d14" if rig.pane is None else "d9", gated(cycle, "silence", 's "bd*2"'))
    first, second = rig.listener.wait_for(2)[:2]
    assert (first.cycle, second.cycle) == (cycle, cycle + 0.5)
    assert first["orbit"] == (13 if rig.pane is None else 8)
    assert second.due - first.due == pytest.approx(1 / 6, abs=0.002)


def test_a_line_and_a_tempo_change_land_together_on_their_cycle(rig):
    rig.player.play("d1", 's "bd*4"')
    rig.listener.wait_for()
    cycle = rig.next_cycle() + 1
    rig.player.play("d1", gated(cycle, 's "bd*4"', 's "sn*4"'))
    rig.player.set_tempo([(cycle, 3), (cycle + 1, 2)])
    rig.listener.wait_for(9, s="sn")
    events = [e for e in rig.listener.heard() if cycle - 1 <= e.cycle < cycle + 2]
    assert [e.cycle for e in events] == [cycle - 1 + n / 4 for n in range(12)]
    assert [e["s"] for e in events] == ["bd"] * 4 + ["sn"] * 8
    gaps = [b.due - a.due for a, b in pairwise(events)]
    assert gaps == pytest.approx([1 / 16] * 4 + [1 / 12] * 4 + [1 / 8] * 3, abs=0.005)


def test_the_reading_is_the_cycle_that_is_heard_and_never_steps_back(rig):
    rig.player.play("d1", 's "bd*4"')
    cycle = rig.next_cycle() + 1
    rig.player.set_tempo([(cycle, 2)])
    readings = []

    def note():
        readings.append(rig.player.reading())
        return readings[-1].cycle > cycle + 0.5

    until(note)
    before, reading, after = time.time(), rig.player.reading(), time.time()
    last = rig.listener.heard()[-1]
    earliest, latest = (last.cycle + (now - last.due) * 2 for now in (before, after))
    assert earliest - 0.03 < reading.cycle < latest + 0.03
    assert reading.cps == pytest.approx(2)
    assert all(a.cycle <= b.cycle < b.horizon for a, b in pairwise(readings))


def test_the_reading_follows_reset_cycles(rig):
    rig.wait_until_cycle(4)
    before = rig.player.reading().cycle
    assert rig.evaluate("resetCycles").error is None
    until(lambda: rig.player.reading().cycle < before)


def test_a_bad_line_is_dropped_and_the_old_one_plays_on(rig):
    rig.player.play("d1", 's "bd*4"')
    bad = ['s "sn [', 's "sn ["', 'sownd "sn"', 'fast 1000000 $ s "sn"', "fast 2", 's "sn"\n:}']
    for expression in bad:
        rig.player.play("d1", gated(rig.next_cycle() + 100, 's "hh"', expression))
    until(lambda: len(rig.of_kind(Dropped)) == len(bad))
    assert all("\n" not in dropped.why for dropped in rig.dropped())
    rig.listener.wait_for(2, since=time.time(), s="bd")
    assert {event["s"] for event in rig.listener.heard()} == {"bd"}


def test_a_line_that_fails_late_goes_back_alone(rig):
    rig.player.play("d1", 's "bd*4"')
    rig.player.play("d2", 's "hh*4"')
    rig.player.play("d2", 's "cp*4"')
    cycle = rig.next_cycle() + 3
    rig.player.play("d1", f'rotR {cycle} $ fast (1 / "<0 1!99>") $ s "sn*4"')
    assert [dropped.channel for dropped in rig.dropped()] == ["d1"]
    rig.listener.wait_for(2, since=time.time(), s="bd")
    claps = [event.cycle for event in rig.listener.heard(s="cp")]
    assert claps == [claps[0] + n / 4 for n in range(len(claps))]
    assert claps[-1] > cycle


def test_a_line_may_span_lines_with_comments_tabs_and_crlf(rig):
    rig.player.play("melody", 's "arpy*2" -- é :}\r\n\t# n 3 {- "\n -}\r\n  # speed 2 -- end')
    event = rig.listener.wait_for()[0]
    assert (event["n"], event["speed"], event["_id_"]) == (3, 2, "melody")
    assert "orbit" not in event.controls


def test_check_gives_onsets_and_plays_nothing(rig):
    answer = rig.check('stack [note "<0 7>" # s "a", s "~ b"]')
    assert answer.error is None
    assert answer.onsets[:4] == ((0, 0), (0.5, None), (1, 7), (1.5, None))
    assert len(answer.onsets) == 8
    assert "sownd" in rig.check('sownd "bd"').error
    assert rig.listener.heard() == []


def test_let_defines_names_for_later_lines(rig):
    assert rig.evaluate('let kick = s "bd*2"\n    louder x = x # gain 1.5').error is None
    assert rig.player.lacks("louder kick") == []
    rig.player.play("d2", "louder kick")
    assert rig.listener.wait_for(s="bd")[0]["gain"] == 1.5


def test_hush_silences_and_forgets_and_a_later_line_plays(rig):
    rig.player.play("d1", 's "bd*8"')
    rig.listener.wait_for()
    rig.player.play("d2", 's "cp*8"')
    rig.player.hush()
    rig.player.play("d3", 's "hh*8"')
    since = rig.listener.wait_for(8, s="hh")[-1].arrived
    assert {event["s"] for event in rig.listener.wait_for(8, since=since)} == {"hh"}
    assert rig.of_kind(Dropped) == []
    assert [n for n in rig.of_kind(Notice) if n.level == "error"] == []


def test_panic_cuts_what_rings(rig):
    rig.player.panic()
    assert rig.listener.wait_for()[0]["s"] == "superpanic"


def test_a_tempo_of_zero_is_never_set(rig):
    cycle = rig.next_cycle()
    rig.player.set_tempo([(cycle, 0)])
    rig.evaluate("setcps 0")
    rig.player.play("d1", 's "bd" # cps (1 - 1)')
    rig.wait_until_cycle(cycle + 3)
    assert rig.player.reading().cps == pytest.approx(4)
