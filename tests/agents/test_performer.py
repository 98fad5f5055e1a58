"""The Performer, the Judge and the Narrator on models, through the whole engine."""

import json
import re
import subprocess
import sys
from random import Random

import pytest

from jamtui.agents.review import Draft, Review
from jamtui.agents.wishes import Wishes
from jamtui.engine import commands as c
from jamtui.music.library import load_style
from jamtui.sets import records as r
from jamtui.sets.story import tell
from tests.support.model_servers import ClaudeServer, JevServer, OpenAIServer
from tests.support.musician import TRIM, VARY, Musician, proposal, role_of

QUICK = {"mode": "auto", "bars_per_move": 1}
THREE = [
    proposal("set_pattern", "d2", "notes", "0 ~ 4 ~ 7 ~ 4 ~", "walk the bass"),
    proposal("set_fx", "D8", "ROOM", "0.69", "wash the hats"),
    proposal("set_fx", "beat", "shape", 9, "drive the kick"),
]


def proposing(*proposals):
    return {"hears": "a bare start", "proposals": list(proposals)}


def started(played):
    """With the first card played, and the model's answer on the table."""
    played.accept()
    played.run(1)
    return played


def from_model(played):
    return [card for card in played.cards if card.source == "model"]


def prompts(played, role):
    return [prompt for prompt in played.server.prompts if role_of(prompt) == role]


def log(played):
    return [f"{entry.who} {entry.text}" for record in played.records() if (entry := tell(record))]


def test_the_models_cards_join_at_the_end_and_move_no_other(with_model):
    played = with_model(performer=proposing(*THREE))
    played.accept()
    before = [card.id for card in played.view.cards]
    assert before
    assert "Performer" in played.view.thinking
    played.run(1)
    assert [card.id for card in played.view.cards][: len(before)] == before
    assert [card.verb for card in from_model(played)] == ["new notes", "room 0.69", "shape 0.35"]
    assert sum(card.odds or 0 for card in played.cards) == pytest.approx(1, abs=0.01)
    assert "Validator repaired: shape 9 is out of range, so it became 0.35" in log(played)
    assert "Performer hears: a bare start; offers 3 cards" in log(played)
    assert any(
        re.match(r"Performer asked claude-haiku-5-5 for moves, [\d.]+ s$", x) for x in log(played)
    )
    assert played.view.spent.cost == pytest.approx(sum(e.cost for e in played.records(r.Exchanged)))


def test_proposals_that_are_still_legal_stay_on_offer(with_model):
    other_bass = proposal("set_pattern", "d2", "notes", "0 0 7 0")
    answers = iter([proposing(THREE[0], THREE[1], other_bass)])
    played = started(with_model(performer=lambda _prompt: next(answers, "no more")))
    played.accept(from_model(played)[0])
    assert [card.words for card in from_model(played)] == ["wash the hats"]
    offer = played.records(r.Offered)[-1]
    [exchange] = [e for e in played.records(r.Exchanged) if e.id in offer.exchanges]
    assert (offer.heard, exchange.agent) == ("a bare start", "performer")


def test_refusals_are_journaled_and_duplicates_dropped(with_model):
    wet_bass = proposal("set_fx", "d2", "room", "0.5")
    played = started(with_model(performer=proposing(THREE[0], wet_bass, THREE[0])))
    assert len(from_model(played)) == 1
    [refused] = played.records(r.Rejected)
    assert (refused.by, refused.source, refused.name) == ("validator", "model", "room")
    assert "choose from" in refused.why


def test_a_reply_with_nothing_legal_is_mended_on_one_retry(with_model):
    def performer(prompt):
        mended = "could not be used" in prompt.fresh
        return proposing(THREE[0] if mended else proposal("mute", "d12"))

    played = started(with_model(performer=performer))
    outcomes = [e.outcome for e in played.records(r.Exchanged) if e.agent == "performer"]
    assert (outcomes, len(from_model(played))) == (["invalid", "repaired"], 1)


def test_a_pattern_for_a_line_that_changed_meanwhile_is_dropped(with_model):
    played = with_model(performer=proposing(*THREE[:2]))
    played.accept()
    played.engine.handle(c.Evaluate(1, 'd2 $ note "0 3" # s "bass"'))
    played.run(1)
    assert [card.words for card in from_model(played)] == ["wash the hats"]


def test_claude_gets_one_schema_and_one_prefix_for_each_role(with_model):
    played = with_model(music=QUICK, agents={"judge": "claude"}, setup={"tracks": 2})
    played.run_unattended()
    for role in ("director", "performer", "judge", "narrator"):
        asked = prompts(played, role)
        assert len(asked) > 1
        assert len({(prompt.fixed, json.dumps(prompt.schema)) for prompt in asked}) == 1
    assert len(played.records(r.PromptStored)) == 4
    assert {"model", "builtin"} <= {move.source for move in played.records(r.Moved)}
    assert played.view.spent.tokens_cached > played.view.spent.tokens_in / 2


def test_a_local_model_gets_only_the_moves_that_are_legal_now(with_model):
    played = with_model(OpenAIServer)
    played.accept()
    played.land()
    played.send(c.Toggle("lock", "d1"))
    played.accept(next(card for card in played.cards if card.verb == "let it ride"))
    played.run(2)
    choices = prompts(played, "performer")[-1].schema["properties"]["proposals"]["items"]["anyOf"]
    legal = {tuple(o["properties"][key]["enum"][0] for key in ("op", "channel")) for o in choices}
    assert {("mute", "d2"), ("add", "d3"), ("tempo", "")} <= legal
    assert not legal & {("mute", "d1"), ("add", "d2"), ("unmute", "d2"), ("mute", "d3")}


def test_a_small_context_gets_the_compact_prompts(start_server, rehearse):
    server = start_server(OpenAIServer(Musician(), context=900))
    played = rehearse(settings={"agents": {"model": server.choice}})
    played.engine.agents.models.speed = 0.05
    assert played.cards[0].words == "start Paper Lantern"
    assert from_model(started(played))
    assert any("too long for the model's context" in line for line in log(played))


def test_jev_judges_blind(start_server, with_model):
    jev = start_server(JevServer(lambda _state, option: 50 if "Drive the beat" in option else 1))
    played = started(with_model(performer=proposing(*THREE), agents={"judge": jev.choice}))
    played.run(1)
    [call] = jev.calls
    assert len(call.body["questions"]) == 6
    assert not re.search(
        "model|built|walk the bass|drive the kick", json.dumps(call.body["questions"])
    )
    best = max(played.cards, key=lambda card: card.odds or 0)
    assert (best.words, best.odds > 0.8) == ("drive the kick", True)
    played.accept(best)
    offer = played.records(r.Offered)[-1]
    assert (offer.judge, len(offer.exchanges)) == ("jev", 2)
    assert any(line.endswith("from 3 model + 3 built-in") for line in log(played))


def test_a_chat_judge_sees_the_cards_shuffled_and_auto_plays_its_choice(with_model):
    places = []

    def judge(prompt):
        options = dict(re.findall(r"^([a-z]): (.*)", prompt.fresh, re.M))
        assert VARY not in prompt.fresh
        assert TRIM not in prompt.fresh
        best = [label for label, text in options.items() if "(level" in text] or ["a"]
        places.append(best[0])
        return {"odds": [{"option": best[0].upper(), "percent": 250}]}

    played = with_model(music=QUICK | {"bars_per_move": 2}, agents={"judge": "claude"}, judge=judge)
    played.run(40)
    assert len(set(places)) > 2
    assert any(move.name == "gain" and move.source == "model" for move in played.records(r.Moved))


def test_in_a_blind_test_built_in_cards_arrive_among_the_models(with_model):
    played = with_model(performer=proposing(*THREE))
    played.play_until("groove")
    played.send(c.SetBlind(True))
    played.engine.table.take_off(played.engine.table.pool())
    played.accept(next(card for card in played.cards if card.verb == "let it ride"))
    dealt = len(played.cards)
    played.run(1)
    assert {card.source for card in played.cards[dealt:]} == {"model", "builtin"}


def test_random_rivals_are_legal_and_by_chance(with_model):
    played = started(with_model(agents={"rivals": "random"}))
    rivals = [card for card in played.cards if card.odds is not None and card.source == "builtin"]
    assert {card.words for card in rivals} == {"chosen by chance"}


@pytest.mark.parametrize("model", [True, False])
def test_the_narrator_says_one_line_at_each_turn(with_model, rehearse, model):
    played = with_model(music=QUICK) if model else rehearse(settings={"music": QUICK})
    played.play_until("outro")
    played.run(1)
    lines = [note for note in played.records(r.Noted) if note.who == "Narrator"]
    assert [int(n.at) for n in lines] == [turn.bar for turn in played.records(r.PhaseStarted)]
    assert all(
        (n.text == "The model narrates.") == (n.exchange is not None) == model for n in lines
    )


def test_the_spending_limit_hands_over_and_says_so_once(with_model):
    played = with_model(music=QUICK, agents={"spend_limit": 0.002}, setup={"tracks": 1})
    played.run_unattended()
    assert 0 < played.view.spent.cost <= 0.002
    said = [line for line in log(played) if line.startswith("Performer the built-in performer")]
    assert len(said) == 1
    assert "spending limit of $0.002 is reached" in said[0]
    assert played.records(r.PhaseStarted)[-1].phase == "outro"


def test_the_model_can_be_changed_from_the_palette(start_server, groove, monkeypatch):
    server = start_server(ClaudeServer(Musician()))
    groove.engine.agents.models.speed = 0.01
    groove.send(c.SetModel("gpt"))
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    groove.send(c.SetModel("claude"))
    wrong, keyless = groove.notes("warning")
    assert ("a model is none, claude" in wrong, "ANTHROPIC_API_KEY" in keyless) == (True, True)
    assert groove.view.model == "none"
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key")
    groove.send(c.SetModel("claude"))
    groove.run(2)
    assert groove.view.model == "claude"
    assert from_model(groove)
    groove.send(c.SetModel("none"))
    calls = len(server.calls)
    groove.play_until("breakdown")
    assert (len(server.calls), groove.view.thinking) == (calls, ())


def test_choosing_none_stops_the_judge_too_until_a_model_is_chosen(start_server, with_model):
    jev = start_server(JevServer())
    played = started(with_model(agents={"judge": jev.choice}))
    played.run(1)
    played.send(c.SetModel("none"))
    spent = played.view.spent
    played.accept()
    played.run(2)
    assert (len(jev.calls), played.view.spent) == (1, spent)
    played.send(c.SetModel("claude"))
    played.run(2)
    assert len(jev.calls) == 2


def test_exchanges_keep_their_own_ids_after_a_resume(with_model):
    first = started(with_model())
    first.close()
    second = with_model(setup={"journal": first.path, "resume": True})
    second.run(2)
    ids = [exchange.id for exchange in second.records(r.Exchanged)]
    assert ids == list(range(1, len(ids) + 1))
    assert any(isinstance(event, r.Exchanged) for event in second.events)


def test_a_broken_prompt_file_is_named_once(with_model, own_folders):
    (folder := own_folders / "config" / "jamtui" / "prompts").mkdir(parents=True)
    (folder / "performer.md").write_text("Play $something")
    played = with_model(music=QUICK)
    played.run(8)
    assert sum("unknown field $something" in note for note in played.notes()) == 1


@pytest.mark.parametrize(
    ("flags", "code", "told"),
    [
        (["--model", "gpt"], 2, "a model is none, claude"),
        (["--judge", "jeff"], 2, "`jeff` is no judge"),
        (["--model", "claude"], 1, "set ANTHROPIC_API_KEY"),
    ],
)
def test_a_wrong_choice_is_one_line_at_the_start(tmp_path, monkeypatch, flags, code, told):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    command = ["play", "--headless", "--tidal", "builtin", "--dirt", "none", *flags]
    done = subprocess.run(
        [sys.executable, "-m", "jamtui", *command, "--record", tmp_path / "set.jsonl"],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (code, 1)
    assert told in done.stderr
    assert not (tmp_path / "set.jsonl").exists()


def test_with_no_model_nothing_heavy_is_imported(tmp_path):
    script = (
        "import sys; from tests.support.virtual import Rehearsal\n"
        "Rehearsal(sys.argv[1]).play_until('groove')\n"
        "print({'asyncio', 'anthropic', 'httpx', 'jamtui.agents.providers'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "set.jsonl"])
    assert output.strip() == b"set()"


@pytest.mark.parametrize(
    ("surprise", "phase", "move", "why"),
    [
        ("solo_breakdown", "breakdown", proposal("unmute", "d2"), "plays this breakdown alone"),
        ("solo_breakdown", "breakdown", proposal("mute", "d5"), "it would leave silence"),
        (
            "three_note_hook",
            "groove",
            proposal("set_pattern", "d5", "", "0 2 4 7"),
            "three pitches",
        ),
    ],
)
def test_a_model_cannot_spoil_a_surprise(with_model, surprise, phase, move, why):
    style = load_style("trance")
    earlier = Review(Draft(progression=(3, 4)), style, [], Wishes(), Random(0)).plan()
    draft = Draft(surprise=surprise, progression=(0, 0))
    plan = Review(draft, style, [earlier], Wishes(), Random(0)).plan()
    played = with_model(setup={"plan": plan}, performer=proposing(move))
    played.play_until(phase)
    assert why in played.records(r.Rejected)[-1].why
    assert not from_model(played)
