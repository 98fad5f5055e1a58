"""The whole program in a real terminal."""

import json
import sys

import pytest

from tests.support.terminal import Terminal

pytestmark = pytest.mark.needs("tmux")

SILENT = ("--dirt", "none", "--bpm", "200", "--seed", "3", "--bars-per-move", "2")
FAULTY_WIDGET = """
import sys
from pathlib import Path
from jamtui.cli.main import main
from jamtui.ui.widgets.header import Header

fault, draw = Path(sys.argv[1]), Header.draw

def failing(*arguments):
    if fault.exists():
        if fault.read_text() == "once":
            fault.unlink()
        raise RuntimeError("a broken widget")
    return draw(*arguments)

Header.draw = failing
sys.exit(main(sys.argv[2:]))
"""


def records(journal):
    return [json.loads(line) for line in journal.read_text().splitlines()]


@pytest.mark.needs("ghci")
def test_accept_reject_edit_hush_undo_and_quit_on_real_tidal(tmp_path):
    journal = tmp_path / "set.jsonl"
    with Terminal("--tidal", "ghci", "--record", journal, *SILENT) as terminal:
        terminal.wait_for(r"(?s)Tidal \d.*▸ track")
        terminal.press("Enter")
        terminal.wait_for(r"(?s)bar \d+ .*d1 \$")
        terminal.press("r")
        terminal.wait_for("rejected")
        terminal.resize(160, 48)
        terminal.wait_for("agents")
        terminal.press("e", "C-End")
        terminal.type(" # crush 7")
        terminal.press("C-e")
        terminal.wait_for("edited")
        terminal.press("?", "C-g")
        terminal.wait_for("(?s)HUSHED.*Second thoughts")
        terminal.press("Escape")
        terminal.wait_for("Second thoughts", gone=True)
        terminal.press("u")
        terminal.wait_for("HUSHED", gone=True)
        terminal.press("C-q")
        terminal.wait_for("Quit now")
        terminal.press("y")
        assert terminal.exit_code() == 0
    assert {"rejected", "hush", "restore"} <= {record["type"] for record in records(journal)}


def test_the_music_outlives_a_widget_but_endless_crashes_end_in_one_line(tmp_path):
    fault, journal = tmp_path / "fault", tmp_path / "set.jsonl"
    options = ("--tidal", "builtin", "--record", str(journal), *SILENT)
    command = [sys.executable, "-c", FAULTY_WIDGET, str(fault), *options]
    with Terminal(command=command, size=(200, 40)) as terminal:
        terminal.wait_for("▸ track")
        terminal.press("Enter")
        bar = int(terminal.wait_for(r"bar (\d+) [●○]")[1])
        (tmp_path / "ready").write_text("once")
        (tmp_path / "ready").rename(fault)
        terminal.wait_for("the screen failed and was restarted")
        terminal.wait_for(rf"bar (?!{bar} )\d+ [●○]")
        assert not {"hush", "stop"} & {record["type"] for record in records(journal)}

        fault.write_text("always")
        assert terminal.exit_code() == 1
        assert "jamtui: the screen keeps failing (RuntimeError: a broken widget" in terminal.text()
        assert "Traceback" not in terminal.text()
