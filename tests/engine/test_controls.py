import pytest

from jamtui.engine import commands as c
from jamtui.music.audition import objections
from jamtui.sets import records as r
from jamtui.sound.player import Dropped


def test_undo_and_redo_walk_back_and_forth_through_a_whole_change(groove):
    before = groove.fold.now
    groove.send(c.NextPhase())
    groove.land()
    after = groove.fold.now
    assert (after.phase, after.is_heard("d1")) == ("breakdown", False)
    groove.send(c.Undo())
    groove.land()
    assert (groove.fold.now.lines, groove.fold.now.progress) == (before.lines, before.progress)
    groove.send(c.Redo())
    groove.land()
    assert (groove.fold.now.lines, groove.fold.now.progress) == (after.lines, after.progress)


def test_undoing_a_move_that_has_not_landed_means_that_it_never_sounds(groove):
    playing = dict(groove.player.playing)
    card = groove.accept(groove.small_card())
    groove.send(c.Undo())
    assert (groove.player.playing, groove.view.queue) == (playing, ())
    groove.send(c.Redo())
    groove.land()
    assert groove.fold.now.lines[card.changes[0].channel].code == card.changes[0].after


def test_hush_empties_the_queue_drops_to_ask_and_waits(groove):
    lines = groove.fold.now.lines
    groove.accept(groove.small_card())
    groove.send(c.SetMode("auto"))
    groove.send(c.Hush())
    assert (groove.view.mode, groove.view.queue) == ("ask", ())
    groove.send(c.SetMode("auto"))
    groove.run(64)
    assert groove.player.playing == {}
    groove.send(c.Undo())
    groove.land()
    assert groove.fold.now.lines == lines
    assert groove.player.playing.keys() == lines.keys()


def test_a_second_hush_is_a_panic_and_the_one_card_brings_the_program_back(groove):
    heard = groove.fold.now.heard().keys()
    groove.send(c.Hush())
    groove.send(c.Hush())
    assert "panic" in groove.notes()[-1]
    (card,) = groove.cards
    groove.accept(card)
    groove.land()
    assert groove.fold.now.heard().keys() == heard


def test_undo_still_brings_the_program_back_after_a_hush_on_top_of_an_undo(groove):
    lines = groove.fold.now.lines
    for command in (c.Hush(), c.Undo(), c.Hush(), c.Undo()):
        groove.send(command)
    groove.land()
    assert groove.fold.now.lines == lines


def test_mute_acts_at_once_and_no_queued_move_overrides_it(groove):
    card = groove.accept(groove.small_card())
    channel = card.changes[0].channel
    groove.send(c.Toggle("mute", channel))
    assert channel not in groove.player.playing
    groove.land()
    assert channel not in groove.player.playing
    groove.send(c.Toggle("mute", channel))
    assert card.changes[0].after in groove.player.playing[channel]


def test_solo_leaves_one_line_and_the_ducking_stops_with_the_kick(groove):
    assert '"duck"' in groove.player.playing["d2"]
    groove.send(c.Toggle("solo", "d2"))
    assert list(groove.player.playing) == ["d2"]
    assert '"duck"' not in groove.player.playing["d2"]


def test_a_locked_line_is_left_alone_for_a_whole_track(groove):
    line = groove.fold.now.lines["d2"]
    groove.send(c.Toggle("lock", "d2"))
    groove.play_until("outro")
    groove.play_until("build")
    assert groove.fold.now.lines["d2"] == line


def test_a_held_phase_goes_on_with_its_moves(groove):
    groove.send(c.HoldPhase())
    groove.send(c.SetMode("auto"))
    groove.run(160)
    assert groove.fold.now.phase == "groove"
    assert groove.fold.now.progress.moves > 10
    groove.send(c.HoldPhase())
    groove.run(24)
    assert groove.fold.now.phase == "breakdown"


def test_snooze_rests_auto_for_sixteen_bars(groove):
    groove.send(c.SetMode("auto"))
    groove.send(c.Snooze())
    start = groove.bar
    groove.run(40)
    assert min(move.bar for move in groove.records(r.Moved) if move.bar > start) > start + 16


def test_an_open_editor_holds_the_countdown(groove):
    groove.send(c.SetMode("auto"))
    groove.send(c.Editing(True))
    moves = groove.fold.last_move
    groove.run(40)
    assert (groove.fold.last_move, groove.view.countdown) == (moves, None)
    groove.send(c.Editing(False))
    groove.run(12)
    assert groove.fold.last_move > moves


def test_a_snapshot_is_recalled_on_the_next_phrase(groove):
    stored = groove.fold.now
    groove.send(c.StoreSnapshot(1))
    groove.play_until("rebuild")
    groove.run(1)
    groove.send(c.RecallSnapshot(1))
    assert (groove.view.queue[0].bar - stored.track.bar) % stored.track.phrase == 0
    groove.land()
    assert (groove.fold.now.lines, groove.fold.now.phase) == (stored.lines, "groove")


@pytest.mark.parametrize(("what", "text"), [("key", "f# dorian"), ("progression", "i iv VI VII")])
def test_the_copilots_lines_follow_the_performers_harmony(groove, what, text):
    groove.send(c.SetTrack(what, text))
    groove.land()
    track = groove.fold.now.track
    assert track.key == "F# dorian" if what == "key" else track.progression == (0, 3, 5, 6)
    for channel in ("d2", "d3"):
        line = groove.fold.now.lines[channel]
        assert objections(line.code, line.role, track, club=True) == ()


def test_the_performers_tempo_lands_on_a_bar(groove):
    groove.send(c.SetTrack("tempo", "100"))
    assert groove.player.cps != pytest.approx(100 / 240)
    groove.land()
    assert groove.player.cps == pytest.approx(100 / 240)


@pytest.mark.parametrize(
    ("what", "text"), [("tempo", "nan"), ("tempo", "0"), ("key", "H minor"), ("progression", "9")]
)
def test_a_wrong_value_is_named_and_changes_nothing(groove, what, text):
    groove.send(c.SetTrack(what, text))
    assert f"`{text}`" in groove.notes("warning")[-1]
    assert groove.fold.queue == []


def test_fade_out_ends_the_set_in_silence(groove):
    groove.send(c.FadeOut())
    gains = [groove.sounding("d1", groove.bar + bars)[0].value["gain"] for bars in range(1, 5)]
    assert gains == sorted(set(gains), reverse=True)
    assert groove.sounding("d1", groove.bar + 5) == []
    groove.run(6)
    assert groove.engine.ended.error is None


def test_a_line_that_fails_late_gives_way_to_the_one_before_it(groove):
    before = groove.fold.now.lines["d2"]
    groove.evaluate('d2 $ s "bass*4"', at_once=True)
    groove.engine.hear(Dropped("d2", "it hung Tidal"))
    assert groove.fold.now.lines["d2"] == before
    assert before.code in groove.player.playing["d2"]
    assert groove.records(r.Restored)[-1].words == "d2: it hung Tidal"


@pytest.mark.parametrize("second_thought", ["undo", "cancel"])
def test_a_fade_that_is_taken_back_does_not_end_the_set(groove, second_thought):
    groove.send(c.FadeOut())
    groove.send(c.Undo() if second_thought == "undo" else c.Cancel(groove.view.queue[0].card))
    groove.run(16)
    assert groove.engine.ended is None
    assert groove.sounding("d1", groove.bar)


def test_the_performers_mute_outlasts_the_track(groove):
    groove.send(c.Toggle("mute", "d1"))
    groove.play_until("outro")
    groove.play_until("groove")
    assert "d1" not in groove.player.playing
    groove.send(c.Toggle("mute", "d1"))
    assert groove.fold.now.desk.muted == ()


def test_a_soloed_line_plays_on_through_a_queued_breakdown_and_the_next_track(groove):
    groove.send(c.NextPhase())
    groove.send(c.Toggle("solo", "d1"))
    groove.send(c.SetMode("auto"))
    for _ in range(300):
        groove.run(1)
        assert list(groove.player.playing) == ["d1"]


def test_redo_keeps_to_the_phrase_that_was_booked(groove):
    groove.send(c.NextPhase())
    (booked,) = groove.view.queue
    groove.send(c.Undo())
    groove.send(c.Redo())
    assert [queued.bar for queued in groove.view.queue] == [booked.bar]
