"""A recording holds, step by step, what was live."""

from pathlib import Path
from typing import get_args

import pytest

from jamtui.engine import commands as c
from jamtui.engine.playback import Deck, score_of, steps_ahead
from jamtui.engine.virtual import VirtualDirt, VirtualPlayer
from jamtui.errors import JamError
from jamtui.export.performance import Performance
from jamtui.pattern.query import onsets
from jamtui.sets import cursor as ways
from jamtui.sets import records as r
from jamtui.sets.cursor import Cursor
from jamtui.sets.journal import read_journal
from jamtui.sets.measures.summary import summarise
from jamtui.sets.recording import Recording
from jamtui.sets.shelf import DEMO
from jamtui.sets.step import title_of
from jamtui.sets.takeover import take_over
from tests.support.recorded import Scribe, fidget
from tests.support.virtual import Rehearsal

FORMAT_1 = Path(__file__).with_name("format-1.jsonl")


def deck_at(recording, step, offset, *, in_time=False):
    """The player of a replay that has just reached the step's bar, as the cycle `bar + offset`."""
    player = VirtualPlayer()
    player.cycle = step.bar + offset - 1
    deck = Deck(player, VirtualDirt())
    deck.score = score_of([step, *(steps_ahead(recording, step) if in_time else ())], take=1)
    deck.tick()
    player.advance(0.5)
    deck.tick()
    return player


@pytest.mark.parametrize("seed", range(3))
def test_every_step_is_what_was_live_either_way(tmp_path, seed):
    live = Rehearsal(tmp_path / "set.jsonl", seed=seed, settings={"music": {"bars_per_move": 2}})
    landed, moments = [], {}
    advance = live.fold.advance
    live.fold.advance = lambda position: (new := advance(position), landed.extend(new))[0]
    for _ in fidget(live, seed):
        settled = not live.fold.queue and live.view.trying is None
        moments[live.fold.position] = (live.fold.now, dict(live.player.playing), settled)
    recording = Recording(live.path)
    cursor = Cursor(recording)

    forwards = [cursor.step]
    while (index := cursor.by_step(1)) is not None:
        cursor.index = index
        forwards.append(cursor.step)
    assert [x for s in forwards for x in zip(s.changes, s.scenes[1:], strict=True)] == landed
    while (index := cursor.by_step(-1)) is not None:
        later, cursor.index = cursor.step, index
        assert cursor.step.scene == later.before == forwards[index].scene
    assert cursor.index == 0

    compared = 0
    for position, (scene, sent, settled) in moments.items():
        step = recording.steps[recording.index_at(position)]
        assert step.scene == scene
        if settled:
            assert deck_at(recording, step, step.cycle_offset).playing == sent
            compared += 1
    assert compared > 20
    assert any(step.surprise for step in forwards)
    assert {"undo", "snapshot"} <= {getattr(change, "why", None) for change, _ in landed}
    assert any(step.card and step.card.decision == "edited" for step in forwards)


def test_the_fixture_has_edits_undos_snapshots_and_every_record_type():
    records = list(read_journal(FORMAT_1))
    assert {type(record) for record in records} == set(get_args(r.AnyRecord))
    recording = Recording(FORMAT_1)
    whys = {getattr(change, "why", None) for step in recording.steps for change in step.changes}
    assert {"undo", "snapshot"} <= whys
    assert any(step.card and step.card.decision == "edited" for step in recording.steps)
    mine = recording.steps[-1].scene.lines["d11"]
    assert (mine.code, mine.owner) == ('s "<bd sn cp>"', "performer")


def test_the_manual_names_every_record_type_and_field():
    manual = (Path(__file__).parents[2] / "docs" / "journal.md").read_text(encoding="utf-8")
    for kind in get_args(r.AnyRecord):
        for name in (kind.__struct_config__.tag, *kind.__struct_fields__):
            assert f"`{name}`" in manual, (kind, name)


def test_on_another_clock_every_line_keeps_its_place(tmp_path):
    live = Rehearsal(tmp_path / "set.jsonl")
    live.play_until("groove")
    live.evaluate('d11 $ s "<bd sn cp hh arpy>"')
    live.land()
    bar = live.bar + 1
    heard = {channel: live.sounding(channel, bar) for channel in live.player.playing}
    live.close()
    recording = Recording(live.path)
    step, offset = recording.steps[-1], live.fold.cycle_offset + 13
    playing = deck_at(recording, step, offset).playing
    assert playing.keys() == heard.keys()
    for channel, events in heard.items():
        replayed = onsets(playing[channel], bar + offset, bar + offset + 1)
        assert [(e.begin - 13, e.value) for e in replayed] == [(e.begin, e.value) for e in events]


def test_in_time_the_next_step_is_sent_ahead_with_its_bar_and_tempo(tmp_path):
    scribe = Scribe(tmp_path / "set.jsonl").track().move("add", "d1", 's "bd"')
    recording = scribe.track("Second", bpm=180).move("add", "d1", 's "sn"').read()
    player = deck_at(recording, recording.steps[0], 10, in_time=True)
    assert [e.value["s"] for e in onsets(player.playing["d1"], 13, 17)] == ["bd", "bd", "sn", "sn"]
    assert player.cps == 0.5
    player.advance(4)
    assert player.cps == 0.75


def test_a_set_cut_off_anywhere_opens_with_its_whole_records(tmp_path):
    text, cut = FORMAT_1.read_bytes(), tmp_path / "cut.jsonl"
    whole = tmp_path / "whole.jsonl"
    for size in range(text.index(b"\n") + 9, len(text), 1013):
        cut.write_bytes(text[:size].removesuffix(b"}"))
        whole.write_bytes(text[: text.rindex(b"\n", 0, size) + 1])
        assert [s.changes for s in Recording(cut).steps] == [
            s.changes for s in Recording(whole).steps
        ]
    assert len(Recording(cut).steps) > 10


def test_unknown_types_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    first, *rest = FORMAT_1.read_bytes().splitlines()
    path = tmp_path / "odd.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([first, b'{"type":"lights","at":"x"}', *rest]))
    assert [s.scene for s in Recording(path).steps] == [s.scene for s in Recording(FORMAT_1).steps]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"format":1', '"format":2', "is in format 2"),
        ('"op":"add"', '"op":"add', "line 4 is damaged"),
        ('"op":"add"', '"op":7', "line 4 is damaged"),
        ('"bpm":120', '"bpm":0', "line 3 is damaged .*tempo"),
        ('"meter":"4/4"', '"meter":"4/0"', "line 3 is damaged .*meter"),
        ('"phrase":8', '"phrase":0', "line 3 is damaged .*phrase"),
        ('"key":"A minor"', '"key":"H"', "line 3 is damaged .*not a key"),
        ('"quality":"minor"', '"quality":"sad"', "line 3 is damaged .*chord"),
        ('"role":"beat","origin"', '"role":"tuba","origin"', "line 4 is damaged .*role"),
        ('"origin":1', '"origin":' + "9" * 400, "line 4 is damaged .*origin"),
        ('"at":5', '"at":1e300', "line 5 is damaged .*bar"),
    ],
)
def test_a_damaged_record_is_named_by_its_line(tmp_path, old, new, told):
    path = Scribe(tmp_path / "set.jsonl").track().move("add", "d1", 's "bd"').save()
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(JamError, match=told):
        Recording(path)


def test_what_never_landed_is_no_step(tmp_path):
    live = Rehearsal(tmp_path / "set.jsonl")
    live.play_until("groove")
    cancelled = live.accept(live.small_card())
    live.send(c.Cancel(cancelled.id))
    live.run(8)
    unfinished = live.accept(live.small_card())
    live.close()
    cards = {step.changes[0].card for step in Recording(live.path).steps}
    assert cards
    assert not cards & {cancelled.id, unfinished.id}


def test_odds_that_are_no_probability_are_damage(tmp_path):
    with pytest.raises(JamError, match=r"line 4 is damaged .*odds"):
        Scribe(tmp_path / "set.jsonl").track().offer(("model", 1e308), ("model", 1e308)).read()


def test_a_set_begun_with_the_performer_s_own_line_has_one_track(tmp_path):
    live = Rehearsal(tmp_path / "set.jsonl")
    live.evaluate('d1 $ s "bd*2"')
    live.run(4)
    live.close()
    recording = Recording(live.path)
    assert recording.steps[0].scene.track is None
    assert recording.track(1) == recording.steps
    assert title_of(recording.track(1)) == "Your own material"
    assert summarise(recording).set.decisions["human"].of == 1
    assert {stretch.track for stretch in Performance(live.path).stretches()} == {1}


def test_surprises_and_bookmarks_are_marked(tmp_path):
    scribe = Scribe(tmp_path / "set.jsonl").track().card().note(r.Bookmarked).card()
    scribe.card(surprise="silent_bar")
    scribe.change(r.PhaseStarted, phase="groove", reason="", bar=scribe.bar + 1)
    assert list(scribe.read().marked) == [1, 3, 4]


def test_the_cursor_moves_by_phase_track_and_filter(tmp_path):
    scribe = Scribe(tmp_path / "set.jsonl").track().move("add", "d1", 's "bd"')
    scribe.card("Wash it", "human").move("write", "d2", 's "Arpy"').note(r.Bookmarked, label="wow")
    scribe.card().phase("groove").move("add", "d3", 's "pad"')
    scribe.card(decision="edited").move("set_fx", "d1", 's "bd" # lpf 1')
    cursor = Cursor(scribe.track("Second").read())
    assert (cursor.by_phase(1), cursor.by_track(1), cursor.by_track(-1)) == (2, 4, None)
    assert cursor.nearest(ways.BOOKMARKS) == cursor.nearest(ways.holding("WASH arpy")) == 1
    assert cursor.by_step(1, ways.on_channel("d1")) == 3
    assert cursor.nearest(ways.holding("nowhere to be found")) is None
    cursor.index, cursor.filter = 3, ways.OWN_MOVES
    assert (cursor.by_step(-1), cursor.by_step(1)) == (1, None)
    assert (cursor.by_phase(-1), cursor.by_track(-1)) == (2, 0)
    assert cursor.nearest(ways.holding("first")) == 0
    assert [cursor.recording.index_at(bar) for bar in (0, 1, 4.9, 5, 99)] == [0, 0, 0, 1, 4]
    assert cursor.recording.seconds == 40


def test_taking_over_plays_on_from_that_scene_and_leaves_the_old_set(tmp_path):
    before, recording = DEMO.read_bytes(), Recording(DEMO)
    step = next(step for step in recording.steps if step.scene.phase == "rebuild")
    take_over(step, "demo", path := tmp_path / "new.jsonl", seed=5)
    live = Rehearsal(path, resume=True)
    live.land()
    now = live.fold.now
    assert live.bar == step.bar
    assert (now.lines, now.track, now.plan, now.progress) == (
        step.scene.lines,
        step.scene.track,
        step.scene.plan,
        step.scene.progress,
    )
    assert live.player.playing.keys() == step.scene.heard().keys()
    live.play_until("groove2")
    live.close()
    assert live.notes("error") == []
    assert Recording(path).steps[0].scene.lines == step.scene.lines
    assert DEMO.read_bytes() == before


def test_taking_over_unknown_haskell_waits_for_consent(tmp_path):
    scribe = Scribe(tmp_path / "old.jsonl").track(style="trance")
    scribe.note(r.Evaluated, code="let f = id", kind="definition")
    step = scribe.card().move("write", "d1", 'f $ s "bd"').read().steps[-1]
    take_over(step, "old", path := tmp_path / "new.jsonl", seed=5)
    live = Rehearsal(path, resume=True)
    live.run(8)
    assert live.view.awaiting_consent == ("let f = id", 'd1 $ f $ s "bd"')
    assert live.player.playing == {}
    live.close()
