"""The producer, with a model behind a stand-in server."""

import json
import re
from collections import Counter

import msgspec
import pytest

from jamtui.cli.main import main
from jamtui.studio.band.folder import read_song
from jamtui.studio.band.records import RoundOpened, Song, Verdict
from jamtui.studio.piece import Piece
from tests.support.model_servers import ClaudeServer, OpenAIServer
from tests.support.studio import builtin_song, fault_counts

GOOD = builtin_song("a short waltz in C", 2)
CLEAN, BRIEF = GOOD.rounds[-1].notation, msgspec.to_builtins(GOOD.brief)
UNRESOLVED = CLEAN["bass"].replace(CLEAN["bass"].split()[-1], "C2/2 G2/4")
APPROVAL = {"summary": "Lovely.", "changes": [], "approve": True}
REFUSAL = {"summary": "Dull.", "changes": [{"player": "lead", "text": "Leap."}], "approve": False}


def member(prompt):
    if match := re.search(r"You play: (\w+)", prompt.fresh):
        return match[1]
    return "arranger" if "The request" in prompt.fresh else "critic"


def band(**scripts):
    """Each member gives its script's replies in order, and then repeats the last."""
    scripts = {"arranger": [BRIEF], "critic": [APPROVAL]} | scripts
    calls = Counter()

    def reply(prompt):
        name = member(prompt)
        script = scripts.get(name) or [CLEAN[name]]
        answer = script[min(calls[name], len(script) - 1)]
        calls[name] += 1
        return {"idea": "An idea.", "notation": answer} if name in CLEAN else answer

    return reply


@pytest.fixture(autouse=True)
def no_rendering(monkeypatch):
    monkeypatch.setattr(
        Piece, "write_audio", lambda piece, path, progress: path.write_bytes(b"sound")
    )


@pytest.fixture
def compose(tmp_path, monkeypatch):
    def run(server, *more):
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        return main(["compose", "a waltz", "--out", str(tmp_path), "--model", server.choice, *more])

    return run


def calls(server):
    return Counter(map(member, server.prompts))


@pytest.mark.parametrize("kind", [ClaudeServer, OpenAIServer])
def test_a_clean_draft_is_approved_and_nobody_saw_another_part(compose, tmp_path, kind):
    with kind(band()) as server:
        assert compose(server) == 0
    assert read_song(tmp_path).settled.ending == "approved"
    assert calls(server) == dict.fromkeys(["arranger", "lead", "harmony", "bass", "critic"], 1)
    for prompt in server.prompts:
        assert any(part in prompt.fresh for part in CLEAN.values()) == (member(prompt) == "critic")
        assert "fault" not in prompt.fresh


def test_a_parse_error_goes_to_its_player_alone_and_not_to_the_critic(compose, tmp_path):
    with ClaudeServer(band(bass=["C2/2. | C2/2", CLEAN["bass"]])) as server:
        assert compose(server) == 0
    song = read_song(tmp_path)
    assert fault_counts(song) == [999, 0]
    assert calls(server) == {"arranger": 1, "lead": 1, "harmony": 1, "bass": 2, "critic": 1}
    repair = [prompt.fresh for prompt in server.prompts if member(prompt) == "bass"][1]
    assert "bar 2 has 2: a bar of 3/4 holds 3 beats" in repair
    assert BRIEF["description"] in repair


def test_the_critic_settles_a_song_within_the_tolerance(compose, tmp_path):
    with ClaudeServer(band(bass=[UNRESOLVED])) as server:
        compose(server)
    song = read_song(tmp_path)
    assert song.settled.ending == "tolerated"
    assert 0 < fault_counts(song)[0] <= 8


def test_the_critic_cannot_settle_a_song_beyond_it(compose, tmp_path):
    with ClaudeServer(band(harmony=[" | ".join(["C#4/4 C#4/4 C#4/4"] * 8)])) as server:
        compose(server)
    assert read_song(tmp_path).settled.ending == "stopped"


def test_the_limit_is_a_stop_with_the_newest_readable_draft(compose, tmp_path, capsys):
    with ClaudeServer(band(critic=[REFUSAL], lead=[CLEAN["lead"]] * 2 + ["?"])) as server:
        assert compose(server) == 0
    assert fault_counts(read_song(tmp_path)) == [0, 0, 999, 999, 999, 999]
    assert (
        "after 6 rounds, without approval. The song is the draft of round 2"
        in capsys.readouterr().out
    )
    assert sorted(path.stem for path in tmp_path.glob("*.wav")) == ["round-1", "round-2", "song"]


def test_a_model_that_only_chatters_fails_after_six_rounds(compose, tmp_path, capsys):
    with ClaudeServer(always="prose") as server:
        assert compose(server) == 1
        assert compose(server) == 1
    assert "none of the 6 rounds gave a draft that could be read" in capsys.readouterr().err
    assert calls(server) == {"arranger": 2, "lead": 6, "harmony": 6, "bass": 6}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["history.html", "song.jsonl"]
    with ClaudeServer(band()) as server:
        assert compose(server, "--force") == 0


def test_a_wrong_brief_is_mended_and_a_mute_critic_replaced(compose, tmp_path):
    arranger = [BRIEF | {"chords": ["C", "H7"]}, BRIEF]
    with ClaudeServer(band(arranger=arranger, critic=[REFUSAL | {"changes": []}])) as server:
        assert compose(server) == 0
    song = read_song(tmp_path)
    assert "`H7` is not a chord" in server.prompts[1].fresh
    assert (song.briefed.source, song.rounds[0].verdicts["critic"].source) == ("model", "builtin")


def test_a_run_cut_off_at_any_record_repeats_no_call(compose, tmp_path):
    journal = tmp_path / "song.jsonl"
    with ClaudeServer(band(critic=[REFUSAL])) as server:
        compose(server)
        lines, whole = journal.read_text().splitlines(keepends=True), len(server.calls)
        for kept in range(1, len(lines)):
            journal.write_text("".join(lines[:kept]) + lines[kept][:9])
            server.calls.clear()
            assert compose(server) == 0
            paid = sum(len(json.loads(line).get("exchanges", ())) for line in lines[:kept])
            assert len(server.calls) == whole - paid
            assert len(journal.read_text().splitlines()) == len(lines)


@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_a_refused_key_stops_the_run_and_keeps_the_other_parts(compose, tmp_path, capsys, flags):
    with ClaudeServer(band(), script=[None, None, None, "401"]) as server:
        assert compose(server, *flags) == 1
        assert "run the same command to continue" in capsys.readouterr().err
        assert main(["compose", "a polka", "--out", str(tmp_path)]) == 2
        assert main(["compose", "a waltz", "--out", str(tmp_path)]) == 2
        assert compose(server, *flags) == 0
    assert set(calls(server).values()) == {1}


def test_a_late_verdict_on_an_old_round_is_ignored():
    song = Song(GOOD.start)
    for record in (GOOD.briefed, RoundOpened(1), RoundOpened(2), Verdict(1, "critic", True, "")):
        song.take(record)
    assert [past.verdicts for past in song.rounds] == [{}, {}]


@pytest.mark.parametrize("name", ["song.wav", "plan.json"])
def test_a_song_is_replaced_only_by_force(tmp_path, name):
    command = ["compose", "a waltz", "--out", str(tmp_path)]
    for file in (name, "mine.txt"):
        (tmp_path / file).write_text("mine")
    assert main(command) == 2
    assert main(["compose", "in 13/16", "--out", str(tmp_path), "--force"]) == 2
    assert (tmp_path / name).read_text() == "mine"
    assert main([*command, "--force"]) == 0
    assert main(command) == 2
    assert (tmp_path / "mine.txt").read_text() == "mine" != (tmp_path / name).read_text()


def test_a_model_that_never_answers_neither_holds_a_folder_nor_costs_its_song(compose, tmp_path):
    with ClaudeServer(always="401") as server:
        assert compose(server) == 1
        assert main(["compose", "a polka", "--out", str(tmp_path)]) == 0
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        assert compose(server, "--force") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["file", "file/below", "x" * 300])
def test_a_folder_that_cannot_be_made_is_refused_in_one_line(tmp_path, capsys, name):
    (tmp_path / "file").touch()
    assert main(["compose", "a waltz", "--out", str(tmp_path / name)]) == 2
    assert capsys.readouterr().err.endswith("a folder that you can write to\n")


@pytest.mark.parametrize(("words", "is_known"), [("un vals triste", False), ("in G", True)])
def test_the_builtin_band_owns_up_to_unknown_words(tmp_path, capsys, words, is_known):
    assert main(["compose", words, "--out", str(tmp_path)]) == 0
    assert ("knows none of those words" not in capsys.readouterr().out) == is_known
