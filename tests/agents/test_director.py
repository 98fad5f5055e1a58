"""Plans: novelty, the brief, the surprises, and the Director on a model."""

import json
from random import Random

import pytest

from jamtui.agents.models.director import read_reply
from jamtui.agents.review import Draft, Review
from jamtui.agents.shaping import with_surprise
from jamtui.agents.sparks import sparks
from jamtui.agents.wishes import Wishes
from jamtui.engine import commands as c
from jamtui.music.library import load_style
from jamtui.music.plan import SURPRISES
from tests.support.model_servers import ClaudeServer
from tests.support.musician import Musician, cue, plan, role_of
from tests.support.plans import plans_in, repeats

QUICK = {"mode": "auto", "bars_per_move": 1}
SAME_PLAN = read_reply(json.dumps(plan()), "")


def planned(count, draft=None, **wishes):
    plans, rng, style = [], Random(1), load_style("trance")
    for _ in range(count):
        plans.append(Review(draft or Draft(), style, plans[-32:], Wishes(**wishes), rng).plan())
    return plans


def asked(rehearsal, role):
    return [prompt for prompt in rehearsal.server.prompts if role_of(prompt) == role]


@pytest.mark.parametrize("draft", [None, SAME_PLAN], ids=["built-in", "always the same plan"])
def test_sixty_plans_keep_every_rule_of_novelty(draft):
    plans, style = planned(60, draft), load_style("trance")
    tempos, (slowest, fastest) = [p.bpm for p in plans], style.tempo_range
    assert repeats(plans) == []
    assert {p.subgenre for p in plans} == set(style.subgenres)
    assert max(tempos) - min(tempos) >= 0.7 * (fastest - slowest)
    assert sum(p.progression[0] != 0 for p in plans) >= 15
    assert {p.surprise for p in plans} == {None, *SURPRISES}
    assert {p.spark for p in plans} == set(sparks())
    assert len(sparks()) == 12


def test_the_cues_of_a_peak_wait_through_a_fake_drop():
    reviewed = planned(1, read_reply(json.dumps(plan({"groove2": [cue("stop", "arp", "x")]})), ""))
    arc = with_surprise(reviewed[0].arc, "fake_drop", load_style("trance"))
    assert [(s.detour, len(s.cues)) for s in arc if s.phase == "groove2"] == [(True, 0), (False, 1)]


def test_the_brief_is_honoured_without_a_model():
    assert all(p.bpm >= 138 for p in planned(6, brief="FAST, and hard"))
    assert all(p.bpm <= 137 for p in planned(6, brief="slow"))
    assert all(p.bpm <= 137 for p in planned(6, brief="not too fast"))
    assert {p.key.split()[1] for p in planned(6, brief="dark")} <= {"minor", "phrygian"}
    assert {p.key.split()[1] for p in planned(6, brief="bright")} <= {"major", "dorian"}
    assert {p.subgenre for p in planned(3, brief="an hour of acid")} == {"acid"}
    assert repeats(planned(12, brief="dark and slow")) == []


def test_what_the_user_fixed_outranks_the_model_and_the_brief():
    plans = planned(5, SAME_PLAN, bpm=128, subgenre="psy", brief="fast acid")
    assert {(p.bpm, p.subgenre) for p in plans} == {(128, "psy")}


def test_a_model_plans_a_track_ahead_and_each_repair_is_logged(with_model):
    played = with_model(music=QUICK | {"brief": "for a rooftop"}, setup={"tracks": 2})
    played.run(4)
    first, second = asked(played, "director")
    assert "for a rooftop" in first.fixed == second.fixed
    assert "Paper Lantern" in second.fresh
    assert "Spark: " in first.fresh
    assert "Suggested key: " in first.fresh
    assert first.model == "claude-sonnet-5-6"
    played.run_unattended()
    one, two = plans_in(played.records())
    assert (one.title, one.key, one.bpm, one.hook) == (
        "Paper Lantern",
        "A minor",
        138,
        plan()["hook"],
    )
    assert (two.source, two.key.split()[1], two.surprise) == ("model", "minor", "silent_bar")
    assert repeats([one, two]) == []
    repairs = "\n".join(note for note in played.notes() if note.startswith("repaired the plan"))
    for what in ("subgenre", "key", "tempo", "title", "progression", "hook", "surprise"):
        assert f"the {what} " in repairs
    assert len(asked(played, "director")) == 2, "no plan is bought for a track that will not play"


def test_a_late_first_plan_joins_the_card_that_is_being_read(start_server, rehearse):
    server, played = start_server(ClaudeServer(Musician())), rehearse()
    [opening] = played.cards
    played.engine.agents.models.speed = 0.01
    played.send(c.SetModel(server.choice))
    played.run(2)
    assert played.cards[0] == opening
    assert played.cards[1].words == "start Paper Lantern"
    played.accept(opening)
    played.land()
    played.send(c.SetTrack("tempo", "130"))
    played.send(c.Toggle("lock", "d1"))
    played.land()
    key = played.fold.now.track.key
    while len(plans_in(played.records())) < 2:
        played.send(c.NextPhase())
        played.land()
    second = plans_in(played.records())[1]
    # It is reviewed against the wishes of the moment: a locked line holds the key and the tempo.
    assert (second.source, second.key, second.bpm) == ("model", key, 130)


def test_a_rejected_plan_is_not_offered_again(with_model):
    titles = iter(["First Try", "Second Try"])
    played = with_model(director=lambda _prompt: plan(title=next(titles)))
    played.send(c.Reject(played.cards[0].id))
    assert "Try" not in played.cards[0].words
    played.run(1)
    assert played.cards[-1].words == "start Second Try"
    assert "rejected: a track in uplifting" in asked(played, "director")[1].fresh
