"""What the screen says in each state, at each size."""

import re

import pytest
from msgspec.structs import replace
from textual.events import Key, Paste

from jamtui.config.settings import ScreenSettings, Settings
from jamtui.engine import commands as c
from jamtui.engine.events import Levels, LineChange, LineFacts, Reply, Spent
from jamtui.music.program import Desk, Line
from jamtui.sets.records import Exchanged, Noted
from tests.support.pictures import app_lines
from tests.support.screen import at_the_screen
from tests.support.views import LEAD, SCENE, TRACK, StillClient, card, queued, view, with_lines

HOSTILE = "[b]x[/b][@click=app.quit]y\x1b[31m\x9b\x07"
SHOWN = "[b]x[/b][@click=app.quit]y\ufffd[31m\ufffd\ufffd"


def row_of(player, channel):
    return re.search(rf"^│.{{11}}{channel}\b.*", player.text(), re.MULTILINE)[0]


async def test_every_channel_and_the_first_card_fit_each_size_through_resizes():
    scene = with_lines(d12=Line('s "cp"'), pad=Line('s "pad"'))
    shown = view(card(1), card(2), now=scene, warnings=("the disk is full",))
    async with at_the_screen(StillClient(shown), size=(80, 24)) as player:
        for size in ((80, 24), (240, 70), (20, 5), (1, 1), (119, 35), (160, 48), (80, 24)):
            await player.pilot.resize_terminal(*size)
            if size[0] < 80:
                continue
            await player.sees(rf"(?m)^╭─ program ─{{{size[0] - 12}}}╮$")
            assert all(row_of(player, f"d{number}") for number in range(1, 10))
            assert "also pad" in row_of(player, "d12")
            for words in ("Glass Harbour", "A minor", "138 bpm", "bar 41 ●○○○", "ASK", "[Am]"):
                assert words in player.text()
            for words in ("Tidal → SuperDirt", "GROOVE 3/8", "! the disk is full", "^g hush"):
                assert words in player.text()
            await player.sees(r'▸ d5 lead +new notes +idea 1 .*bar 42.*\n.*− .*"0 ~ 2 4".*\n.*\+ ')


async def test_each_state_of_a_line_is_said_in_words():
    mine = Line('mine $ s "cp"', owner="performer")
    scene = with_lines(d2=Line('s "a"', "bass", muted=True), d3=mine, d4=Line('s "b"', "keys"))
    scene = replace(scene, desk=Desk(muted=("d1",), solo=("d4",), locked=("d3",), hold=True))
    facts = {"d3": LineFacts(("mine",), ((1.5, None),)), "d4": LineFacts(clashes=2)}
    later = replace(scene, lines=scene.lines | {"d5": Line(f"{LEAD} # crush 4", "lead")})
    shown = view(now=scene, next=later, facts=facts, queue=(queued("d5", 44),))
    async with at_the_screen(StillClient(shown), size=(80, 24)) as player:
        await player.sees("GROOVE 3/8 held")
        assert "muted" in row_of(player, "d1")
        assert "resting" in row_of(player, "d2")
        assert re.search("yours.*locked · lacks mine │·······▮·······", row_of(player, "d3"))
        assert "solo · 2 clashes" in row_of(player, "d4")
        assert "▶" in row_of(player, "d5")
        await player.sees("(?s)# crush 4.*lands in 3 bars")


async def test_a_line_counts_bars_from_its_origin_or_else_by_tidals_cycle():
    code = 's "<bd [~ bd]>"'
    scene = with_lines(d1=Line(code, origin=1), d2=Line(code, origin=2), d3=Line(code))
    client = StillClient(view(now=scene), position=41.25)
    client.pulse = replace(client.pulse, cycle_offset=1)
    async with at_the_screen(client, size=(80, 24)) as player:
        await player.sees("bar 41 ○●○○")
        lanes = [row_of(player, channel)[-18:-2] for channel in ("d1", "d2", "d3")]
        assert lanes == ["▮···│···········", "····│···▮·······", "▮···│···········"]


async def test_blind_mode_and_the_stage_hide_what_they_should():
    spent = Spent(tokens_in=4000, tokens_cached=3000, tokens_out=200, cost=0.04, limit=1)
    shown = view(card(1), card(2), model="claude", spent=spent, warnings=("/home/me/a.txt: full",))
    client = StillClient(shown)
    async with at_the_screen(client, size=(160, 48)) as player:
        client.tell(Levels(left=0, right=-24))
        await player.sees(r"L ━{8}!R ━{4}─{4} +claude +4.2k tokens, 75% cached, \$0.04 of \$1.00")
        await player.sees("model ━━─── +38%")
        client.tell(replace(shown, blind=True))
        await player.sees("BLIND")
        assert not re.search("model|38%", player.text())
        client.tell(shown)
        await player.press("v", "g")
        await player.sees("not shown on stage")
        assert not re.search(r"model|38%|\$0|/home|idea 2|agents", player.text())
        assert "a.txt: full" in player.text()


async def test_auto_counts_down_and_a_withdrawn_card_is_inert():
    client = StillClient(view(card(1), card(2)))
    async with at_the_screen(client) as player:
        client.tell(view(card(1, withdrawn=True), card(2)))
        await player.sees("▸ .*withdrawn")
        await player.press("enter", "e", "p")
        assert client.sent == []
        client.tell(view(card(2), mode="auto", countdown=(2, 44)))
        await player.sees("plays in 3 bars")


async def test_enter_twice_accepts_once():
    client = StillClient(view(card(1), card(2)))
    async with at_the_screen(client) as player:
        await player.press("enter", "enter", "r")
        assert client.sent == [c.Accept(1)]


async def test_the_palette_can_accept_but_no_one_can_accept_a_hidden_card():
    client = StillClient(view(card(1)))
    async with at_the_screen(client) as player:
        await player.palette("accept")
        assert client.sent == [c.Accept(1)]
        client.tell(view(card(2)))
        await player.press("i")
        player.app.session.remote.run_action("accept")
        await player.sees("not in view")
        assert len(player.sent(c.Accept)) == 1


async def test_enter_just_after_the_editor_closes_is_ignored(monkeypatch):
    monkeypatch.setattr("jamtui.ui.live.choice.READING_SECONDS", 1000)
    client = StillClient(view(card(1)))
    async with at_the_screen(client) as player:
        await player.press("e", "escape", "enter")
        await player.sees("too soon")
        assert client.sent == [c.Editing(open=True), c.Editing(open=False)]


async def test_an_edit_outlives_its_card():
    client = StillClient(view(card(1)))
    async with at_the_screen(client) as player:
        await player.type("e 9")
        client.tell(view(card(2)))
        await player.until(lambda: player.card.id == 2)
        await player.press("ctrl+e")
        await player.sees("the card has gone")
        await player.press("ctrl+e")
        assert '"0 ~ [2 4] 7 9"' in player.sent(c.Evaluate)[0].code
        assert not player.sent(c.Edit)


async def test_a_paste_is_text_in_the_editor_and_nothing_outside_it():
    client = StillClient(view(card(1)))
    async with at_the_screen(client) as player:
        for event in (Paste("r1\r"), Key("i", "i"), Paste("a\r\nb\x1b"), Paste("c" * 20_001)):
            player.app.post_message(event)
        await player.sees("over 20,000 characters")
        assert player.app.editing.editor.area.text == "a\nb\ufffd"
        assert client.sent == [c.Editing(open=True)]


async def test_a_card_of_several_lines_asks_which_to_edit():
    changes = tuple(LineChange(f"d{n}", None, f's "bd*{n}"') for n in (1, 2))
    client = StillClient(view(card(1, changes=changes)))
    async with at_the_screen(client) as player:
        await player.press("e", "down", "enter")
        await player.until(lambda: player.app.editing.is_open)
        await player.press("ctrl+enter")
        (edit,) = player.sent(c.Edit)
        assert (edit.channel, edit.code) == ("d2", 'd2 $ s "bd*2"')


@pytest.mark.parametrize(("key", "given"), [("y", True), ("n", False), ("escape", False)])
async def test_consent_waits_for_typing_to_end_and_takes_only_y_for_yes(monkeypatch, key, given):
    monkeypatch.setattr("jamtui.ui.dialogs.READING_SECONDS", 0)
    client = StillClient(view(card(1)))
    async with at_the_screen(client) as player:
        await player.press("i")
        client.tell(view(card(1), awaiting_consent=("d1 $ unsafePerformIO boom",)))
        await player.until(lambda: player.view.awaiting_consent)
        await player.press("y", "escape")
        await player.sees("unsafePerformIO boom")
        await player.press("enter")
        assert not player.sent(c.Consent | c.Accept)
        await player.press(key)
        assert await player.until(lambda: player.sent(c.Consent)) == [c.Consent(given)]


async def test_others_text_stays_text_everywhere():
    scene = replace(with_lines(d1=Line(HOSTILE)), track=replace(TRACK, title=HOSTILE))
    hostile = card(1, subject=HOSTILE, verb="v", words="w", reason=HOSTILE)
    client = StillClient(view(hostile, now=scene, warnings=(HOSTILE,)))
    client.prompts["p"] = f"fixed {HOSTILE}"
    words = dict.fromkeys(("fresh", "reply", "model"), HOSTILE)
    async with at_the_screen(client, size=(160, 48)) as player:

        async def shows(count):
            await player.until(lambda: player.text().count(SHOWN) >= count)
            segments = [segment for line in app_lines(player.app) for segment in line]
            assert all(segment.text.isprintable() for segment in segments)
            assert not any("@click" in segment.style.meta for segment in segments if segment.style)

        client.tell(Noted(at=41, who="Tidal", text=HOSTILE, level="error"))
        await shows(7)
        await player.press("e", "ctrl+e")
        client.tell(Reply(ticket=player.sent(c.Edit)[0].ticket, error=HOSTILE))
        await player.sees(re.escape(f"─ edit {SHOWN}"))
        await player.sees(re.escape(f"│ ✗ {SHOWN}"))
        client.tell(Exchanged(id=1, agent="judge", prompt="p", seconds=1, outcome="ok", **words))
        await player.press("escape", "g", "down", "enter")
        await player.sees("Prompt, the fixed part")
        await player.sees(re.escape(f"fixed {SHOWN}"))
        await shows(4)


async def test_the_log_is_bounded():
    client = StillClient(view())
    async with at_the_screen(client) as player:
        for number in range(2000):
            client.tell(Noted(who="Narrator", text=f"line {number}"))
        await player.sees("line 1999")
        assert len(player.app.reading.log.entries) == 500


async def test_the_mouse_selects_a_card_and_a_line():
    async with at_the_screen(StillClient(view(card(1), card(2)))) as player:
        for words in ("idea 2", "d5 $"):
            rows = player.text().split("\n")
            y = next(y for y, row in enumerate(rows) if words in row)
            await player.pilot.click(offset=(rows[y].index(words), y))
        await player.until(lambda: (player.card.id, player.app.lines.selected) == (2, "d5"))


async def test_a_theme_is_previewed_then_kept_or_put_back():
    settings = Settings(screen=ScreenSettings(theme="Light"))
    async with at_the_screen(StillClient(view(now=SCENE), settings=settings)) as player:

        def grounds():
            return {segment.style.bgcolor.name for segment in app_lines(player.app)[8]}

        await player.press("t", "down")
        await player.until(lambda: player.app.theme == "projector")
        await player.press("escape")
        await player.until(lambda: grounds() == {"#fbf9f4"})
        await player.press("t", "down", "enter")
        await player.until(lambda: grounds() == {"#000000"})


async def test_the_users_keys_reach_the_footer_help_and_palette():
    client = StillClient(view(card(1)), settings=Settings(keys={"accept": "space"}))
    async with at_the_screen(client) as player:
        await player.sees("space accept")
        await player.press("enter", "?")
        await player.sees("space +Play the selected card")
        await player.press("escape", "ctrl+p")
        await player.sees("Accept +space")
        await player.press("escape")
        await player.until(lambda: not player.app.in_dialog and player.app.session.choice.was_read)
        assert client.sent == []
        await player.press("space")
        assert client.sent == [c.Accept(1)]


async def test_three_hints_are_shown_on_the_first_run_only():
    client = StillClient(view(card(1)))
    async with at_the_screen(client) as player:
        for number in (1, 2, 3):
            await player.sees(f"hint {number}/3")
            await player.press("r")
            client.tell(view(card(number + 1)))
            await player.until(lambda: player.card)
    async with at_the_screen(StillClient(view(card(1)))) as player:
        await player.sees("idea 1")
        assert "hint" not in player.text()
