"""Requests in words."""

import pytest

from jamtui.agents.steering import rules
from jamtui.engine import commands as c
from jamtui.music.hearing import hear_whole, period_of
from jamtui.music.knobs import knob_setting
from jamtui.sets import records as r
from tests.support.musician import proposal


def ask(played, text):
    """The first answer, which must be the first card."""
    played.send(c.Steer(text))
    first = played.engine.table.offers[0]
    assert first.idea.asked_for, played.notes()[-1]
    return first


def moves(offer):
    return [(move.op, move.channel) for move in offer.idea.moves]


def change(offer, measure):
    channel = offer.idea.channels[0]
    before, after = (s.lines[channel].code for s in (offer.preview.before, offer.preview.after))
    return measure(after) - measure(before)


def density(code):
    return len(hear_whole(code)) / period_of(code)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("drop the kick", [("mute", "d1")]),
        ("  DROP\tthe Kick!\r\n", [("mute", "d1")]),
        ("drop the kick and the bass", [("mute", "d1"), ("mute", "d2")]),
        ("kick and bass out", [("mute", "d1"), ("mute", "d2")]),
        ("no drums", [("mute", "d1"), ("mute", "d8")]),
        ("mute d8, faster", [("mute", "d8"), ("tempo", "")]),
        ("more bass", [("set_fx", "d2")]),
        ("get rid of the hats", [("mute", "d8")]),
        ("just drop the kick", [("mute", "d1")]),
        ("everything but the kick", [("mute", "d1")]),
        ("keep the kick, drop the bass", [("mute", "d2")]),
        ("mute the drums but not the kick", [("mute", "d8")]),
        ("drop the kick and hats, except d1", [("mute", "d8")]),
        ("darker, but only the pads", [("set_fx", "d3")]),
        ("faster hats", [("set_pattern", "d8")]),
        ("slow the arp", [("set_pattern", "d9")]),
        ("reverse the arp", [("wrap", "d9")]),
    ],
)
def test_a_request_names_its_lines(groove, text, wanted):
    assert moves(ask(groove, text)) == wanted


@pytest.mark.parametrize(
    ("text", "knob", "sign"),
    [
        ("darker", "lpf", -1),
        ("the lead is too bright", "lpf", -1),
        ("more space", "room", 1),
        ("less reverb on the lead", "room", -1),
        ("more bass", "gain", 1),
        ("less bass", "gain", -1),
        ("not enough bass", "gain", 1),
        ("not so loud on the bass", "gain", -1),
        ("filter the pads", "lpf", -1),
        ("bring the bass down", "gain", -1),
        ("turn off the reverb", "room", -1),
    ],
)
def test_a_knob_turns_the_way_that_was_asked(groove, text, knob, sign):
    assert sign * change(ask(groove, text), lambda code: knob_setting(code, knob)) > 0


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("solo the bass", {"d2"}),
        ("only kick and bass", {"d1", "d2"}),
        ("drop everything but the kick and the bass", {"d1", "d2"}),
    ],
)
@pytest.mark.parametrize("back", ["bring it back", "bring everything back"])
def test_the_other_lines_rest_and_come_back(groove, text, left, back):
    for words, heard in ((text, left), (back, set(groove.fold.now.heard()))):
        groove.send(c.Accept(ask(groove, words).id))
        groove.land()
        assert set(groove.fold.now.heard()) == heard


def test_busier_and_sparser(groove):
    assert change(ask(groove, "busier"), density) > 0
    assert change(ask(groove, "too busy"), density) < 0
    assert change(ask(groove, "fewer notes in the bass"), density) < 0


def test_slower_and_faster(groove):
    groove.send(c.SetTrack("tempo", "136"))
    assert [ask(groove, text).idea.moves[0].value for text in ("faster", "slow down")] == [138, 134]


def test_the_hook_comes_back_from_a_rest_and_from_a_variation(groove):
    hook = groove.fold.now.plan.hook
    for text in ("cut the melody", "bring back the hook", "busier lead", "bring back the hook"):
        groove.send(c.Accept(ask(groove, text).id))
        groove.land()
        assert (groove.fold.now.is_heard("d5") and hook in groove.fold.now.lines["d5"].code) == (
            "hook" in text
        )


def test_a_channels_name_gives_cards_for_that_channel(groove):
    for channel in ("d2", "d3", "d4"):
        assert ask(groove, channel).idea.channels == (channel,)


def test_drop_alone_moves_the_arc_on(groove):
    assert ask(groove, "drop it").idea.section == 2


def test_the_performers_own_kick_is_found_and_its_card_asks(rehearse):
    played = rehearse(own_material=True)
    played.evaluate('d1 $ s "arpy*2"\n\nd3 $ s "bd*4"')
    played.land()
    offer = ask(played, "drop the kick")
    assert (moves(offer), offer.asks) == ([("mute", "d3")], True)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[b]like a walrus", "no rule knows those words; try darker"),
        ("", "ask for something such as"),
        ("la " * 500, "at most 400 characters"),
        ("bring in the bass", "the bass is playing already"),
        ("darker d1", "d1 is locked"),
        ("don't drop the bass", "lock it"),
        ("new key", "choose Key"),
        ("140 bpm", "choose Tempo"),
        ("lower the lead an octave", "edit its notes"),
        ("louder", "name a part"),
    ],
)
def test_a_request_with_no_answer_gets_a_helpful_line(groove, text, told):
    groove.send(c.Toggle("lock", "d1"))
    cards = groove.cards
    groove.send(c.Steer(text))
    assert told in groove.notes()[-1]
    assert groove.cards == cards


def test_every_word_of_every_rule_is_answered_or_explained(groove):
    for rule in rules().rules.values():
        assert {rule.opposite, rule.on_a_part} <= {"", *rules().rules}
        for words in rule.says[:2]:
            groove.send(c.Steer(words if rule.parts or rule.moves_on else f"{words} d8"))
            assert "no rule knows" not in groove.notes()[-1], words


def test_auto_plays_the_answer_without_waiting_for_its_pace(groove):
    groove.send(c.SetMode("auto"))
    ask(groove, "darker")
    groove.run(5)
    assert groove.records(r.Moved)[-1].reason.startswith("darken")


def test_the_models_answers_follow_the_rules(with_model):
    def performer(prompt):
        wanted = 'asks for "darker, like a cave"' in prompt.fresh
        return {"proposals": [proposal("set_fx", "d2", "lpf", "333" if wanted else "5000", "cave")]}

    played = with_model(performer=performer)
    played.accept()
    played.run(1)
    first = ask(played, "darker, like a cave")
    played.run(1)
    offers = played.engine.table.offers
    assert offers[0] is first
    assert (offers[-1].idea.asked_for, offers[-1].idea.moves[0].value) == (True, 333)


def test_answers_that_only_the_model_has_arrive_in_sight(with_model):
    played = with_model()
    played.accept()
    played.run(1)
    for text in ("like a walrus", "like a cave"):
        played.send(c.Steer(text))
        played.run(1)
        answers = [offer.idea.asked_for for offer in played.engine.table.offers]
        assert answers.index(True) <= 2
        assert sum(answers) <= 3


def test_the_helpful_line_follows_if_the_model_cannot_answer_either(with_model):
    played = with_model(performer="Sorry?")
    played.accept()
    played.run(1)
    played.send(c.Steer("like a walrus"))
    assert played.notes()[-1] == "asking the model"
    played.run(1)
    assert played.notes()[-1].startswith("no rule knows those words")
    assert played.small_card()
