import pytest

from jamtui.agents.builtin.performer import Performer
from jamtui.engine import commands as c
from jamtui.engine.events import Reply
from jamtui.sets import records as r
from tests.support.virtual import Rehearsal


@pytest.mark.parametrize("jump", [-40.3, 5000.7])
def test_when_the_cycle_count_jumps_the_bars_go_on_and_switches_are_placed_again(groove, jump):
    groove.send(c.NextPhase())
    (queued,), bar = groove.view.queue, groove.bar
    groove.player.cycle += jump
    groove.run(0.5)
    assert groove.bar in (bar, bar + 1)
    assert groove.records(r.ClockSet)[-1].why == "jump"
    assert groove.sounding("d1", queued.bar - 1)
    assert not groove.sounding("d1", queued.bar)


def test_a_tempo_set_from_outside_is_adopted_and_logged(groove):
    groove.player.cps = 0.5
    groove.run(3)
    assert groove.view.bpm == 120
    assert "from outside" in groove.records(r.Restored)[-1].words


def test_following_never_sets_the_tempo(rehearse):
    live = rehearse(settings={"music": {"mode": "auto"}, "tidal": {"tempo": "follow"}}, tracks=3)
    cps = live.player.cps
    while live.engine.ended is None:
        live.run(1)
        assert live.player.cps == cps
    assert {track.bpm for track in live.records(r.TrackStarted)} == {cps * 240}


def test_an_agent_that_raises_is_logged_once_and_the_track_goes_on(tmp_path, monkeypatch):
    live = Rehearsal(tmp_path / "set.jsonl")
    live.play_until("groove")
    monkeypatch.setattr(Performer, "ideas", lambda _self: 1 / 0)
    live.play_until("breakdown")
    assert live.player.playing
    (fault,) = live.notes("error")
    assert "ZeroDivisionError" in fault


def test_resume_restores_the_program_the_plan_and_the_queue(groove, rehearse):
    groove.evaluate("let wobble = lpf 800")
    groove.send(c.NextPhase())
    now, waiting = groove.fold.now, groove.fold.next
    # The journal is never closed, and its last record is cut short, as after a kill.
    with groove.path.open("ab") as journal:
        journal.write(b'{"type":"note","at":3')
    resumed = rehearse(groove.path, resume=True, trust=True)
    assert (resumed.fold.now, resumed.fold.next) == (now, waiting)
    resumed.run(0.5)
    assert list(resumed.fold.definitions) == ["let wobble = lpf 800"]
    assert resumed.sounding("d1", resumed.bar + 1)
    resumed.play_until("outro")
    bars = [move.bar for move in resumed.records(r.PhaseStarted)]
    assert bars == sorted(bars)


def test_code_from_a_set_waits_for_consent(groove, rehearse):
    groove.evaluate('d4 $ unsafePerformIO (writeFile "x" "y") `seq` s "bd"')
    groove.land()
    groove.close()
    refused = rehearse(groove.path, resume=True, settings={"music": {"mode": "auto"}})
    refused.run(32)
    assert refused.player.playing == {}
    (shown,) = refused.view.awaiting_consent
    assert shown.startswith("d4 $ unsafePerformIO")
    refused.send(c.Consent(False))
    assert "consent" in refused.engine.ended.error
    allowed = rehearse(groove.path, resume=True)
    allowed.send(c.Consent(True))
    allowed.run(0.5)
    assert "unsafePerformIO" in allowed.player.playing["d4"]


def test_undo_cannot_reach_code_from_before_a_resume(groove, rehearse):
    groove.evaluate("d9 $ unsafePerformIO launch", at_once=True)
    groove.evaluate('d9 $ s "bd"', at_once=True)
    groove.close()
    resumed = rehearse(groove.path, resume=True)
    resumed.send(c.Undo())
    resumed.run(4)
    assert resumed.player.playing["d9"] == '(s "bd")'


def test_a_resumed_set_keeps_to_the_channels_handed_over(groove, rehearse):
    groove.close()
    resumed = rehearse(groove.path, resume=True, settings={"tidal": {"channels": "7-9"}})
    assert set() < resumed.player.playing.keys() <= {"d7", "d8", "d9"}
    assert "d1, " in resumed.notes("warning")[0]


def test_code_that_waits_for_the_start_is_not_played_after_a_hush(groove, rehearse):
    groove.evaluate("let a = 1")
    groove.send(c.Hush())
    groove.close()
    waiting = rehearse(groove.path, resume=True)
    for command in (c.Evaluate(1, 'd1 $ s "bd"'), c.Hush(), c.Consent(True)):
        waiting.send(command)
    waiting.run(4)
    assert waiting.player.playing == {}
    assert "hush came first" in next(e.error for e in waiting.events if isinstance(e, Reply))
