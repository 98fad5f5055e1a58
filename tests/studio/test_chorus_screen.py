"""The Chorus screen in a real terminal, with a listener in SuperDirt's place."""

import time

import pytest

from jamtui.studio.chorus.game import read_game, standing_of
from jamtui.studio.chorus.rules import SILENT, draw_setup, pitch_of
from tests.support.osc_listener import OscListener
from tests.support.terminal import Terminal

pytestmark = pytest.mark.needs("tmux")


def test_a_person_plays_hears_edits_and_replays(tmp_path):
    journal, setup = tmp_path / "game.jsonl", draw_setup(3, 4)
    voice, root = setup.voices[0], setup.roots[0]
    flags = ("--seed=3", "--bars=4", "--record", journal)
    with (
        OscListener() as dirt,
        Terminal("chorus", *flags, f"--dirt=127.0.0.1:{dirt.port}") as screen,
    ):
        screen.wait_for("turn 1 of 4: your move")
        screen.press("Space", "Tab", "Up", "Up", "Space", "Right", "Space", "u")
        screen.wait_for(r"piece +\d+\.\d +\+\d+")
        dirt.wait_for(2, note=pitch_of(setup.key, voice, root + 2))
        screen.press("C-g")
        screen.wait_for("paused")
        resumed = time.time()
        screen.press("p", "s")
        dirt.wait_for(since=resumed)
        screen.type("follow [b]me")
        screen.press("Enter", "Enter")
        screen.wait_for("turn 2 of 4: your move")
        screen.press("[", "c")
        screen.wait_for("an edit: bar 2 will hold")
        screen.press("Enter")
        screen.wait_for("turn 3 of 4: your move")
        screen.resize(160, 48)
        screen.wait_for(r"(?s)follow \[b\]me.*the piece")
        screen.press("q")
        screen.wait_for("leave the game")
        screen.press("n", "a", "Enter")
        screen.wait_for("turn 4 of 4: your move")
        screen.press("Enter")
        screen.wait_for("final score")
        screen.press("q")
        assert screen.exit_code() == 0
        game = read_game(journal)
        assert f"Piece {standing_of(game.grid, setup).score.piece:.2f}" in screen.text()
    first, second, third, fourth = game.grid[voice]
    assert (first, third) == (SILENT, fourth)
    assert second == (root, -1, -1, -1, root + 2, *SILENT[5:])

    with Terminal("replay", journal, "--dirt=none") as screen:
        screen.wait_for("replay: turn 1 of 4")
        screen.press("Right", "Down")
        screen.wait_for(r"(?s)turn 2 of 4.*alto \(")
        screen.press("q")
        assert screen.exit_code() == 0


def test_two_people_share_the_keyboard_and_may_leave(tmp_path):
    journal, seats = tmp_path / "game.jsonl", "--seats=human,human,pedal,pedal"
    with Terminal("chorus", seats, "--seed=3", "--dirt=none", "--record", journal) as screen:
        first = screen.wait_for(r"(\w+) \(human\)")[1]
        screen.press("Space", "Enter")
        screen.wait_for(rf"(?s)turn 1 of 8: your move.* (?!{first})\w+ \(human\)")
        screen.press("Enter")
        screen.wait_for("turn 2 of 8: your move")
        screen.press("q", "y")
        assert screen.exit_code() == 0
        assert "1 bar of 8 (unfinished)" in screen.text()


def test_leaving_before_the_first_turn_records_and_scores_nothing(tmp_path):
    with Terminal("chorus", "--dirt=none", "--record", tmp_path / "game.jsonl") as screen:
        screen.wait_for("your move")
        screen.press("q", "y")
        assert screen.exit_code() == 0
        assert "there is no piece" in screen.text()
    assert not (tmp_path / "game.jsonl").exists()
