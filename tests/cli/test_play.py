"""Whole sets through the command, against real Tidal and the real audio engine."""

import os
import socket
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

from jamtui.sets import records as r
from jamtui.sets.fold import Fold
from jamtui.sets.journal import read_journal
from tests.support.audio import lufs
from tests.support.null_sink import NullSink, alsa_environment
from tests.support.osc_listener import OscListener
from tests.support.processes import editor, free_port, headless, records, run_jamtui
from tests.support.rig import ghcis_under
from tests.support.terminal import Terminal
from tests.support.tidal_pane import TidalPane
from tests.support.waiting import until

QUICK = ("--seed", 3, "--bpm", 240, "--bars-per-move", 2)
NO_GHCI = {"PATH": str(Path(sys.executable).parent), "HOME": os.devnull}


@pytest.fixture
def listener():
    with OscListener() as listening:
        listening.flag = ("--dirt", f"127.0.0.1:{listening.port}")
        yield listening


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "set.jsonl"


def folded(journal):
    fold = Fold()
    for record in read_journal(journal):
        fold.apply(record)
    return fold


def only_line(done):
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    "player", ["builtin", pytest.param("ghci", marks=pytest.mark.needs("ghci"))]
)
def test_each_entry_is_first_heard_on_the_cycle_in_the_journal(player, listener, journal):
    done = run_jamtui(
        "--headless", "--tidal", player, *listener.flag, *QUICK, "--moves", 5, "--record", journal
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Director" in done.stdout
    entries = [move for move in records(journal, r.Moved) if move.op == "add"]
    assert len(entries) >= 3
    for move in entries:
        first = min(event.cycle for event in listener.heard(orbit=int(move.channel[1:]) - 1))
        assert move.cycle <= first < move.cycle + 1


@pytest.mark.needs("ghci")
def test_for_one_set_real_tidal_and_the_built_in_scheduler_send_the_same_events(tmp_path):
    from_start = tmp_path / "start.jsonl"
    run_jamtui("simulate", "--seed", 5, "--bpm", 240, "--moves", 12, "--record", from_start)
    assert not any(word in from_start.read_text() for word in ("degradeBy", "sometimesBy"))
    sent = []
    for player in ("builtin", "ghci"):
        journal = tmp_path / f"{player}.jsonl"
        journal.write_bytes(from_start.read_bytes())
        with OscListener() as listener:
            flags = ("--tidal", player, "--dirt", f"127.0.0.1:{listener.port}", "--resume", journal)
            with headless(*flags, "--bars-per-move", 64) as jamtui:
                jamtui.says("resumed")
                start = records(journal, r.ClockSet)[-1].cycle
                until(lambda start=start: any(e.cycle > start + 9 for e in listener.heard()))
        sent.append(
            Counter(
                _comparable(event.controls | {"cycle": event.cycle - start})
                for event in listener.heard()
                if event.cycle < start + 8
            )
        )
    assert sum(sent[0].values()) > 200
    assert sent[0] == sent[1]


def _comparable(controls):
    return frozenset(
        (name, value if isinstance(value, str) else f"{value:.3g}")
        for name, value in controls.items()
        if name != "_id_"
    )


@pytest.mark.needs("ghci", "tmux")
def test_joining_a_pane_writes_only_its_channels_and_leaves_tidal_playing(
    listener, journal, monkeypatch
):
    with TidalPane(listener.port) as pane:
        pane.choose(monkeypatch)
        pane.type("setcps 1")
        pane.type('d1 $ s "theirs*4"')
        listener.wait_for(s="theirs", cps=1.0)
        done = run_jamtui(
            *("--headless", "--tidal", f"tmux:{pane.name}", "--channels", "7-9", *listener.flag),
            *("--bars-per-move", 1, "--moves", 3, "--record", journal),
        )
        assert (done.returncode, done.stderr) == (0, "")
        ended = time.time()
        listener.wait_for(4, since=ended, s="theirs")
        until(lambda: {e["orbit"] for e in listener.heard(ended)} & {6, 7})
    assert {event["orbit"] for event in listener.heard()} <= {0, 6, 7, 8}
    assert {event["cps"] for event in listener.heard(s="theirs")[-12:]} == {1.0}
    assert records(journal, r.TrackStarted)[0].bpm == 240


@pytest.mark.needs("ghci")
def test_after_kill_9_no_ghci_is_left_and_resume_loses_no_move(listener, journal):
    flags = ("--tidal", "ghci", *listener.flag, *QUICK)
    with headless(*flags, "--record", journal) as jamtui:
        jamtui.says("groove:")
        family = psutil.Process(jamtui.process.pid).children(recursive=True)
        assert ghcis_under(jamtui.process.pid)
        jamtui.process.kill()
        until(lambda: not any(p.is_running() and p.status() != "zombie" for p in family))
    before = folded(journal).next
    assert before.phase == "groove"
    assert jamtui.output.count("Performer") <= len(records(journal, r.Moved))
    with headless(*flags[:-1], 32, "--resume", journal) as jamtui:
        jamtui.says("resumed")
        since = time.time()
        for channel in before.heard():
            listener.wait_for(since=since, orbit=int(channel[1:]) - 1)
    after = folded(journal).next
    assert (after.lines, after.plan, after.phase) == (before.lines, before.plan, before.phase)


@pytest.mark.needs("ghci")
def test_a_bad_night_in_ghci(listener, journal):
    flags = ("--tidal", "ghci", *listener.flag, "--seed", 3, "--bpm", 240, "--record", journal)
    with headless(*flags) as jamtui:
        listener.wait_for(orbit=0)
        with editor() as ghci:
            ghci.evaluate('d11 $ s "mine*4"')
            listener.wait_for(s="mine")

            ghcis_under(jamtui.process.pid)[0].kill()
            jamtui.says("GHCi")
            listener.wait_for(8, since=time.time() + 0.5, s="mine")

            # Harmless for its first cycles, so that no trial can catch it.
            late = int(listener.heard()[-1].cycle) + 7
            hang = "pure (last [1 ..])"
            ghci.evaluate(f'd12 $ s "bomb*4" # speed (filterWhen (>= {late}.0) ({hang}) <> 1)')
            jamtui.says("d12: ")
            since = time.time()
            listener.wait_for(8, since=since, s="mine")
            listener.wait_for(8, since=since, orbit=0)
            assert "d12" not in folded(journal).next.lines

            bar = folded(journal).position
            ghci.evaluate("resetCycles")
            jamtui.says("the cycle count jumped")
            ghci.evaluate("setcps 0.75")
            jamtui.says("from outside to 180 bpm")
            assert bar < folded(journal).position < bar + 16


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_on_a_full_disk_the_music_plays_on_with_a_warning(listener):
    with headless("--tidal", "builtin", *listener.flag, *QUICK, "--record", "/dev/full") as jamtui:
        jamtui.says("No space left on device")
        listener.wait_for(since=time.time(), orbit=1)


@pytest.mark.needs("pulseaudio", "parec")
def test_with_only_python_there_is_music(tmp_path, journal):
    with NullSink() as sink:
        config = tmp_path / "config.toml"
        config.write_text(f'[dirt]\nlook_at = "127.0.0.1:{free_port(socket.SOCK_DGRAM)}"\n')
        with headless(
            "--config", config, "--record", journal, env=sink.environment | NO_GHCI
        ) as jamtui:
            jamtui.says("built-in → embedded")
            until(lambda: abs(sink.record(0.2)).max() > 0.01)
            assert -30 < lufs(sink.record(4)) < -10


def test_with_no_audio_device_it_runs_silent_and_says_why(tmp_path, journal):
    flags = ("--tidal", "builtin", "--dirt", "embedded", *QUICK, "--moves", 2, "--record", journal)
    done = run_jamtui("--headless", *flags, env=alsa_environment(tmp_path))
    assert done.returncode == 0
    assert "audio device" in done.stdout
    assert records(journal, r.Moved)


def test_missing_tidal_is_one_line_and_leaves_no_set(journal):
    done = run_jamtui(
        "--headless", "--tidal", "ghci", "--dirt", "none", "--record", journal, env=NO_GHCI
    )
    assert done.returncode == 1
    assert "install Tidal" in only_line(done)
    assert not journal.exists()


def test_a_superdirt_that_does_not_answer_is_said_once(journal):
    with socket.socket(type=socket.SOCK_DGRAM) as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        flags = ("--tidal", "builtin", "--dirt", address, *QUICK, "--moves", 3, "--record", journal)
        done = run_jamtui("--headless", *flags)
    assert done.returncode == 0
    assert len([note for note in records(journal, r.Noted) if address in note.text]) == 1


def test_a_port_in_use_is_one_line(journal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        flags = ("--tidal", "builtin", "--dirt", "none", "--audience", port, "--record", journal)
        done = run_jamtui("--headless", *flags)
    assert done.returncode == 1
    assert f"port {port}" in only_line(done)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--style", "polka"], "no style `polka`"),
        (["--style", "trance/goa"], "no subgenre `goa`"),
        (["--bpm", "9000"], "--bpm 9000"),
        (["--tidal", "tmux:0"], "--channels"),
        (["--channels", "9-2"], "`9-2`"),
        (["--tidal", "sonicpi"], "sonicpi"),
        (["--moves", "0"], "--moves"),
        (["simulat"], "no command"),
    ],
)
def test_wrong_use_is_one_line_and_exit_code_2(arguments, cause, journal):
    done = run_jamtui(
        "--headless", "--tidal", "builtin", "--dirt", "none", *arguments, "--record", journal
    )
    assert done.returncode == 2
    assert cause in only_line(done)
    assert not journal.exists()


def test_a_set_is_never_recorded_over(journal):
    journal.write_text("precious")
    done = run_jamtui("--headless", "--tidal", "builtin", "--dirt", "none", "--record", journal)
    assert (done.returncode, journal.read_text()) == (2, "precious")
    assert "--resume" in only_line(done)


@pytest.mark.needs("ghci")
def test_opening_a_file_runs_nothing_in_it(tmp_path, listener, journal):
    proof, file = tmp_path / "proof", tmp_path / "night.tidal"
    file.write_text(
        f":! touch {proof}\n\nimport System.IO.Unsafe\n\n"
        f'd1 $ unsafePerformIO (writeFile "{proof}" "" >> return (s "theirs"))\n'
    )
    assert run_jamtui("check", file).returncode == 0
    flags = ("--tidal", "ghci", *listener.flag, *QUICK, "--moves", 1, "--record", journal)
    assert run_jamtui(file, "--headless", *flags).returncode == 0
    assert not proof.exists()
    assert not listener.heard(s="theirs")


@pytest.mark.needs("ghci", "tmux")
def test_a_set_from_a_file_with_the_copilot_changing_a_hand_written_line(
    tmp_path, listener, journal
):
    file = tmp_path / "ma soirée.tidal"
    blocks = ["let wobble = lpf 777", 'd1 $ s "mine*2 other"\n\t# wobble', "hush"]
    file.write_bytes(("\ufeff" + "\n\n".join(blocks)).replace("\n", "\r\n").encode())
    flags = ("--tidal", "ghci", *listener.flag, "--bpm", 240, "--channels", 1, "--record", journal)
    with Terminal(file, *flags, size=(160, 48)) as screen:
        screen.wait_for("block 1 of 3")
        screen.press("Enter", "Down", "Enter")
        listener.wait_for(s="mine", cutoff=777.0)
        screen.press("f")
        screen.wait_for(r"▸ d1  ")
        # A key is ignored for a moment after a card takes the selection by itself.
        time.sleep(0.5)
        screen.press("Enter")
        screen.wait_for("accepted: d1")
        written, changed = records(journal, r.Moved)
        assert (changed.source, changed.patch.lines["d1"].owner) == ("builtin", "performer")
        assert written.code != changed.code
        assert "\n\t# wobble" in changed.code["d1"]
        until(lambda: any(event.cycle >= changed.cycle for event in listener.heard()))
