import tracemalloc
from collections import deque
from itertools import pairwise

import pytest

from jamtui.engine import commands as c
from jamtui.errors import JamError, UsageError
from jamtui.export.audio import RING_OUT_SECONDS, export_audio, timed
from jamtui.export.performance import Performance
from jamtui.sets.journal import read_journal
from jamtui.sets.records import TrackStarted
from tests.support.audio import RATE, between, lufs, onset, read
from tests.support.tracks import simulated
from tests.support.virtual import Rehearsal


def own_set(path, *statements, bars=4):
    rehearsal = Rehearsal(path, own_material=True)
    for statement in statements:
        assert rehearsal.evaluate(statement).error is None
    rehearsal.land()
    rehearsal.run(bars)
    return rehearsal


def test_the_notes_are_those_that_the_player_was_sent(tmp_path):
    rehearsal, sent = Rehearsal(tmp_path / "set.jsonl", settings={"music": {"mode": "auto"}}), []
    while rehearsal.bar < 60:
        rehearsal.run(0.5)
        if rehearsal.fold.position == rehearsal.bar:
            for channel in rehearsal.player.playing:
                events = rehearsal.sounding(channel, rehearsal.bar)
                sent += [(channel, float(e.begin), e.value.get("gain")) for e in events]
    rehearsal.run(1)
    rehearsal.close()
    notes = list(Performance(rehearsal.path).notes())
    assert [note.seconds for note in notes] == sorted(note.seconds for note in notes)
    read_back = [(n.channel, n.controls["cycle"], n.controls.get("gain")) for n in notes]
    assert len(sent) > 1000 and sorted(read_back) == sorted(sent)


def test_one_track_starts_at_zero_and_keeps_its_own_tempo(tmp_path):
    journal = simulated(tmp_path / "set.jsonl", "lofi", tracks=2, bars_per_move=1)
    second = [r for r in read_journal(journal) if isinstance(r, TrackStarted)][1]
    first_note = next(Performance(journal, 2).notes())
    assert (first_note.bar, first_note.seconds) == (second.bar, 0)
    assert first_note.controls["cps"] == pytest.approx(second.bpm / 240)
    parts = sum(Performance(journal, track).seconds() for track in (1, 2))
    assert Performance(journal).seconds() == pytest.approx(parts)
    with pytest.raises(UsageError, match=r"no track 3.*has 2 tracks"):
        export_audio(journal, tmp_path / "set.wav", track=3)


def test_a_hush_is_a_gap_and_a_resumed_set_carries_on(tmp_path):
    rehearsal = own_set(tmp_path / "set.jsonl", 'd1 $ s "jam_kick*4"')
    rehearsal.send(c.Hush())
    rehearsal.run(4)
    rehearsal.send(c.Undo())
    rehearsal.run(4)
    rehearsal.close()
    resumed = Rehearsal(rehearsal.path, resume=True)
    resumed.run(8)
    resumed.close()
    bars = [note.bar for note in Performance(rehearsal.path).notes()]
    steps = sorted(later - earlier for earlier, later in pairwise(bars))
    assert steps[-1] >= 4 and steps[-2] == 0.25
    assert bars[-1] > rehearsal.bar + 4


def test_definitions_are_played_and_what_cannot_be_is_named(tmp_path):
    trap = tmp_path / "ran"
    rehearsal = own_set(
        tmp_path / "set.jsonl",
        'let four = s "jam_kick*4"',
        "d1 $ four # nudge 0.1",
        f'd2 $ unsafePerformIO (writeFile "{trap.as_posix()}" "" >> return silence)',
        'd3 $ s "nosuchsample"',
    )
    rehearsal.close()
    shares = []
    left_out = export_audio(rehearsal.path, tmp_path / "set.flac", progress=shares.append)
    assert len(left_out) == 2
    assert left_out[0].startswith("d2 is left out") and "nosuchsample" in left_out[1]
    assert not trap.exists()
    audio = read(tmp_path / "set.flac")
    assert len(audio) / RATE == pytest.approx(
        Performance(rehearsal.path).seconds() + RING_OUT_SECONDS, abs=0.01
    )
    assert onset(audio) == pytest.approx(0.1, abs=0.01)
    assert lufs(between(audio, 0, 4)) > -25
    assert shares == sorted(shares) and shares[-1] == 1


def test_a_set_that_was_killed_plays_to_its_last_record(tmp_path):
    journal = simulated(tmp_path / "set.jsonl", "piano", bars_per_move=1)
    whole = Performance(journal).seconds()
    journal.write_bytes(journal.read_bytes()[: journal.stat().st_size * 2 // 3])
    assert 0.3 * whole < Performance(journal).seconds() < whole


def test_a_silent_set_is_refused_in_one_line(tmp_path):
    rehearsal = Rehearsal(tmp_path / "set.jsonl")
    rehearsal.close()
    with pytest.raises(JamError, match="nothing was played"):
        export_audio(rehearsal.path, tmp_path / "set.wav")


def test_memory_does_not_grow_with_length(tmp_path):
    def peak(bars):
        rehearsal = own_set(tmp_path / f"{bars}.jsonl", f'd1 $ s "bd*8" # n {bars}', bars=bars)
        rehearsal.close()
        tracemalloc.start()
        deque(timed(Performance(rehearsal.path).notes()), maxlen=0)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    # Both are long enough to fill the cache of queried cycles.
    assert peak(2400) < 1.3 * peak(600)
