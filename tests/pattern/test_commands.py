import json
from pathlib import Path

from jamtui.cli.main import main


def test_events_prints_one_object_per_onset(capsys):
    assert main(["events", 'd1 $ s "~ <bd sn> ~ ~" # lpf 800', "--cycles", "2"]) == 0
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {"begin": "1/4", "end": "1/2", "value": {"s": "bd", "cutoff": 800.0}},
        {"begin": "5/4", "end": "3/2", "value": {"s": "sn", "cutoff": 800.0}},
    ]


def test_events_counts_columns_in_what_was_typed(capsys):
    assert main(["events", 'd1 $ s "bd [sn"']) == 1
    assert capsys.readouterr().err == "jamtui: column 12: this [ is never closed; add ]\n"
    assert main(["events", 's "bd"', "--cycles", "0"]) == 2


def test_check_lists_channel_statements(capsys):
    assert main(["check", str(Path(__file__).with_name("set.tidal")), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [s["channel"] for s in report["statements"]] == [
        "d3",
        "d1",
        "d2",
        "d1",
        "d5",
        "d5",
        "wind",
    ]


def test_check_runs_nothing_and_locates_problems(tmp_path, capsys):
    file, trace = tmp_path / "my sét.tidal", tmp_path / "trace"
    file.write_text(f':! touch {trace}\n\nd1 $ s "\x1b[2J"\n\nd2 $ s "a"\n  # n "0 ["\n')
    assert main(["check", str(file)]) == 0
    shown = capsys.readouterr().out
    assert "line 6, column 10: this [ is never closed" in shown
    assert "\x1b" not in shown
    assert not trace.exists()
