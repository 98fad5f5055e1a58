"""The replay screen, under Pilot and in a real terminal."""

import asyncio
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import msgspec
import pytest

from jamtui.config.folders import sets_folder
from jamtui.config.settings import Settings
from jamtui.music.patch import Patch
from jamtui.sets import records as r
from jamtui.sets.recording import Recording
from jamtui.sets.shelf import DEMO
from jamtui.ui.replay.actions import ACTIONS
from jamtui.ui.replay.app import ReplayApp
from jamtui.ui.replay.reading import log_up_to
from tests.support.osc_listener import OscListener
from tests.support.pictures import app_text
from tests.support.recorded import Scribe, fidget, jamtui
from tests.support.terminal import Terminal
from tests.support.virtual import Rehearsal

FORMAT_1 = Path(__file__).parents[1] / "sets" / "format-1.jsonl"


class Viewer:
    def __init__(self, app, pilot):
        self.app, self.press, self.click = app, pilot.press, pilot.click

    @property
    def index(self):
        return self.app.cursor.index

    def text(self):
        return app_text(self.app)

    async def until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain, with:\n{self.text()}"
            await asyncio.sleep(0.03)

    async def sees(self, pattern):
        await self.until(lambda: re.search(pattern, self.text()), 20)


@asynccontextmanager
async def replaying(path, *, size=(130, 40), player="builtin", port=None):
    target = f"127.0.0.1:{port}" if port else "none"
    settings = msgspec.convert({"tidal": {"player": player}, "dirt": {"target": target}}, Settings)
    app = ReplayApp(Recording(path), settings)
    try:
        async with app.run_test(size=size) as pilot:
            yield Viewer(app, pilot)
    finally:
        app.listening.close()


@pytest.fixture
def short(tmp_path):
    """Five steps in two tracks, a second apart."""
    scribe = Scribe(tmp_path / "short.jsonl").track(bpm=960, style="trance")
    scribe.move("add", "d1", 's "bd"')
    scribe.note(r.PromptStored, id="p", text="the fixed rules")
    scribe.exchange(1, fresh="the fresh program", reply="the reply")
    pool = ("builtin", 0.27), ("model", 0.73)
    scribe.offer(*pool, chosen=1, heard="a lonely kick", exchanges=(1,))
    scribe.card("swap the drum", "model", "accepted").move("set_pattern", "d1", 's "sn"', "sound")
    scribe.card("my clap", "human").phase("groove").move("write", "d2", 's "cp"')
    scribe.note(r.Bookmarked, label="lovely").offer(*pool)
    scribe.card("a trick", surprise="silent_bar").move("remove", "d2", None)
    return scribe.track("Second", bpm=960).move("add", "d1", 's "hh"').save()


async def test_getting_about(short):
    async with replaying(short) as viewer:
        await viewer.sees("step 1/5")
        assert "sound off" in viewer.text()
        for keys, index in (
            ("left", 0), ("right", 1), ("]", 2), ("}", 4), ("right", 4), ("[", 2), ("{", 0),
            ("end", 4), ("home", 0), ("g 1 4 enter", 3), ("/ S W A P enter", 1), ("right", 1),
            ("escape right", 2), ("home f b o o k enter", 2), ("f d 2 enter right", 3),
            ("f o w n enter", 2), ("escape f s u r enter", 3),
        ):  # fmt: skip
            await viewer.press(*keys.split())
            await viewer.until(
                lambda index=index: viewer.index == index and not viewer.app.in_dialog, 20
            )
        await viewer.sees("only surprises")
        assert "⚑" in viewer.text()
        await viewer.click("Timeline", offset=(13, 2))
        await viewer.until(lambda: viewer.index == 0)
        await viewer.press("g", "9", "9", "enter")
        await viewer.sees("give a number from 1 to 21")


async def test_a_step_shows_its_change_its_rivals_and_its_prompt(short):
    async with replaying(short) as viewer:
        await viewer.press("right")
        for shown in ('− s "bd"', r'\+ s "sn"', "model .* 73%", "built-in .* 27%", "a lonely kick"):
            await viewer.sees(shown)
        assert "you chose the model's idea" in viewer.text()
        assert 'd1 $ s "sn"' in viewer.text()
        await viewer.press("b")
        await viewer.sees(r'(?s)BEFORE.*d1 \$ s "bd"')
        await viewer.press("down")
        await viewer.sees(r'\+ s "bd" # lpf 100')
        await viewer.press("p")
        await viewer.sees("(?s)the reply.*the fresh program.*the fixed rules")
        await viewer.press("escape", "enter")
        await viewer.sees("(?s)the model heard +a lonely kick.*✓ model +73%")
        await viewer.press("escape", "x")
        await viewer.sees("which sound plays")


async def test_the_drill_hides_the_answer_then_tells_it_and_ends_with_a_report(short):
    async with replaying(short) as viewer:
        await viewer.press("d")
        await viewer.sees("what would you play")
        await viewer.press("p")
        await viewer.sees("give the answer away")
        assert not re.search('73%|27%|model|built-in|"sn"|lonely|✓', viewer.text())
        await viewer.press("up" if viewer.app.selected_card == 2 else "down", "enter")
        await viewer.sees("the same as yours · 1 of 1")
        assert "73%" in viewer.text()
        await viewer.press("enter")
        await viewer.sees("bar 13: what would you play")
        await viewer.press("down" if viewer.app.selected_card == 4 else "up", "enter")
        await viewer.sees("not yours · 1 of 2")
        await viewer.press("enter")
        await viewer.sees("(?s)report card.*As the set went +1 of 2.*With the judge +2 of 2")


def test_the_drill_s_log_holds_back_a_verdict_given_some_steps_before(tmp_path):
    scribe = Scribe(tmp_path / "set.jsonl").track().offer(("model", 0.7), ("builtin", 0.3))
    scribe.change(r.Restored, card=9, at=2, bar=3, why="desk", words="mute", code={}, patch=Patch())
    recording = scribe.card().read()
    step = recording.steps[2]
    assert "Judge" in {entry.who for entry in log_up_to(recording, step, landed=True)}
    assert "Judge" not in {entry.who for entry in log_up_to(recording, step, landed=False)}


async def test_playing_in_time_runs_to_the_end(short):
    async with replaying(short) as viewer:
        await viewer.press("}", "left", "space")
        await viewer.sees("that is the end of the set")
        assert viewer.index == 4


async def test_the_sound_follows_the_step_and_the_flip(short):
    with OscListener() as dirt:
        async with replaying(short, port=dirt.port) as viewer:

            async def hears(sound):
                since = time.time()
                await viewer.until(lambda: dirt.heard(since, s=sound))

            await viewer.press("right", "left")
            assert dirt.events == []
            for key, sound in (("s", "bd"), ("right", "sn"), ("b", "bd"), ("b", "sn")):
                await viewer.press(key)
                await hears(sound)
            await viewer.press("space")
            await hears("hh")
            assert dirt.heard(s="cp")
            await viewer.sees("sound off")


@pytest.mark.needs("ghci")
async def test_real_tidal_runs_a_stranger_s_haskell_only_with_consent(tmp_path):
    ran = tmp_path / "ran"
    scribe = Scribe(tmp_path / "set.jsonl").track(bpm=480).move("add", "d1", 's "bd"')
    scribe.note(
        r.Evaluated,
        code=f'twice <- writeFile "{ran}" "" >> return (2 :: Pattern Time)',
        kind="definition",
    )
    scribe.card().move("write", "d2", 'fast twice $ s "cp"').move("add", "d3", 's "hh"')
    with OscListener() as dirt:
        async with replaying(scribe.save(), player="ghci", port=dirt.port) as viewer:
            await viewer.press("s")
            await viewer.until(lambda: dirt.heard(s="bd"))
            await viewer.press("right", "A", "n")
            await viewer.until(lambda: len(dirt.heard(s="hh")) > 2)
            assert "2 statements of unknown Haskell left out" in viewer.text()
            assert not ran.exists()
            assert not dirt.heard(s="cp")
            await viewer.press("A")
            await viewer.sees("writeFile")
            while viewer.app.in_dialog:
                await viewer.press("y")
            await viewer.until(lambda: dirt.heard(s="cp"))
            assert ran.exists()


async def test_a_stranger_s_text_stays_text(tmp_path):
    text = "[bold red]x[/] \x1b]0;title\x07\x1b[2J\u202e"
    scribe = Scribe(tmp_path / "set.jsonl").track(text, style=text)
    scribe.offer(("model", 0.5), ("builtin", 0.5), heard=text, judge=text).card(text, surprise=text)
    scribe.move("write", text, f's "{text}"', text, reason=text).note(r.Bookmarked, label=text)
    async with replaying(scribe.save()) as viewer:
        for keys in ("right", "enter", "escape x", "escape f"):
            await viewer.press(*keys.split())
            await viewer.sees(re.escape("[bold red]x[/]"))
            assert not re.search("[\x07\x1b\u202e]", viewer.text())


async def test_any_action_at_any_step_of_a_busy_set(tmp_path):
    live = Rehearsal(tmp_path / "set.jsonl", settings={"music": {"bars_per_move": 2}})
    for _ in fidget(live, seed=9, commands=80):
        pass
    rng = Random(1)
    actions = [a.id for name in ("Moving", "Reading", "Practising") for a in ACTIONS[name]]
    async with replaying(live.path, size=(80, 24)) as viewer:
        app = viewer.app
        for step in app.recording.steps:
            app.go(step.index)
            assert f"bar {step.bar}" in viewer.text()
        for _ in range(30):
            await app.perform(rng.choice([*actions, "flip"]))
            assert viewer.text()
            if app.in_dialog:
                await viewer.press("escape")


@pytest.mark.needs("tmux")
def test_from_the_list_to_a_live_set_in_a_real_terminal():
    sets_folder().mkdir(parents=True)
    (sets_folder() / "broken.jsonl").write_bytes(FORMAT_1.read_bytes() + b"{oh\n")
    before, step = DEMO.read_bytes(), Recording(DEMO).steps[2]
    with Terminal("replay", "--tidal", "builtin", "--dirt", "none", "--record", "mine") as terminal:
        terminal.wait_for("(?s)recorded sets.*broken.*demo")
        terminal.press("Enter")
        terminal.wait_for(r"(?s)line\W+\d+\W+is\W+damaged")
        terminal.press("q")
        terminal.wait_for("recorded sets")
        terminal.press("Down", "Enter")
        terminal.wait_for("step 1/")
        terminal.press("Right", "Right", "T")
        terminal.wait_for(f"Play on from bar {step.bar}")
        terminal.press("y")
        terminal.wait_for(rf"bar {step.bar + 1} .* ASK")
        terminal.press("C-g")
        terminal.wait_for("HUSHED")
        terminal.press("C-q")
        assert terminal.exit_code() == 0
    assert Recording(sets_folder() / "mine.jsonl").steps[0].scene.lines == step.scene.lines
    assert DEMO.read_bytes() == before


def test_without_a_terminal_or_a_set_replay_says_what_to_do(tmp_path, capsys):
    assert jamtui("replay", "demo") == 2
    assert jamtui("replay", Scribe(tmp_path / "empty.jsonl").save()) == 1
    terminal, empty = capsys.readouterr().err.splitlines()
    assert "needs a terminal" in terminal
    assert "nothing was played" in empty
