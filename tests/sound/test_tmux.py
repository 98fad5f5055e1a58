"""Joining a Tidal that is already running in a tmux pane."""

import time

import pytest

from jamtui.errors import JamError
from tests.support.osc_listener import OscListener
from tests.support.rig import Rig, rigged
from tests.support.tidal_pane import TidalPane
from tests.support.waiting import until

pytestmark = pytest.mark.needs("ghci", "tmux")


@pytest.fixture
def rig(monkeypatch):
    with rigged("tmux", monkeypatch) as rig:
        rig.ready()
        rig.pane.type('setcps 3 >> d1 (s "bd*4")')
        until(lambda: rig.player.reading().cps == pytest.approx(3))
        yield rig


def test_it_leaves_no_mark_and_hushes_only_its_own_channels(rig):
    assert rig.player.follows
    rig.pane.tmux("copy-mode", "-t", rig.pane.name)
    rig.player.play("d6", 's "hh*4"')
    rig.listener.wait_for(s="hh")
    rig.player.hush()
    rig.evaluate("return ()")
    since = rig.listener.wait_for(4, since=time.time())[-1].arrived
    assert {event["s"] for event in rig.listener.wait_for(4, since=since)} == {"bd"}
    assert "jam" not in rig.pane.screen()


def test_the_performers_own_mistake_rolls_nothing_of_ours_back(rig):
    rig.player.play("d6", 's "hh*4"')
    rig.player.play("d6", 's "cp*4"')
    rig.listener.wait_for(s="cp")
    cycle = rig.next_cycle() + 1
    rig.pane.type(f'd2 $ filterWhen (\\t -> t < {cycle} || error "late") $ s "a"')
    rig.notice("rolled back")
    rig.listener.wait_for(4, since=time.time(), s="cp")


def test_it_leaves_the_music_playing_with_no_gate_left_to_bite(rig):
    rig.wait_until_cycle(6)
    cycle = rig.next_cycle()
    rig.player.play(
        "d6", f'stack [filterWhen (< {cycle}) (s "a"), filterWhen (>= {cycle}) (s "b")]'
    )
    rig.player.set_tempo([(cycle + 4, 1)])
    rig.listener.wait_for(s="b")
    rig.player.close()
    rig.listener.wait_for(5, since=time.time(), s="b")
    reset = time.time()
    rig.pane.type("resetCycles")
    until(lambda: [e for e in rig.listener.heard(reset, s="b") if e.cycle < cycle])
    assert rig.listener.heard(reset, s="a") == []
    assert rig.listener.heard()[-1]["cps"] == pytest.approx(3)

    again = Rig(rig.listener, player=f"tmux:{rig.pane.name}")
    again.player.play("d6", 's "c"')
    rig.listener.wait_for(s="c")
    again.player.close()


def test_it_waits_for_a_tidal_that_was_quit_and_types_nothing_into_the_shell(rig):
    rig.player.play("d6", 's "hh*4"')
    rig.listener.wait_for(s="hh")
    rig.pane.type(":quit")
    rig.notice("Tidal has stopped in tmux pane")
    rig.player.play("d7", 's "cp*4"')
    rig.notice("no Tidal is running")
    assert "script /" not in rig.pane.screen().rpartition("Leaving GHCi")[2]
    rig.pane.start_tidal()
    rig.listener.wait_for(s="cp")
    rig.listener.wait_for(since=time.time(), s="hh")

    rig.reports.clear()
    rig.pane.tmux("kill-pane", "-t", rig.pane.name)
    rig.notice("the pane was closed")


def test_a_wrong_pane_is_one_clear_line(monkeypatch):
    with OscListener() as listener, TidalPane(listener.port, tidal=False) as pane:
        pane.choose(monkeypatch)
        for name in ("nowhere", "stage:0.7", "%99"):
            with pytest.raises(JamError, match="tmux cannot reach that pane"):
                Rig(listener, player=f"tmux:{name}")
        with pytest.raises(JamError, match=r"no Tidal is running in tmux pane stage:0\.0"):
            Rig(listener, player=f"tmux:{pane.name}")
        assert pane.screen() in ("", "$", "#")

        pane.type("ghci -ignore-dot-ghci")
        until(lambda: pane.screen().endswith(">"), 60)
        rig = Rig(listener, player=f"tmux:{pane.name}")
        rig.notice("has not booted Tidal")
        rig.player.close()

        with monkeypatch.context() as bare, pytest.raises(JamError, match="tmux is not installed"):
            bare.setenv("PATH", "")
            Rig(listener, player="tmux:stage")
