"""Each action, by its key, against the real engine."""

import re
import threading

import pytest

from jamtui.agents.memory import describe_memory
from jamtui.engine import commands as c
from jamtui.errors import JamError
from jamtui.sets import records as r
from tests.support.model_servers import OpenAIServer
from tests.support.screen import playing


async def test_choose_reject_accept_undo_and_redo(tmp_path):
    async with playing(tmp_path) as player:
        first = await player.accept()
        await player.until(lambda: player.view.now.heard())
        assert player.records(r.CardPlayed)[0].card == first.id
        await player.sees(r"bar \d+ .*ASK")

        top = await player.until(lambda: player.card)
        await player.press("down")
        assert player.card.id != top.id
        await player.press("up", "r")
        assert (await player.until(lambda: player.records(r.Rejected)))[0].card == top.id
        await player.sees("You +rejected")

        before = player.view.next.lines
        await player.until(lambda: player.card and player.card.changes)
        await player.accept()
        await player.until(lambda: not player.view.queue and player.view.now.lines != before)
        after = player.view.now.lines
        await player.press("u")
        await player.until(lambda: player.view.now.lines.keys() == before.keys())
        await player.until(lambda: player.view.redo)
        await player.press("U")
        await player.until(lambda: player.view.now.lines.keys() == after.keys())


async def test_a_refused_edit_keeps_its_text_and_a_mended_one_plays(tmp_path):
    async with playing(tmp_path) as player:
        await player.start_music()
        card = await player.until(lambda: player.card)
        await player.press("e")
        area = player.app.editing.editor.area
        channel = card.changes[0].channel
        assert area.text == f"{channel} $ {card.changes[0].after}"
        assert player.sent(c.Editing) == [c.Editing(open=True)]
        await player.sees(r"beat +. d1 \$")

        await player.press("ctrl+end")
        await player.type("\n  # crush (4")
        await player.sees(r"✗ line 2, column 11: this \( is never closed")
        await player.press("ctrl+e")
        await player.until(lambda: player.sent(c.Edit))
        await player.sees("✗ .*never closed")
        assert area.text.endswith("\n  # crush (4")

        await player.type(")")
        await player.press("ctrl+e")
        await player.until(lambda: not player.app.editing.is_open)
        await player.until(lambda: channel in player.view.next.lines)
        assert player.view.next.lines[channel].code.endswith("# crush (4)")
        assert player.view.next.lines[channel].owner == "copilot"
        assert player.sent(c.Editing)[-1] == c.Editing(open=False)


async def test_a_queued_card_is_retimed_and_cancelled_and_another_is_tried(tmp_path):
    async with playing(tmp_path, music={"bpm": 120, "bars_per_move": 32}) as player:
        await player.start_music()
        card = await player.accept()
        bar = (await player.until(lambda: player.view.queue))[0].bar
        await player.sees("lands (in|next)")
        await player.press("]")
        await player.until(lambda: player.view.queue[0].bar > bar)
        later = player.view.queue[0].bar
        await player.press("]", "[", "c")
        await player.until(lambda: not player.view.queue)
        assert [command.steps for command in player.sent(c.Retime)] == [1, 1, -1]
        assert player.records(r.CardPlayed)[-1].bar == later
        assert player.records(r.Cancelled)[-1].card == card.id

        await player.press("down")
        while not player.card.changes:
            await player.press("down")
        await player.press("p")
        await player.sees("trying")


async def test_hush_works_from_everywhere(tmp_path):
    async with playing(tmp_path) as player:
        await player.start_music()
        for count, opener in enumerate(("f5", "i", "?", "/", "ctrl+p", "g", "F"), 1):
            await player.press(opener)
            assert (count > 1) == (player.app.in_dialog or player.app.editing.is_open)
            await player.press("ctrl+g")
            await player.until(lambda: player.view.now.hushed and not player.view.now.heard())
            assert len(player.sent(c.Hush)) == count
            await player.press("escape", "u")
            await player.until(lambda: player.view.now.heard())


async def test_the_switches_on_a_line(tmp_path):
    async with playing(tmp_path) as player:
        await player.start_music()
        await player.write('d2 $ s "bd*2"')
        await player.until(
            lambda: getattr(player.view.now.lines.get("d2"), "code", "") == 's "bd*2"'
        )

        async def switches(keys, **expected):
            await player.press(*keys.split())
            for name, value in expected.items():
                await player.until(lambda n=name, v=value: getattr(player.view.now.desk, n) == v)

        await switches("2", muted=("d2",))
        await switches("right m", muted=())
        await switches("s l", solo=("d2",), locked=("d2",))
        await player.sees("solo · locked")
        await switches("s l left", solo=(), locked=())
        await player.palette("solo d2")
        await switches("", solo=("d2",))
        await player.press("7")
        await player.sees("d7 is empty")

        await player.press("right", "+", "-", ">", "<", "b")
        await player.until(lambda: player.records(r.Bookmarked))
        ratings = [(rating.up, rating.channel) for rating in player.records(r.Rated)]
        assert ratings == [(True, "d2"), (False, "d2"), (True, None), (False, None)]

        await player.press("o")
        await player.type("perc\n")
        await player.until(lambda: player.view.next.lines["d2"].owner == "copilot")
        assert player.view.next.lines["d2"].role == "perc"


async def test_writing_with_completion_history_and_several_statements(tmp_path):
    async with playing(tmp_path) as player:
        await player.press("right", "right", "right")
        await player.type("wdegradeB")
        await player.sees("tab degradeBy")
        await player.press("tab")
        await player.type(' 0.5 $ s "hh*8"\nd12 $ s "cp"')
        await player.press("ctrl+e")
        await player.sees("✓ sent")
        await player.until(lambda: player.view.now.lines.keys() == {"d3", "d12"})
        await player.sees(r'yours +d3 \$ degradeBy 0.5 \$ s "hh\*8".*▯')
        assert not player.view.now.desk.muted

        area = player.app.editing.editor.area
        await player.press("escape", "i", "x", "ctrl+up")
        assert area.text.endswith('d12 $ s "cp"')
        await player.press("ctrl+down")
        assert area.text == "x"


async def test_modes_and_the_arc(tmp_path):
    async with playing(tmp_path) as player:
        await player.start_music()
        await player.press("h", "B")
        await player.sees("held")
        await player.sees("BLIND")
        await player.press("h", "z")
        await player.sees("SNOOZE")
        await player.press("z", "a")
        await player.sees("plays in")
        await player.press("a")
        await player.until(lambda: player.view.mode == "ask")

        await player.press("n")
        await player.until(
            lambda: (
                player.view.next.phase == "groove"
                or any("groove" in card.verb for card in player.view.cards)
            )
        )
        await player.press("D")
        await player.sees("Director off")


async def test_key_tempo_progression_and_requests(tmp_path):
    async with playing(tmp_path, music={"bpm": None}) as player:
        await player.start_music()
        await player.type("KH minor\n")
        await player.sees("is not a key")
        await player.press("escape")
        await player.type("KF dorian\nT141\nP0 3 4 4\n")
        await player.until(lambda: player.view.next.track.progression == (0, 3, 4, 4))
        assert (player.view.next.track.key, player.view.next.track.bpm) == ("F dorian", 141)

        await player.type("/drop the kick\n")
        await player.sees("▸ d1 beat +(mute|remove)")


async def test_a_snapshot_is_stored_and_recalled(tmp_path):
    async with playing(tmp_path) as player:
        await player.start_music()
        await player.press("R")
        await player.sees("no snapshots yet")
        await player.type("S3\n")
        await player.until(lambda: player.view.snapshots == (3,))
        await player.write('d1 $ s "cp"')
        await player.until(lambda: player.view.now.lines["d1"].code == 's "cp"')
        await player.type("R\n")
        await player.until(lambda: player.sent(c.RecallSnapshot) == [c.RecallSnapshot(3)])
        await player.until(lambda: any(x.why == "snapshot" for x in player.records(r.Restored)))


async def test_a_line_is_explained_and_the_memory_is_shown_and_cleared(tmp_path):
    async with playing(tmp_path) as player:
        await player.press("x")
        await player.sees("select a line first")
        await player.start_music()
        await player.write('d1 $ jux rev $ s "bd*4"')
        await player.press("x")
        await player.sees(r"(?s)Part by part.*jux rev +\w")
        await player.press("escape", "r")

        await player.palette("see the memory")
        await player.sees(re.escape(describe_memory()[0][:30]))
        await player.press("escape")
        await player.palette("clear the memory")
        await player.press("y")
        await player.until(lambda: player.sent(c.ForgetMemory))
        await player.until(lambda: describe_memory() == ["Nothing is remembered yet."])


async def test_a_model_is_chosen_and_its_exchange_opens_from_the_log(tmp_path):
    with OpenAIServer() as server:
        async with playing(tmp_path, size=(160, 48)) as player:
            await player.start_music()
            await player.type(f"M{server.choice}\n")
            await player.sees(r"local.*tokens.*\$0.00")
            await player.until(lambda: player.records(r.Exchanged))
            await player.sees("↗")
            await player.type("g↗ asked\n")
            await player.sees("(?s)tokens in.*Reply.*Prompt, the fresh part")
            await player.press("escape")
            await player.sees("agent log, newest first")


async def test_a_files_blocks_run_only_when_fired_and_follow_its_saves(tmp_path):
    file = tmp_path / "café set.tidal"
    file.write_bytes(b'\xef\xbb\xbfd1 $ s "bd*4"\r\n\r\nd2 $ s "hh*8"\r\n\r\nd3 $ s "[cp"\r\n')
    async with playing(tmp_path, file=file) as player:
        await player.sees("(?s)café set.tidal.*block 1 of 3")
        await player.press("down")
        file.write_text('hush\n\nd1 $ s "bd*4"\n\nd2 $ s "hh*8"\n\nd3 $ s "[cp"\n')
        await player.sees("block 3 of 4")
        assert player.client.sent == []

        await player.press("enter")
        await player.until(lambda: list(player.view.now.lines) == ["d2"])
        await player.sees(r"hh\*8.*playing")
        await player.press("down", "enter")
        await player.sees("never closed")
        await player.press("up", "e")
        assert player.app.editing.editor.area.text == 'd2 $ s "hh*8"'
        await player.press("escape", "f")
        await player.sees("next move")

        file.unlink()
        await player.sees("cannot read")
        assert len(player.app.scratchpad.blocks) == 4


async def test_a_remote_presses_actions_and_learns_one(tmp_path):
    async with playing(tmp_path) as player:
        remote = player.app.session.remote
        await player.palette("learn a midi")
        await player.sees("MIDI is off")
        learnt = []
        remote.on_learn = learnt.append
        await player.palette("learn a midi")
        await player.sees("learn a MIDI control for")
        await player.type("mute d3\n")
        assert await player.until(lambda: learnt) == ["mute_3"]

        await player.until(lambda: player.app.session.choice.was_read)
        threading.Thread(target=remote.run_action, args=["accept"]).start()
        await player.until(lambda: player.view.now.heard())
        remote.run_action("store_2")
        await player.until(lambda: player.view.snapshots == (2,))
        with pytest.raises(JamError, match="`dance` is not an action"):
            remote.run_action("dance")


async def test_quitting_asks_while_sound_plays_and_fading_ends_the_set(tmp_path):
    async with playing(tmp_path) as player:
        await player.start_music()
        await player.press("ctrl+q", "ctrl+q", "enter")
        await player.sees("Quit now")
        await player.press("n")
        await player.until(lambda: not player.app.in_dialog)
        await player.press("F", "y")
        await player.until(lambda: not player.app.is_running or player.app.return_code == 0)
        assert player.client.ended.error is None
