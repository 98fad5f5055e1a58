"""A phase's cues come first, one for each move."""

import msgspec
import pytest

from jamtui.agents.plan_file import read_plan
from jamtui.engine import commands as c
from jamtui.music.moves import Ramp
from jamtui.sets import records as r
from tests.support.musician import PHASES, Musician, cue, plan, proposal


@pytest.fixture
def with_cues(rehearse, tmp_path):
    """A set at the start of its groove, from a plan.json with these cues there."""

    def start(*cues):
        arc = [{"phase": phase, "bars": 64, "moves": 3} for phase in PHASES]
        arc[1]["cues"] = cues
        fields = plan(
            style="trance",
            arc=arc,
            parts={},
            blocks={"lead": "anthem"},
            surprise=None,
            sounds={"lead": "jam_supersaw"},
        )
        (path := tmp_path / "plan.json").write_bytes(msgspec.json.encode(fields))
        played = rehearse(plan=read_plan(path))
        played.play_until("groove")
        return played

    return start


def cued(played):
    return [move for move in played.records(r.Moved) if move.source == "cue"]


def test_complete_cues_are_played_as_written_and_in_order(with_cues):
    played = with_cues(
        cue("pattern", "bass", "walk", "notes", "0 ~ 4 ~ 7 ~ 4 ~"),
        {"do": "knob", "part": "lead", "say": "rise", "name": "lpf", "value": "ramp 500 9000 8"},
        {"do": "knob", "part": "lead", "say": "wash", "name": "room", "value": 5},
        cue("stop", "perc", "breathe"),
        cue("bring_back", "perc", "again"),
        cue("sound", "lead", "softer", value="jam_pluck"),
        cue("tempo", "", "push", value="140"),
    )
    assert (played.cards[0].source, played.cards[0].words) == ("cue", "walk")
    start = len(played.records(r.CardPlayed))
    played.play_until("breakdown")
    assert [card.cue for card in played.records(r.CardPlayed)[start:][:7]] == list(range(7))
    assert [(move.op, move.value) for move in cued(played)] == [
        ("set_pattern", "0 ~ 4 ~ 7 ~ 4 ~"),
        ("set_fx", Ramp(500, 9000, 8)),
        ("set_fx", 0.7),
        ("mute", None),
        ("unmute", None),
        ("sound", "jam_pluck"),
        ("tempo", 140),
    ]
    assert any("room 5 is out of range" in note for note in played.notes())


def test_an_open_cue_is_filled_from_its_words(with_cues):
    played = with_cues({"do": "knob", "part": "lead", "say": "much darker now"})
    played.accept()
    [move] = cued(played)
    assert (move.channel, move.name, move.reason) == ("d5", "lpf", "much darker now")
    assert move.value < 5000


def test_an_open_tempo_cue_is_about_the_track(with_cues):
    played = with_cues({"do": "tempo", "part": "beat", "say": "a little slower"})
    played.accept()
    assert [(move.op, move.value) for move in cued(played)] == [("tempo", 136)]


def test_a_cue_that_is_illegal_or_rejected_is_passed_over_with_the_reason(with_cues):
    played = with_cues(
        cue("wrap", "bass", "widen the bass", "jux rev"),
        cue("stop", "tuba", "hush the tuba"),
        cue("stop", "perc", "breathe"),
        cue("knob", "lead", "wash", "room", "0.61"),
    )
    played.send(c.Reject(played.cards[0].id))
    assert [card.words for card in played.cards if card.source == "cue"] == ["wash"]
    passed = [note for note in played.notes() if note.startswith("passed over")]
    assert len(passed) == 3
    for note, why in zip(passed, ("no wrapper", "not playing", "you rejected"), strict=True):
        assert why in note


def test_a_cue_leaves_the_performers_own_line_alone(with_cues):
    played = with_cues(cue("knob", "lead", "wash", "room", "0.61"))
    played.evaluate('d5 $ s "arpy*4"')
    assert not [card for card in played.cards if card.source == "cue"]
    assert any("d5 is your own line" in note for note in played.notes())


def test_an_open_cue_goes_to_the_model_with_a_built_in_card_standing_by(with_model):
    def performer(prompt):
        if '"busier, climbing"' not in prompt.fresh:
            return Musician().performer(prompt)
        return {
            "hears": "",
            "proposals": [proposal("set_pattern", "d2", "notes", "0 0 2 2 4 4 7 7")],
        }

    cues = {"groove": [cue("pattern", "bass", "busier, climbing")]}
    played = with_model(director=plan(cues), performer=performer)
    played.play_until("groove")
    assert [card.source for card in played.cards].count("cue") == 2
    played.play_until("breakdown")
    assert [move.value for move in cued(played)] == ["0 0 2 2 4 4 7 7"]


def test_the_built_in_director_writes_cues_that_get_played(rehearse):
    played = rehearse(settings={"music": {"mode": "auto"}}, tracks=2)
    played.run_unattended()
    assert len(cued(played)) >= 2
