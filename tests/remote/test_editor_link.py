import json
import os
import stat
import subprocess
import time
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest

from jamtui.config.folders import data_folder
from jamtui.sets.records import Evaluated
from tests.support.osc_listener import OscListener
from tests.support.processes import JAMTUI_GHCI, editor, headless, records, run_jamtui
from tests.support.terminal import Terminal
from tests.support.tidal_pane import boot_file
from tests.support.waiting import until

SILENT = ("--tidal", "builtin", "--dirt", "none")


def link_file():
    path = data_folder() / "editor-link.json"
    until(lambda: path.exists() and path.stat().st_size)
    return path


@pytest.mark.needs("ghci", "tmux")
def test_a_set_from_an_editor_with_the_copilot_changing_a_hand_written_line(tmp_path):
    journal, boot = tmp_path / "set.jsonl", tmp_path / "my boot.hs"
    with OscListener() as listener:
        boot.write_text(boot_file(listener.port) + "let wobble = lpf 777\n")
        flags = ("--tidal", "ghci", "--dirt", f"127.0.0.1:{listener.port}", "--record", journal)
        with Terminal(*flags, "--seed", 1, "--channels", 1, size=(120, 36)) as screen:
            link_file()
            with editor("-ghci-script", boot) as ghci:
                assert ghci.evaluate("setcps 1") == ""
                assert ghci.evaluate('d1 $ s "mine*2 other"\n\t# wobble') == ""
                listener.wait_for(s="mine", cutoff=777.0, orbit=0)
                screen.wait_for(r'd1 \$ s "mine\*2 other"')

                assert "error" in ghci.evaluate('d1 $ s "mine" # speed -1')
                assert ghci.evaluate("6 * 7") == "42"
                listener.wait_for(2, since=time.time(), s="other")

                screen.wait_for(r"▸.*d1")
                screen.press("Enter")
                screen.wait_for("accepted: d1")
                assert ghci.evaluate("hush") == ""
                screen.wait_for("hush")
    ran = [record.code for record in records(journal, Evaluated)]
    assert "let wobble = lpf 777" in ran
    assert not [code for code in ran if "startTidal" in code or "streamHush" in code]


def test_only_its_own_user_can_connect():
    with headless(*SILENT):
        card = json.loads(link_file().read_text())
        for path in (link_file(), os.path.dirname(card["address"])):  # noqa: PTH120
            assert stat.S_IMODE(os.stat(path).st_mode) & 0o077 == 0  # noqa: PTH116
        with pytest.raises(AuthenticationError):
            Client(card["address"], authkey=b"a guess")
        with editor() as ghci:
            assert ghci.evaluate('d11 $ s "bd"') == ""
    assert not (data_folder() / "editor-link.json").exists()


def test_the_editor_carries_on_with_the_next_set():
    with headless(*SILENT) as first:
        link_file()
        with editor() as ghci:
            first.process.terminate()
            first.process.wait()
            assert "jamtui has closed" in ghci.evaluate('d11 $ s "bd"')
            with headless(*SILENT) as second:
                link_file()
                assert ghci.evaluate('d11 $ s "bd"') == ""
                second.says("d11 new code")


@pytest.mark.needs("ghci")
def test_with_no_jamtui_running_it_is_plain_ghci():
    with headless(*SILENT) as killed:
        link_file()
        asked = subprocess.run([*JAMTUI_GHCI, "-e", "6 * 7"], capture_output=True, text=True)
        assert asked.stdout == "42\n"
        killed.process.kill()
    done = subprocess.run(JAMTUI_GHCI, input=":t not\n", capture_output=True, text=True)
    assert "GHCi, version" in done.stdout
    assert "not :: Bool -> Bool" in done.stdout


@pytest.mark.needs("ghci")
def test_haskell_as_performers_write_it_and_a_resume_after_a_kill(tmp_path):
    journal = tmp_path / "set.jsonl"
    aligned = 'd13 $ let a = "one*2"\n          b = "two*2"\n      in stack [s a, s b]'
    hanging = 'd14 $ let\n  a = "three*2"\n  b = 2\n  in s a # n b'
    with OscListener() as listener:
        flags = ("--tidal", "ghci", "--dirt", f"127.0.0.1:{listener.port}", "--bpm", 240)
        with headless(*flags, "--record", journal) as jamtui:
            link_file()
            with editor() as ghci:
                for code in (
                    'let p = streamReplace tidal\n    d1 = p 1\n    riff = s "four*4"\n      # n 1',
                    "let more = riff # orbit 3",
                    "d10 $ more",
                    'do\n  let p = "five*4"\n  d11 $ s p',
                    'do\n  let p = "six*4"\n      room = 1\n  d12 $ s p',
                    'd15 $ s "seven" # room 0.1',
                    aligned,
                    hanging,
                ):
                    assert ghci.evaluate(code) == ""
                ghci.evaluate("mapM_ ($ silence) [d10]")
                ghci.evaluate("d10 $ more")
                listener.wait_for(4, since=time.time() + 1, s="four")
            assert "another jamtui" in run_jamtui("--headless", *flags, "--resume", journal).stderr
            jamtui.process.kill()
        with headless(*flags, "--resume", journal, "--trust") as jamtui:
            jamtui.says("resumed")
            since = time.time()
            for sound in ("one", "two", "three", "four", "five", "six", "seven"):
                listener.wait_for(since=since, s=sound)


@pytest.mark.needs("ghci")
def test_an_editors_hush_does_not_wait_for_a_slow_statement():
    with headless("--tidal", "ghci", "--dirt", "none") as jamtui:
        jamtui.says("Performer")
        with editor() as ghci:
            ghci.write("Control.Concurrent.threadDelay 9000000 >> print 42\nhush\n")
            jamtui.says("undo brings the program back")
            assert ghci.output.count("tidal> ") == 1
