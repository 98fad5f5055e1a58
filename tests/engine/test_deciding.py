from jamtui.engine import commands as c
from jamtui.sets import records as r


def test_in_ask_nothing_plays_until_the_first_card_is_accepted(rehearse):
    live = rehearse()
    live.run(16)
    assert live.player.playing == {}
    live.accept()
    live.run(1)
    assert live.bar == 1
    assert live.sounding("d1", 1)


def test_a_move_is_sent_early_and_switches_on_its_bar(groove):
    card = groove.small_card()
    channel = card.changes[0].channel
    before = [groove.sounding(channel, bar) for bar in range(groove.bar, card.bar + 32)]
    groove.accept(card)
    after = [groove.sounding(channel, bar) for bar in range(groove.bar, card.bar + 32)]
    waiting = card.bar - groove.bar
    assert card.bar == groove.bar + 1
    assert before[:waiting] == after[:waiting]
    assert before[waiting:] != after[waiting:]
    assert groove.fold.now.lines[channel].code == card.changes[0].before
    groove.land()
    assert groove.fold.now.lines[channel].code == card.changes[0].after


def test_entries_wait_for_the_phrase_and_may_share_it(rehearse):
    live = rehearse()
    live.accept()
    live.run(2)
    first, second = live.accept(), live.accept()
    assert first.bar == second.bar == 1 + live.fold.now.track.phrase
    assert first.changes[0].channel != second.changes[0].channel


def test_in_ask_the_cards_keep_their_places_as_time_passes(groove):
    cards = [card.id for card in groove.view.cards]
    groove.run(100)
    later = groove.view.cards
    assert [card.id for card in later[: len(cards)]] == cards
    assert later[-1].verb == "breakdown"


def test_a_rejected_move_is_journaled_and_not_offered_again(groove):
    card = groove.small_card()
    groove.send(c.Reject(card.id))
    (rejected,) = groove.records(r.Rejected)
    assert (rejected.by, rejected.channel) == ("human", card.changes[0].channel)
    for _ in range(8):
        assert card.changes not in [other.changes for other in groove.cards]
        groove.send(c.Reject(next(other.id for other in groove.cards if other.odds is not None)))


def test_rejecting_the_opening_offers_another_track(rehearse):
    live = rehearse()
    (first,) = live.cards
    live.send(c.Reject(first.id))
    (second,) = live.cards
    assert (second.verb, second.words) != (first.verb, first.words)


def test_a_rejected_change_of_phase_comes_back_later(groove):
    groove.run(100)
    groove.send(c.Reject(groove.cards[-1].id))
    assert "breakdown" not in [card.verb for card in groove.cards]
    groove.run(24)
    assert "breakdown" in [card.verb for card in groove.cards]


def test_accepting_a_card_twice_plays_it_once(groove):
    card = groove.accept(groove.small_card())
    groove.accept(card)
    assert [move.card for move in groove.records(r.Moved)].count(card.id) == 1
    assert "no longer on offer" in groove.notes("warning")[-1]


def test_an_edited_card_plays_the_edit_and_stays_the_copilots(groove):
    card = groove.small_card()
    channel, code = card.changes[0].channel, 'note "1 6" # s "jam_bell"'
    assert groove.edit(card, channel, f"{channel} $ {code}").error is None
    groove.land()
    line, move = groove.fold.now.lines[channel], groove.records(r.Moved)[-1]
    assert (line.code, line.owner) == (code, "copilot")
    assert (move.decision, move.code) == ("edited", {channel: f"{channel} $ {code}"})


def test_a_broken_edit_is_refused_with_its_column_and_the_card_stays(groove):
    card, playing = groove.small_card(), dict(groove.player.playing)
    reply = groove.edit(card, card.changes[0].channel, 's "bd [sn"')
    assert "column" in reply.error
    assert groove.player.playing == playing
    assert card.id in [other.id for other in groove.cards]


def test_musical_rules_are_only_advice_for_the_performer(groove):
    while not (cards := [k for k in groove.cards if k.subject == "d2 bass"]):
        groove.send(c.Reject(next(card.id for card in groove.cards if card.odds is not None)))
    reply = groove.edit(cards[0], "d2", 'note "40" # s "jam_sub"')
    assert reply.error is None
    assert "register" in reply.output


def test_a_queued_move_can_be_retimed_and_cancelled(groove):
    playing = dict(groove.player.playing)
    card = groove.accept(groove.small_card())
    groove.send(c.Retime(card.id, 1))
    assert [(queued.card, queued.bar) for queued in groove.view.queue] == [(card.id, card.bar + 1)]
    groove.send(c.Cancel(card.id))
    assert groove.view.queue == ()
    assert groove.player.playing == playing


def test_a_move_that_has_landed_cannot_be_cancelled(groove):
    card = groove.accept(groove.small_card())
    groove.land()
    groove.send(c.Cancel(card.id))
    assert "too late" in groove.notes("warning")[-1]


def test_a_tried_card_plays_for_a_few_bars_and_leaves_no_move(groove):
    card = groove.small_card()
    channel, moves = card.changes[0].channel, len(groove.records(r.Moved))
    playing = dict(groove.player.playing)
    groove.send(c.Try(card.id))
    assert groove.view.trying == card.id
    assert card.changes[0].after in groove.player.playing[channel]
    groove.run(6)
    assert groove.player.playing == playing
    assert len(groove.records(r.Moved)) == moves


def test_with_a_cue_orbit_a_tried_card_is_heard_only_there(rehearse):
    live = rehearse(settings={"dirt": {"cue_orbit": 11}})
    live.play_until("groove")
    playing = dict(live.player.playing)
    live.send(c.Try(live.small_card().id))
    (cue,) = live.player.playing.keys() - playing.keys()
    assert playing.items() <= live.player.playing.items()
    heard = [event for bar in range(1, 5) for event in live.sounding(cue, live.bar + bar)]
    assert {event.value["orbit"] for event in heard} == {11}


def test_a_key_that_is_held_down_books_only_so_much(groove):
    for _ in range(30):
        groove.accept()
    assert len(groove.view.queue) == 16
    assert "limit" in groove.notes("warning")[-1]


def test_no_two_cards_offer_the_same_entry(rehearse):
    for seed in range(6):
        live = rehearse(seed=seed)
        live.accept()
        entries = [(card.subject, card.verb) for card in live.cards if card.verb.startswith("add")]
        assert len(entries) == len(set(entries)) > 0


def test_in_auto_a_change_that_was_turned_down_does_not_bring_a_flood_of_moves(groove):
    groove.run(100)
    groove.send(c.Reject(groove.cards[-1].id))
    played = len(groove.records(r.CardPlayed))
    groove.send(c.SetMode("auto"))
    groove.run(8)
    assert len(groove.records(r.CardPlayed)) - played <= 2
    groove.run(24)
    assert groove.fold.now.phase != "groove"
