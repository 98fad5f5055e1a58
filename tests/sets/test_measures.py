"""Each measure, on a set small enough to work out by hand."""

import json

import pytest

from jamtui.music.library import load_style
from jamtui.music.moves import Ramp
from jamtui.sets import records as r
from jamtui.sets.measures.figures import edit_distance, rate
from jamtui.sets.measures.summary import summarise
from jamtui.sets.practice import answer, blind_report, drill_report
from tests.support.recorded import Scribe, jamtui

MODEL, BUILTIN = "model", "builtin"


def lead(degrees, more=""):
    return f'note (scale "minor" "{degrees}") # s "jam_lead"{more}'


@pytest.fixture
def scribe(tmp_path):
    return Scribe(tmp_path / "set.jsonl").track().move("add", "d5", lead("0 2 4"), "x")


def measured(scribe):
    return summarise(scribe.read()).set


def counts(figure):
    return figure.count, figure.of


def test_wilson_interval():
    # z = 1.96: (8 + 1.92) / 13.84 = 0.7167, and 1.96 * sqrt(1.6 + 0.96) / 13.84 = 0.2266.
    figure = rate([True] * 8 + [False] * 2 + [None])
    assert (figure.share, figure.low, figure.high) == (0.8, 0.4902, 0.9433)
    assert (str(figure), figure.interval) == ("80% (8/10)", "49–94%")
    assert rate([]).share is None


def test_operation_entropy_and_breadth(scribe):
    scribe.card().move("add", "d1", 's "bd"')
    scribe.card().move("wrap", "d1", 'rev $ s "bd"', "rev")
    scribe.card().move("remove", "d1", None)
    scribe.card(source="human").move("write", "d11", 's "cp"', value='s "cp"')
    # Of the eleven: a half, a quarter and a quarter, so 0.5 * 1 + 2 * 0.25 * 2 bits.
    measures = measured(scribe)
    assert measures.all.operation_entropy == 1.5
    assert measures.by_source["human"].operation_entropy is None
    used = {role: count for role, count in measures.all.breadth.items() if count}
    assert used == {"beat": 3, "lead": 1, "no role": 1}


def test_novel_material(tmp_path):
    variant = next(v for block in load_style("trance").blocks for v in block.variants)
    scribe = Scribe(tmp_path / "set.jsonl").track(style="trance").move("add", "d5", lead("1 1 6"))
    # New; in a block; new; the first again, spelt otherwise; what the line entered with.
    for pattern in ("6 6 1", variant, "6 1 6", "[6  6 1]", "1 1 6"):
        scribe.card(source=MODEL).move("set_pattern", "d5", lead(pattern), "notes", pattern)
    assert counts(measured(scribe).by_source[MODEL].novel_material) == (2, 5)


def test_self_repetition(scribe):
    for cutoff in (800, 900, 800):
        scribe.card().move("set_fx", "d5", lead("0 2 4", f" # lpf {cutoff}"), "lpf", cutoff)
    scribe.card().move("remove_fx", "d5", lead("0 2 4"), "lpf")
    scribe.card().move("mute", "d5", lead("0 2 4"), muted=True)
    scribe.card().move("unmute", "d5", lead("0 2 4"))
    # The second 800 repeats, and taking it off undoes the first. The arc's two are left out.
    assert counts(measured(scribe).all.self_repetition) == (2, 5)


@pytest.mark.parametrize(("between", "repeats"), [(23, 1), (24, 0)])
def test_self_repetition_looks_back_24_moves(scribe, between, repeats):
    for step, cutoff in enumerate((1, *range(2, between + 2), 1)):
        code = lead("0", f" # lpf {cutoff} # room {step}")
        scribe.card().move("set_fx", "d5", code, "lpf", cutoff)
    assert measured(scribe).all.self_repetition.count == repeats


def test_phase_fit(scribe):
    scribe.card().move("remove", "d5", None)
    scribe.card().phase("breakdown").move("add", "d1", 's "bd"').move("add", "d3", 's "pad"')
    scribe.card().move("mute", "d1", 's "bd"', muted=True)
    # A build adds and does not remove; a breakdown may add a pad or mute, but not add a kick.
    assert counts(measured(scribe).all.phase_fit) == (3, 5)


def test_motivic_development(scribe):
    assert edit_distance("kitten", "sitting") == 3
    # One note changed; then two brackets and a note put in. Drums are no motif.
    for pattern in ("0 2 7", "0 [2 4] 7"):
        scribe.card().move("set_pattern", "d5", lead(pattern), "notes", pattern)
    scribe.card().move("add", "d1", 's "bd"').move(
        "set_pattern", "d1", 's "sn sn"', "sound", "sn sn"
    )
    development = measured(scribe).all.motivic_development
    assert (development.mean, development.of) == (2.0, 2)


def test_reason_consistency(scribe):
    def knob(value, written, reason):
        scribe.card().move("set_fx", "d5", lead("0 2 4", f" # lpf {written}"), "lpf", value, reason)

    knob(800, 800, "Darken the lead")
    knob(3000, 3000, "darken it more")
    knob(Ramp(500, 2000, 8), "(range 500 2000 $ slow 8 envL)", "opening the filter")
    knob(900, 900, "because I feel like it")
    scribe.card().move("set_pattern", "d5", lead("0 ~ 4"), "notes", "0 ~ 4", "thin the lead")
    scribe.card().move("set_pattern", "d5", lead("0 ~ 2"), "notes", "0 ~ 2", "lift the last note")
    scribe.card().move("add", "d1", 's "bd"', reason="open with the beat")
    # Right, wrong, right, unrated, right, wrong, right.
    assert counts(measured(scribe).all.reason_consistency) == (4, 6)


def test_judge_preference(scribe):
    scribe.offer((MODEL, 0.7), (BUILTIN, 0.3)).card()
    scribe.offer((MODEL, 0.4), (BUILTIN, 0.2), (BUILTIN, 0.2), (BUILTIN, 0.2)).card()
    scribe.offer((MODEL, 0.1), (MODEL, 0.2), (MODEL, 0.1), (BUILTIN, 0.6)).card()
    scribe.offer((BUILTIN, 0.9), (BUILTIN, 0.1)).card()
    scribe.offer((MODEL, 0.5), (BUILTIN, 0.5)).card()
    # It won 2 of 3 contests, with (1/2 + 1/4 + 3/4) / 3 of the pool, and 1.5 / 5 as mean odds.
    judged = measured(scribe).judge_preference
    assert counts(judged.won) == (2, 3)
    assert (judged.pool_share, judged.preference, judged.probability.mean) == (0.5, 0.1667, 0.3)


def test_human_preference_counts_only_blind_choices(scribe):
    pool = (MODEL, 0.6), (BUILTIN, 0.2), (BUILTIN, 0.1), (BUILTIN, 0.1)
    for chosen in (0, 0, 0, 1):
        scribe.offer(*pool, chosen=chosen, blind=True).card()
    scribe.offer((BUILTIN, 0.9), (BUILTIN, 0.1), chosen=1, blind=True).card()
    scribe.offer(*pool, chosen=1).card()
    scribe.offer(*pool, blind=True, decision="auto").card()
    measures = measured(scribe)
    assert counts(measures.human_preference.won) == (3, 4)
    assert measures.human_preference.preference == 0.75 - 0.25
    assert counts(measures.agreement_with_judge) == (3, 5)
    report = dict(blind_report(scribe.path))
    assert report["Blind choices"] == "5"
    assert report["With the judge"].startswith("3 of 5, 60%")
    assert report["The model's ideas"].endswith("chance gives 25%")
    assert report["You reach for"] == "turning knobs, 5 times"


def test_a_set_with_no_blind_choice_has_no_report(scribe):
    assert blind_report(scribe.offer((MODEL, 0.6), (BUILTIN, 0.4)).card().save()) == []


def test_the_drill_s_report(scribe):
    for _ in range(3):
        scribe.offer((MODEL, 0.3), (BUILTIN, 0.7)).card()
    steps = scribe.read().steps[1:]
    picks = [
        step.offer.candidates[place].card for step, place in zip(steps, (0, 1, 1), strict=True)
    ]
    report = dict(drill_report(list(map(answer, steps, picks))))
    assert report["As the set went"].startswith("1 of 3, 33%")
    assert report["With the judge"].startswith("2 of 3, 67%")
    assert report["Suited the phase"].startswith("3 of 3")


def test_share_of_decisions_and_usage_by_track(scribe):
    scribe.card(source=MODEL).move("add", "d1", 's "bd"').move("add", "d2", 's "bass"')
    scribe.exchange(1, tokens_in=1000, tokens_cached=600, tokens_out=50, cost=0.25)
    scribe.exchange(2, outcome="late", tokens_in=10).exchange(3, outcome="repaired", cost=0.5)
    scribe.card(source="cue").card(source="human").track("Second").exchange(4, outcome="invalid")
    summary = summarise(scribe.read())
    shares = {source: counts(share) for source, share in summary.set.decisions.items()}
    assert shares == {MODEL: (1, 5), BUILTIN: (2, 5), "cue": (1, 5), "human": (1, 5)}
    used = summary.set.usage
    assert (used.tokens_in, used.tokens_cached, used.tokens_out, used.cost) == (1010, 600, 50, 0.75)
    assert [used.replies[how].share for how in ("late", "invalid", "repaired")] == [0.25] * 3
    assert [(t.title, t.bars, t.seconds, t.usage.calls) for t in summary.tracks] == [
        ("First", 16, 32, 3),
        ("Second", 4, 8, 1),
    ]


def test_only_moves_that_landed_count(scribe):
    scribe.card().move("add", "d1", 's "bd"')
    scribe.records.append(r.Cancelled(at=scribe.bar - 1, card=scribe.number, why="cancelled"))
    scribe.card().move("add", "d2", 's "bass"').move("add", "d3", 's "pad"')
    scribe.records.append(
        r.Cancelled(at=scribe.bar - 1, card=scribe.number, why="overwritten", channel="d2")
    )
    assert measured(scribe).all.moves == 2


def test_stats_prints_sets_side_by_side_and_as_json(scribe, tmp_path, capsys):
    other = Scribe(tmp_path / "[red]b.jsonl").track("\x1b[2J[bold]Odd").move("remove", "d1", None)
    assert jamtui("stats", scribe.save(), other.save()) == 0
    out = capsys.readouterr().out
    [fit] = [line.split() for line in out.splitlines() if "Phase fit" in line]
    assert fit[2:] == ["100%", "(1/1)", "21–100%", "0%", "(0/1)", "0–79%"]
    assert "[red]b" in out
    assert "[bold]Odd" in out
    assert "\x1b" not in out
    assert jamtui("stats", scribe.path, "--json") == 0
    [summary] = json.loads(capsys.readouterr().out)["sets"]
    fit = {"count": 1, "of": 1, "share": 1, "low": 0.2065, "high": 1}
    assert summary["tracks"][0]["by_source"][BUILTIN]["phase_fit"] == fit


def test_stats_on_an_empty_set_a_missing_one_and_a_missing_track(tmp_path, capsys):
    empty = Scribe(tmp_path / "empty.jsonl").save()
    assert jamtui("stats", empty) == 0
    assert jamtui("stats", "nothing") == 1
    assert jamtui("stats", "demo", "--track", 9) == 2
    missing, track = capsys.readouterr().err.splitlines()
    assert "there is no set" in missing
    assert "there is no track 9" in track
