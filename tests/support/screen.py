"""The live screen under Textual's Pilot, on the real engine with no sound."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

import msgspec
from textual.events import Key

from jamtui.config.settings import Settings
from jamtui.engine.client import EngineClient
from jamtui.engine.setup import Setup
from jamtui.sets.records import Record
from jamtui.ui.live.app import LiveApp
from jamtui.ui.live.session import Session
from tests.support.pictures import app_text

PATIENCE = 60


class RecordingClient(EngineClient):
    def __init__(self, setup):
        super().__init__(setup)
        self.sent, self.records = [], []
        self.subscribe(lambda event: isinstance(event, Record) and self.records.append(event))

    def send(self, command):
        self.sent.append(command)
        super().send(command)


def silent_engine(folder, *, file=None, seed=1, **sections):
    """`sections` are tables of config.toml, laid over a silent, fast set."""
    usual = {
        "music": {"bpm": 240, "bars_per_move": 1},
        "tidal": {"player": "builtin"},
        "dirt": {"target": "none"},
    }
    tables = {name: usual.get(name, {}) | sections.get(name, {}) for name in usual | sections}
    setup = Setup(
        settings=msgspec.convert(tables, Settings),
        seed=seed,
        journal=str(folder / "set.jsonl"),
        own_material=file is not None,
    )
    return RecordingClient(setup)


class Player:
    """Someone at the keyboard."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.client = app, pilot, app.session.client

    @property
    def view(self):
        return self.app.view

    @property
    def card(self):
        return self.app.session.choice.open_card

    def text(self):
        return app_text(self.app)

    def sent(self, kind):
        return [command for command in self.client.sent if isinstance(command, kind)]

    def records(self, kind):
        return [record for record in self.client.records if isinstance(record, kind)]

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        """All at once, as a paste or a very fast typist would."""
        for character in text:
            key = {"\n": "enter", " ": "space"}.get(character, character)
            self.app.post_message(Key(key, character))
        await self.pilot.pause()

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert self.app.crash is None
            assert time.monotonic() < deadline, f"waited in vain, with:\n{self.text()}"
            await asyncio.sleep(0.02)
        return value

    async def sees(self, pattern):
        return await self.until(lambda: re.search(pattern, self.text()))

    async def accept(self):
        """Reads the selected card, accepts it, and returns it."""
        card = await self.until(lambda: self.app.session.choice.was_read and self.card)
        await self.press("enter")
        await self.until(lambda: card not in self.view.cards)
        return card

    async def start_music(self):
        await self.accept()
        await self.until(lambda: self.view.now.heard())

    async def write(self, code):
        await self.press("i")
        await self.type(code)
        await self.press("ctrl+e")
        await self.sees("✓ sent")
        await self.press("escape")

    async def palette(self, words):
        await self.press("ctrl+p")
        await self.type(words)
        await self.press("enter")


@asynccontextmanager
async def at_the_screen(client, *, file=None, size=(120, 36)):
    app = LiveApp(Session(client, file))
    async with app.run_test(size=size) as pilot:
        yield Player(app, pilot)


@asynccontextmanager
async def playing(folder, *, file=None, size=(120, 36), **options):
    client = silent_engine(folder, file=file, **options)
    try:
        async with at_the_screen(client, file=file, size=size) as player:
            await player.until(lambda: player.view.player and (file or player.card))
            yield player
    finally:
        client.close()
