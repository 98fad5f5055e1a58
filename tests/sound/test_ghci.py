"""A GHCi of our own: booting it, its errors, and getting the music back when it fails."""

import subprocess
import sys
import time

import psutil
import pytest

from jamtui.sound.player import Answer, Dropped, Notice
from tests.support.osc_listener import OscListener
from tests.support.rig import Rig, ghcis_under, rigged
from tests.support.tidal_pane import GHCI, boot_file
from tests.support.waiting import until

pytestmark = pytest.mark.needs("ghci")

# Compiled code that never allocates, so that nothing in the runtime can stop it.
FREEZE = "length (cycle [()])"


@pytest.fixture
def rig():
    with rigged("ghci") as rig:
        rig.ready()
        rig.player.play("d1", f'filterWhen (>= {rig.player.cue_up(2)}) $ s "bd*4"')
        rig.listener.wait_for()
        yield rig


@pytest.fixture(scope="module")
def shared():
    with rigged("ghci") as rig:
        rig.ready()
        yield rig


def assert_on_one_grid(events, cps):
    starts = [event.due - event.cycle / cps for event in events]
    assert max(starts) - min(starts) < 0.15
    assert len({event.cycle for event in events}) == len(events)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ('d1 $ s "bd" # speed -1', "negative number needs brackets"),
        ('d1 $ sund "bd"', "`sund` is not defined; did you mean `sound`?"),
        ('d1 $ s "bd" # fast 2', "the types do not fit"),
        ('d1 $ (s "bd"', "syntax error"),
        (
            'putStrLn (show (s "bd [") `seq` "") >> print (s "bd [")',
            'mini-notation "bd [" does not',
        ),
        ('error "é went wrong" :: IO ()', "é went wrong"),
        ("import Data.Nothing", "there is no module Data.Nothing"),
        ("setcps 0", "would stop Tidal's clock"),
        ('d1 $ s "bd', "a string is not closed"),
        (":quit", "would stop Tidal"),
        ("x" * 200_000, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_come_in_plain_words(shared, statement, words):
    assert words in shared.evaluate(statement).error


def test_the_usual_names_are_defined(shared):
    names = "d16 hush once setcps solo mute xfadeIn jumpIn' jumpMod' clutch forId setF getnow"
    for name in names.split():
        assert shared.evaluate(f":type {name}").error is None
    assert shared.evaluate("1 + 1").output == "2"
    assert shared.of_kind(Notice) == []
    assert shared.player.label.startswith("Tidal 1.")
    assert not shared.player.follows


def test_it_keeps_off_the_ports_of_other_tidals(shared):
    ports = {c.laddr.port for ghci in ghcis_under() for c in ghci.net_connections()}
    assert not ports & {6010, 9160, 20808}


def test_a_killed_ghci_comes_back_in_time_with_its_definitions(rig):
    rig.evaluate("import Data.List (sort)")
    rig.evaluate('let hats = s "hh*4" # n (pure (head (sort [3, 2])))')
    rig.evaluate("let hats = nonsense")
    rig.player.play("d2", "hats")
    rig.listener.wait_for(s="hh")
    max(ghcis_under(), key=psutil.Process.create_time).kill()
    rig.notice("GHCi stopped")
    assert rig.player.reading().cps == 2
    rig.notice("is back")
    back = time.time()
    assert rig.listener.wait_for(4, since=back, s="hh")[0]["n"] == 2
    assert_on_one_grid(rig.listener.heard(s="bd"), 2)
    assert rig.of_kind(Dropped) == []


def test_a_line_that_freezes_ghci_as_it_is_tried_is_left_out(rig):
    rig.player.play("d1", f's "sn" # n (pure (fromIntegral ({FREEZE})))')
    assert "too costly" in rig.dropped()[0].why
    rig.notice("is back")
    rig.listener.wait_for(4, since=time.time(), s="bd")
    assert_on_one_grid(rig.listener.heard(), 2)


def test_the_line_that_freezes_the_stream_is_named_though_it_is_not_the_newest(rig):
    cycle = rig.next_cycle() + 3
    bomb = f"sig (\\t -> if t < {cycle} then 0 else fromIntegral ({FREEZE}))"
    rig.player.play("d2", f's "sn*4" # n ({bomb})')
    rig.player.play("d3", 's "hh*4"')
    rig.notice("is back")
    assert [dropped.channel for dropped in rig.dropped()] == ["d2"]
    later = rig.listener.wait_for(8, since=time.time())
    assert {event["s"] for event in later} == {"bd", "hh"}


def test_hush_needs_no_free_prompt_and_an_endless_statement_is_stopped(rig):
    rig.evaluate('xfade 2 $ s "cp*4"')
    rig.player.evaluate(99, "print (last (map show [1 ..]))")
    rig.listener.wait_for(2, since=time.time())
    rig.player.hush()
    hushed = rig.player.reading().horizon
    answer = until(lambda: [a for a in rig.of_kind(Answer) if a.ticket == 99], 60)[0]
    assert "endless loop" in answer.error
    assert max(event.cycle for event in rig.listener.heard()) < hushed + 1
    assert rig.evaluate("1 + 1").output == "2"


def test_no_channel_stays_rolled_back(rig):
    rig.player.play("d2", 's "cp*4"')
    rig.player.play("d2", None)
    rig.player.play("d1", 's "sn*4"')
    cycle = rig.next_cycle() + 1
    rig.evaluate(f'p "x" $ filterWhen (\\t -> t < {cycle} || error "late") $ s "a"')
    assert rig.notice("rolled back").text.endswith(": late")
    rig.evaluate("()")
    since = rig.listener.wait_for(4, since=time.time())[-1].arrived
    assert {event["s"] for event in rig.listener.wait_for(4, since=since)} == {"sn"}


def test_the_music_outlives_a_broken_all_and_a_load(rig):
    for statement in ('all (filterWhen (error "broken"))', ":load"):
        assert rig.evaluate(statement).error is None
        rig.player.play("d1", 's "bd*4"')
        rig.listener.wait_for(3, since=time.time())
    rig.notice("forgotten its definitions")
    assert rig.of_kind(Dropped) == []


def test_a_stall_brings_no_burst_and_no_restart(rig):
    ghci = max(ghcis_under(), key=psutil.Process.create_time)
    ghci.suspend()
    rig.wait_until_cycle(rig.player.reading().cycle + 4)
    resumed = time.time()
    ghci.resume()
    events = rig.listener.wait_for(6, since=resumed)
    assert sum(event.due < resumed for event in events) <= 2
    assert [notice for notice in rig.of_kind(Notice) if notice.level == "error"] == []


def test_the_users_boot_file_is_used_whatever_its_path_and_line_ends(tmp_path):
    with OscListener() as listener:
        boot = tmp_path / "my sét" / "Boot Tidal.hs"
        boot.parent.mkdir()
        text = boot_file(listener.port) + "let d1 = p 1 . (|< orbit 5)\nlet broken = nonsense\n"
        boot.write_text(text, encoding="utf-8-sig", newline="\r\n")
        rig = Rig(listener, boot=str(boot))
        rig.player.play("d1", 's "bd*8"')
        assert listener.wait_for()[0]["orbit"] == 5
        assert "`nonsense` is not defined" in rig.notice("part of the boot file").text
        rig.player.close()


def test_a_broken_boot_file_is_waited_for_until_it_is_mended(tmp_path):
    with OscListener() as listener:
        boot = tmp_path / "BootTidal.hs"
        boot.write_text("tidal <- startTydal\n")
        rig = Rig(listener, boot=str(boot))
        rig.player.play("d1", 's "bd*8"')
        assert "startTydal" in rig.notice("the boot file did not start Tidal").text
        assert rig.player.label == "waiting for Tidal"
        assert "boot file" in rig.check('s "bd"').error
        boot.write_text(boot_file(listener.port))
        listener.wait_for()
        rig.player.close()


def test_auto_hands_what_it_was_told_to_the_built_in_scheduler_if_ghci_has_no_tidal():
    with rigged("auto", ghci="ghci -hide-all-packages -package base") as rig:
        cycle = rig.player.cue_up(2)
        rig.player.play("d1", f'filterWhen (>= {cycle}) $ s "bd*4"')
        assert "has no Tidal" in rig.notice("the built-in scheduler plays").text
        first = rig.listener.wait_for()[0]
        assert (first.cycle, first["cps"], rig.player.label) == (cycle, 2, "built-in")


def test_auto_takes_real_tidal_and_keeps_what_it_was_told_while_booting():
    with rigged("auto") as rig:
        cycle = rig.player.cue_up(2)
        rig.player.play("d1", f'filterWhen (>= {cycle}) $ s "bd*4"')
        first = rig.listener.wait_for()[0]
        assert (first.cycle, first["cps"], rig.player.label[:5]) == (cycle, 2, "Tidal")


def test_a_frozen_ghci_does_not_outlive_a_killed_jamtui():
    script = f"""
from tests.support.rig import rigged
with rigged("ghci", ghci={GHCI!r}) as rig:
    rig.ready()
    rig.player.evaluate(1, "{FREEZE}")
    print(flush=True)
    input()
"""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe) as jamtui:
        jamtui.stdout.readline()
        (ghci,) = ghcis_under(jamtui.pid)
        before = ghci.cpu_times().user
        until(lambda: ghci.cpu_times().user > before + 0.1)
        jamtui.kill()
    until(lambda: not ghci.is_running() or ghci.status() == psutil.STATUS_ZOMBIE)
