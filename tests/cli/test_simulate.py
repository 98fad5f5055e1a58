import json
import subprocess

import pytest

from jamtui.music.arc import USUAL_ORDER
from tests.support.processes import run_jamtui

TRACKS = 50


def simulated(path, *arguments, hash_seed="0"):
    done = run_jamtui("simulate", "--record", path, *arguments, env={"PYTHONHASHSEED": hash_seed})
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.needs("ghci")
def test_fifty_tracks_repeat_pass_through_every_phase_and_load_in_real_tidal(tmp_path):
    first, second = (
        simulated(tmp_path / f"{run}.jsonl", "--tracks", TRACKS, "--seed", 7, hash_seed=run)
        for run in "12"
    )
    for journal in (first, second):
        del journal[0]["started"]
    assert first == second

    phases = []
    for record in first:
        if record["type"] == "track":
            phases.append(set())
        elif record["type"] == "phase":
            phases[-1].add(record["phase"])
    assert phases == [set(USUAL_ORDER)] * TRACKS
    assert [record for record in first if record.get("level") == "error"] == []

    moves = [record for record in first if record["type"] == "move"]
    statements = {code for move in moves for code in move["code"].values() if code}
    assert len(statements) > 10 * TRACKS
    assert _accepted_by_tidal(statements) == len(statements)


def _accepted_by_tidal(statements):
    """Each channel forces eight cycles of its pattern, since mini-notation is parsed lazily."""
    force = 'length (show (queryArc (p :: ControlPattern) (Arc 0 8))) `seq` putStrLn "accepted"'
    boot = [":set -XOverloadedStrings", "import Sound.Tidal.Context", f"let force p = {force}"]
    channels = [f"let d{number} = force" for number in range(1, 10)]
    script = "\n".join([*boot, *channels, *statements])
    done = subprocess.run(
        ["ghci", "-v0", "-ignore-dot-ghci"], input=script, capture_output=True, text=True
    )
    assert done.stderr == ""
    return done.stdout.count("accepted")


def test_another_seed_gives_another_set(tmp_path):
    tracks = (simulated(tmp_path / f"{n}.jsonl", "--moves", 4, "--seed", n)[1:] for n in (1, 2))
    assert next(tracks) != next(tracks)


def test_resuming_appends_and_counts_from_this_start(tmp_path):
    path = tmp_path / "set.jsonl"
    first = simulated(path, "--tracks", 1)
    second = simulated(path, "--tracks", 2, "--resume")
    assert second[: len(first)] == first
    bars = [record["bar"] for record in second if record["type"] == "track"]
    assert len(bars) == 3
    assert bars == sorted(bars)


def test_what_the_user_fixed_is_never_changed(tmp_path):
    journal = simulated(
        tmp_path / "set.jsonl", "--tracks", 8, "--bpm", 133, "--style", "Trance/PSY"
    )
    tracks = [record for record in journal if record["type"] == "track"]
    assert {(track["bpm"], track["subgenre"]) for track in tracks} == {(133, "psy")}
    assert not [record for record in journal if record.get("op") == "tempo"]


def test_a_resumed_set_keeps_its_style_and_tempo(tmp_path):
    simulated(tmp_path / "set.jsonl", "--moves", 2, "--style", "lofi", "--bpm", 80)
    journal = simulated(tmp_path / "set.jsonl", "--tracks", 1, "--resume")
    tracks = [(record["style"], record["bpm"]) for record in journal if record["type"] == "track"]
    assert tracks == [("lofi", 80)] * 2
