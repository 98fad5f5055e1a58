"""The built-in scheduler, and choosing a player where there is no Tidal."""

import time
from itertools import pairwise

import pytest

from jamtui.errors import JamError, UsageError
from jamtui.music.mixer import Mix
from jamtui.sound import builtin, sequencer
from jamtui.sound.player import Dropped
from jamtui.sound.schedule import Fade, Voice, gated, stacked
from tests.support.rig import rigged
from tests.support.waiting import until


@pytest.fixture
def rig():
    with rigged("builtin") as rig:
        rig.wait_until_cycle(rig.player.cue_up(4))
        yield rig


def program(start):
    bass = 'note (scale "minor" ("[~ 0]*4" |+ "<0 5 2 6>") - 27) # s "jam_sub" # legato 0.8'
    turns = {
        "d1": [
            Voice('s "bd:2*4" # cut 1'),
            Voice('every 2 (fast 2) $ s "bd(3,8)" # orbit 4', start),
        ],
        "d2": [Voice(bass, start, Mix(decibels=-3), Fade(start, 4)), Voice(bass, start + 1)],
        "d13": [None, Voice('jux rev $ off 0.125 (|+ n 7) $ n "0 .. 3" # s "arpy" # lpf 800')],
        "pad": [Voice('slow 2 $ n "c\'maj e\'min" # s "pad" # nudge 0.02 # pan sine', start), None],
        "d4": [Voice('swingBy (1/3) 4 $ s "hh*8" # vowel "a o"'), Voice('chop 4 $ s "break"')],
    }
    return {c: stacked(gated([(start, old), (start + 3, new)])) for c, (old, new) in turns.items()}


def performance(player):
    with rigged(player) as rig:
        rig.ready()
        start = rig.player.cue_up(4) + 2
        for channel, expression in program(start).items():
            rig.player.play(channel, expression)
        rig.player.set_tempo([(start + 4, 3)])
        until(lambda: any(event.cycle >= start + 7 for event in rig.listener.heard()))
        assert rig.of_kind(Dropped) == []
    events = [event for event in rig.listener.heard() if event.cycle < start + 6]
    first = min(event.due for event in events)
    rows = [e.controls | {"cycle": e.cycle - start, "due": e.due - first} for e in events]
    return sorted(rows, key=lambda r: (round(r["cycle"], 3), r["_id_"], r.get("n"), r.get("pan")))


@pytest.mark.needs("ghci")
def test_it_sends_the_same_events_as_real_tidal():
    ours, theirs = performance("builtin"), performance("ghci")
    assert len(ours) == len(theirs) > 120
    for our, their in zip(ours, theirs, strict=True):
        assert our.pop("due") == pytest.approx(their.pop("due"), abs=0.005)
        assert our == pytest.approx(their, abs=1e-4)
        assert {k: type(v) for k, v in our.items()} == {k: type(v) for k, v in their.items()}


def test_each_cycle_is_computed_once(rig, monkeypatch):
    asked, onsets = [], builtin.onsets
    monkeypatch.setattr(builtin, "onsets", lambda *query: asked.append(query) or onsets(*query))
    rig.player.play("d1", 's "bd*4"')
    rig.listener.wait_for(16)
    assert 3 < len(asked) == len(set(asked))


def test_a_sleep_brings_no_burst(rig, monkeypatch):
    rig.player.play("d1", 's "bd*4"')
    before = rig.listener.wait_for()[0].cycle

    class AfterSleep:
        time = staticmethod(time.time)
        monotonic = staticmethod(lambda: time.monotonic() + 100)

    monkeypatch.setattr(sequencer, "time", AfterSleep)
    until(lambda: rig.listener.heard()[-1].cycle > before + 400)
    assert not [e for e in rig.listener.heard() if before + 50 < e.cycle < before + 399]


def test_it_follows_cps_controls(rig):
    rig.player.play("d1", 's "bd*2" # cps "<2 4>"')
    events = rig.listener.wait_for(7)
    assert {event["cps"] for event in events} == {2, 4}
    for event, following in pairwise(events):
        assert following.due - event.due == pytest.approx(0.5 / event["cps"], abs=0.005)


def test_it_names_what_it_lacks(rig):
    assert rig.player.lacks('wobble 2 $ s "bd"') == ["wobble"]
    assert "`xfade`" in rig.evaluate('xfade 1 $ s "bd"').error
    assert "`import`" in rig.evaluate("import Data.List").error
    assert "controls" in rig.check('"0 1"').error


def test_once_solo_and_definitions_that_build_on_each_other(rig):
    assert rig.evaluate("let x = 2; twice = fast x -- x = 9\nlet x = 3").error is None
    assert rig.evaluate('once $ twice $ s "x" # n x').error is None
    assert [(e["s"], e["n"], e.cycle) for e in rig.listener.wait_for(2)] == [
        ("x", 3, 0),
        ("x", 3, 0.5),
    ]
    rig.evaluate("solo 2")
    since = time.time()
    rig.player.play("d1", 's "bd*4"')
    rig.player.play("d2", 's "hh*4"')
    assert {event["s"] for event in rig.listener.wait_for(4, since=since)} == {"hh"}


def test_auto_says_that_it_fell_back(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    with rigged("auto", ghci="ghci") as rig:
        assert rig.player.label == "built-in"
        assert rig.notice("Tidal is not installed").level == "info"
    with rigged("auto", ghci="no-such-ghci") as rig:
        assert rig.notice("`no-such-ghci` was not found").level == "error"


def test_without_falling_back_it_waits_and_says_for_what():
    with rigged("auto", ghci="no-such-ghci", fall_back=False) as rig:
        rig.notice("`no-such-ghci` was not found")
        assert (rig.player.label, rig.player.reading()) == ("waiting for Tidal", None)


@pytest.mark.parametrize(
    ("player", "settings", "error", "words"),
    [
        ("ghci", {"ghci": "no-such-ghci"}, JamError, "was not found; install Tidal"),
        ("auto", {"boot": "no-such-boot.hs"}, JamError, "cannot read no-such-boot.hs"),
        ("tmux:", {}, UsageError, "is not a player"),
        ("strudel", {}, UsageError, "is not a player"),
    ],
)
def test_a_wrong_setting_is_one_clear_line(player, settings, error, words):
    with pytest.raises(error, match=words), rigged(player, **settings):
        pass
