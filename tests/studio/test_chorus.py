import json
import re

import pytest

from jamtui.agents.providers import InvalidReply
from jamtui.cli.main import main
from jamtui.errors import JamError
from jamtui.studio.chorus import model_seat, table
from jamtui.studio.chorus.baselines import arpeggio, pedal
from jamtui.studio.chorus.game import read_game, standing_of
from jamtui.studio.chorus.model_seat import read_reply
from jamtui.studio.chorus.rules import SILENT, Setup, draw_setup
from jamtui.studio.chorus.score import score_of
from tests.support.model_servers import OpenAIServer
from tests.support.studio import beats_off_the_chord, most_repetition, played_game

REFERENCE = Setup((0, 1, 2, 3), 0, "ionian", 96, (0, 3, 4, 0) * 2)
BAR = [0, -1, 2, -1] * 4


def printed(capsys, *arguments):
    assert main(["chorus", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("script", "figures", "credits"),
    [
        (
            arpeggio,
            (74.416857, 0.889286, 0.733621, 0.826625, 0.285714),
            [-0.116321, 3.018449, 3.800518, 5.119021],
        ),
        (pedal, (49.623512, 0.6, 0.6, 0.502083, 0.071429), [1.049107] * 4),
    ],
)
def test_the_reference_values(tmp_path, capsys, script, figures, credits):
    grid = [[script(REFERENCE, turn, voice) for turn in range(8)] for voice in range(4)]
    (tmp_path / "grid.json").write_text(json.dumps({"mode": "Ionian", "grid": grid}), "utf-8-sig")
    result = printed(capsys, "--score", tmp_path / "grid.json")
    names = ("piece", "consonance", "leading", "rhythm", "novelty")
    assert (tuple(result[name] for name in names), result["credits"]) == (figures, credits)
    assert result["faults"] > 0


def test_one_silent_bar_scores_its_novelty():
    assert score_of([[SILENT]] * 4, "ionian").piece == 15


def test_parallels_halve_the_leading_unless_a_rest_comes_between():
    def leading(*steps):
        bar = (*steps, *SILENT)[:16]
        return score_of([[bar], [bar], [SILENT], [SILENT]], "ionian").leading

    assert (leading(0, 1), leading(0, -1, 1)) == (0.5, 1)


@pytest.mark.parametrize(
    "text",
    [
        "[",
        {"mode": "ionian", "grid": [[BAR]] * 3},
        {"mode": "ionian", "grid": [[BAR[1:]]] * 4},
        {"mode": "ionian", "grid": [[[14] * 16]] * 4},
        {"mode": "ionian", "grid": [[BAR]] * 3 + [[BAR, BAR]]},
        {"mode": "locrian", "grid": [[BAR]] * 4},
    ],
)
def test_a_bad_grid_gets_one_line(tmp_path, capsys, text):
    (tmp_path / "grid.json").write_text(text if isinstance(text, str) else json.dumps(text))
    assert main(["chorus", "--score", str(tmp_path / "grid.json")]) == 1
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("flags", ["--seats=pedal", "--seats=a,b,c,d", "--bars=3", "--replay", ""])
def test_wrong_use(flags):
    assert main(["chorus", "--dirt=none", *flags.split()]) == 2


def test_the_seed_draws_the_seating():
    assert draw_setup(5) == draw_setup(5)
    assert len({draw_setup(seed).voices for seed in range(200)}) == 24


@pytest.mark.parametrize(("seed", "bars"), [(0, 8), (1, 8), (2, 8), (3, 4), (4, 10), (5, 16)])
def test_builtin_seats_score_well_and_make_music(seed, bars):
    game, rival = (played_game([seat] * 4, seed, bars=bars) for seat in ("builtin", "arpeggio"))
    ours, theirs = (standing_of(one.grid, one.setup) for one in (game, rival))
    assert ours.score.piece >= 87
    assert ours.faults <= theirs.faults
    assert beats_off_the_chord(game) == 0
    assert most_repetition(game) <= 1 / 3


def test_steps_may_be_written_loosely():
    reply = {"steps": "0, . - r R rest 2.4 13 " + "-1 " * 8, "say": "a\nb" + "é" * 200}
    bar = read_reply(f"Here: {json.dumps(reply)} Enjoy!", turn=3, voice=0)
    assert (bar.target, bar.steps[:8]) == (3, (0, -1, -1, -1, -1, -1, 2, 13))
    assert (bar.say[:3], len(bar.say)) == ("a b", 100)


@pytest.mark.parametrize(
    "reply", [{"target": 4}, {"target": -1}, {"steps": BAR[1:]}, {"steps": ["nan", *BAR[1:]]}]
)
def test_an_illegal_reply(reply):
    with pytest.raises(InvalidReply):
        read_reply(json.dumps({"steps": BAR} | reply), turn=3, voice=0)


def talker(prompt):
    voice, turn = re.search(r"You are the (\w+).*This is turn (\d+)", prompt.fresh, re.S).groups()
    turn = int(turn)
    return {
        "target": 0 if turn == 2 else turn,
        "steps": [turn] + [-1] * 15,
        "say": f"{voice} says {turn}",
        "notes": f"secret of the {voice}" if turn == 0 else "",
    }


@pytest.mark.parametrize("talk", [True, False])
def test_edits_hold_the_new_bar_and_only_talk_is_shared(talk):
    with OpenAIServer(talker) as server:
        game = played_game([server.choice] * 4, 1, bars=4, talk=talk)
    assert [bar[0] for bar in game.grid[0]] == [2, 1, 1, 3]
    last = next(p.fresh for p in server.prompts[-4:] if "You are the bass" in p.fresh)
    assert re.findall(r"secret of the (\w+)", last) == ["bass"]
    assert (
        re.findall(r"(\w+) says (\d)", last)
        == [("tenor", "2"), ("alto", "2"), ("soprano", "2")] * talk
    )
    assert "alto bar 3: 1 " in last


@pytest.mark.parametrize("trouble", ["prose", "refusal", "hung"])
def test_one_retry_and_then_the_arpeggio(monkeypatch, trouble):
    monkeypatch.setattr(model_seat, "CALL_SECONDS", 3)
    with OpenAIServer(talker, script=[None, trouble, None, trouble, "prose"]) as server:
        game = played_game([server.choice, "pedal", "pedal", "pedal"], 1, bars=4)
    voice = game.setup.voices[0]
    played = [turn[voice] for turn in game.turns]
    assert [len(bar.exchanges) for bar in played] == [1, 2, 2, 1]
    assert [bool(bar.fallback) for bar in played] == [False, False, True, False]
    assert played[2].steps == arpeggio(game.setup, 2, voice)


def test_the_deadline_ends_a_game_between_turns(monkeypatch):
    ticks = iter(range(0, 10_000, 300))
    monkeypatch.setattr(table, "monotonic", lambda: next(ticks))
    game = played_game(["pedal"] * 4, 1)
    assert (game.ended.reason, game.turn) == ("deadline", 2)


def test_a_game_replays_and_exports_from_its_journal(tmp_path, capsys):
    journal, seats = tmp_path / "game.jsonl", "--seats=builtin,Pedal,arpeggio,builtin"
    result = printed(capsys, seats, "--bars=4", "--record", journal, "--json")
    assert printed(capsys, "--replay", journal, "--json") == result
    assert main(["chorus", seats, "--record", str(journal)]) == 2
    for suffix in ("tidal", "mid", "html", "wav", "json"):
        assert main(["export", str(journal), "--to", str(tmp_path / f"out.{suffix}")]) == 0
    capsys.readouterr()
    assert printed(capsys, "--score", tmp_path / "out.json").items() <= result.items()
    notes = sum(token >= 0 for bars in result["grid"] for bar in bars for token in bar)
    assert (tmp_path / "out.html").read_text("utf-8").count('class="note') == notes

    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[:13]))
    assert (read_game(journal).turn, read_game(journal).ended) == (2, None)
    journal.write_text("".join(lines).replace('"piece":', '"piece":1', 1))
    with pytest.raises(JamError, match="turn 1 do not give its recorded score"):
        read_game(journal)


def test_a_game_with_a_model_tells_what_it_cost(capsys):
    with OpenAIServer(lambda prompt: {"steps": BAR}) as server:
        assert main(["chorus", "--bars=4", f"--seats={server.choice},pedal,pedal,pedal"]) == 0
    assert capsys.readouterr().err.endswith("4 model calls, $0.00\n")
