import pytest

from jamtui.engine import commands as c
from jamtui.music.program import Desk
from jamtui.sets import records as r

OWN = 'every 3 rev\n  $ n "0 3 [5 7] 2" -- my riff\n  # s "arpy" # gain 1.2'


def test_typed_code_is_sent_as_typed_with_its_gain_alone(groove):
    assert groove.evaluate(f"d4 $ {OWN}").error is None
    groove.land()
    assert groove.player.playing["d4"] == f"({OWN})"
    line = groove.fold.now.lines["d4"]
    assert (line.owner, line.role) == ("performer", None)


@pytest.mark.parametrize("channel", ["d1", "d5", "d8"])
def test_through_two_tracks_in_auto_a_hand_written_line_is_untouched(groove, channel):
    groove.evaluate(f"{channel} $ {OWN}")
    groove.land()
    track = groove.fold.now.track
    groove.send(c.SetMode("auto"))
    for _ in range(700):
        groove.run(1)
        assert groove.player.playing[channel] == f"({OWN})"
        assert (groove.fold.now.track.key, groove.fold.now.track.bpm) == (track.key, track.bpm)
    assert len(groove.records(r.TrackStarted)) >= 4


def test_cards_for_a_hand_written_line_ask_and_keep_its_layout(rehearse):
    live = rehearse(own_material=True)
    live.evaluate(f"d1 $ {OWN}")
    for _ in range(6):
        while not (cards := [card for card in live.cards if card.subject == "d1"]):
            live.send(c.Reject(live.cards[0].id))
        assert all(card.asks for card in cards)
        live.accept(cards[0])
        live.land()
        assert " -- my riff\n  # s " in live.fold.now.lines["d1"].code
    assert live.fold.now.lines["d1"].owner == "performer"


def test_without_a_key_agents_add_only_unpitched_parts(rehearse):
    live = rehearse(own_material=True, settings={"music": {"mode": "auto"}})
    live.evaluate(f"d3 $ {OWN}")
    live.run(200)
    added = {move.role for move in live.records(r.Moved) if move.op == "add"}
    assert added
    assert added <= {"beat", "perc", "texture"}
    live.send(c.SetTrack("key", "D minor"))
    live.run(200)
    assert {line.role for line in live.fold.now.lines.values()} & {"bass", "arp", "acid"}


def test_only_the_channels_handed_over_are_written(rehearse):
    live = rehearse(settings={"music": {"mode": "auto"}, "tidal": {"channels": "6-9"}})
    live.run(450)
    assert {channel for move in live.records(r.Moved) for channel in move.code} <= {
        *("d6", "d7", "d8", "d9")
    }
    assert len(live.records(r.TrackStarted)) > 1
    assert "--channels" in live.evaluate('d1 $ s "bd"').error


def test_a_queued_card_never_overwrites_newer_work(groove):
    card = groove.accept(groove.small_card())
    channel = card.changes[0].channel
    groove.evaluate(f'{channel} $ s "cp"', at_once=True)
    groove.run(4)
    assert groove.fold.now.lines[channel].code == 's "cp"'


def test_a_card_for_a_line_that_has_changed_is_checked_again(groove):
    card = groove.small_card()
    channel = card.changes[0].channel
    groove.evaluate(f'{channel} $ s "cp"', at_once=True)
    (now,) = [other for other in groove.view.cards if other.id == card.id]
    assert now.withdrawn or (now.asks and now.changes[0].before == 's "cp"')


def test_a_do_block_lands_together_or_not_at_all(groove):
    assert groove.evaluate('do\n  d10 $ s "bd"\n  p "drone" $ s "[x"').error
    assert groove.fold.next.extra_channels() == []
    assert groove.evaluate('do\n  d10 $ s "bd"\n  p "drone" $ s "x"').error is None
    groove.land()
    assert groove.fold.now.extra_channels() == ["d10", "drone"]
    groove.evaluate("hush")
    assert groove.player.playing == {}


def test_silence_takes_a_line_away(groove):
    groove.evaluate("d1 silence", at_once=True)
    assert "d1" not in groove.player.playing
    assert groove.records(r.Moved)[-1].code == {"d1": None}


def test_a_crossfade_plays_both_lines_for_a_while(groove):
    groove.evaluate('xfadeIn 1 4 $ s "cp*4"')
    sounds = [{e.value["s"] for e in groove.sounding("d1", groove.bar + n)} for n in (0, 2, 6)]
    assert sounds[1] == sounds[0] | {"cp"}
    assert sounds[2] == {"cp"}


@pytest.mark.parametrize(
    "code",
    [
        'd4 $ n "0 3" # s "midi" # midichan 1',
        'd4 $ s "bd" # cps 0.6',
        'let fast = slow\n\nd4 $ fast 2 $ s "bd"',
    ],
)
def test_lines_that_agents_cannot_read_start_locked(groove, code):
    groove.evaluate(code)
    assert groove.fold.now.desk.locked == ("d4",)


def test_a_line_that_was_handed_over_is_the_copilots(groove):
    groove.evaluate('d4 $ s "arpy*4"', at_once=True)
    groove.send(c.HandOver("d4"))
    groove.play_until("outro")
    groove.play_until("build")
    assert "d4" not in groove.fold.now.lines


def test_an_explosion_is_refused_with_its_limit(groove):
    assert "limit" in groove.evaluate('d1 $ s "[[0*999]*999]*999"').error


def test_a_block_with_a_typo_does_not_even_hush(groove):
    playing = dict(groove.player.playing)
    assert groove.evaluate('do\n  hush\n  d1 $ s "[bd"').error
    assert groove.player.playing == playing
    assert groove.evaluate('do\n  hush\n  d1 $ s "bd"').error is None
    assert groove.player.playing == {"d1": '(s "bd")'}


def test_retiming_a_card_spares_what_the_performer_wrote_since(groove):
    groove.send(c.NextPhase())
    (queued,) = groove.view.queue
    groove.evaluate('d1 $ s "mine*4"', at_once=True)
    groove.send(c.Retime(queued.card, 1))
    groove.land()
    assert (groove.fold.now.phase, groove.player.playing["d1"]) == ("breakdown", '(s "mine*4")')


def test_a_new_key_that_auto_had_queued_gives_way_to_a_new_line(groove):
    groove.play_until("outro")
    track = groove.fold.now.track
    groove.send(c.SetMode("auto"))
    while groove.fold.next.track == track:
        groove.run(0.5)
    groove.evaluate(f"d4 $ {OWN}", at_once=True)
    groove.run(32)
    now = groove.fold.now.track
    assert (now.key, now.bpm) == (track.key, track.bpm)
    assert now.bar > track.bar


def test_tidals_own_switches_work_the_desk(groove):
    groove.evaluate("solo 1\nmute 2")
    assert (groove.fold.now.desk.solo, groove.fold.now.desk.muted) == (("d1",), ("d2",))
    groove.evaluate("unsolo 1\nunmuteAll")
    assert groove.fold.now.desk == Desk()


@pytest.mark.parametrize("code", ['let a = "x*4" in d6 $ s a', 'mortal 6 4 2 $ s "x"'])
def test_a_channel_that_a_statement_plays_unseen_is_locked(groove, code):
    line = groove.fold.next.lines.get("d6")
    assert groove.evaluate(code).error is None
    assert (groove.fold.next.desk.locked, groove.fold.next.lines.get("d6")) == (("d6",), line)


def test_jumpmod_lands_on_a_multiple_of_its_cycles(groove):
    groove.evaluate('jumpMod 4 16 $ s "x"')
    assert groove.records(r.Moved)[-1].cycle % 16 == 0


def test_withdrawn_cards_do_not_pile_up(rehearse):
    live = rehearse(own_material=True)
    for number in range(40):
        live.evaluate(f'd{number % 3 + 1} $ n "0 {number} 2" # s "arpy"', at_once=True)
        live.run(1)
    assert len(live.view.cards) <= 8


def test_locking_a_line_keeps_what_the_performer_has_just_sent_there(groove):
    groove.evaluate('d2 $ s "mine"')
    groove.send(c.Toggle("lock", "d2"))
    groove.land()
    assert groove.fold.now.lines["d2"].code == 's "mine"'
