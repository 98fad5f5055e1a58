"""The live screen: lays out the widgets, and keeps them in step with the engine."""

import asyncio
import gc
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Container
from textual.worker import WorkerFailed

from jamtui.engine.commands import AnyCommand
from jamtui.engine.events import Ended, Pulse, Reply, View
from jamtui.sets.records import Record
from jamtui.sets.story import Entry
from jamtui.ui.base import BaseApp
from jamtui.ui.canvas import Canvas
from jamtui.ui.keyboard import Typing
from jamtui.ui.keys import EDITOR, MAIN
from jamtui.ui.live.actions import ACTIONS, CARDS, FILE, FOOTERS
from jamtui.ui.live.conducting import Conducting
from jamtui.ui.live.deciding import Deciding
from jamtui.ui.live.editing import Editing
from jamtui.ui.live.hints import Hints
from jamtui.ui.live.inbox import Inbox
from jamtui.ui.live.lines import Lines
from jamtui.ui.live.reading import Reading
from jamtui.ui.live.scratchpad import Scratchpad
from jamtui.ui.live.session import Session
from jamtui.ui.steps import STEPS
from jamtui.ui.widgets.bars import Notices, without_folders
from jamtui.ui.widgets.cards import Cards
from jamtui.ui.widgets.header import Header
from jamtui.ui.widgets.phases import PhaseStrip
from jamtui.ui.widgets.program import Program

FASTEST_TICK = 1 / 20
SLOWEST_TICK = 1 / 4


class LiveApp(BaseApp):
    def __init__(self, session: Session) -> None:
        super().__init__(replace(session.client.setup.settings, screen=session.screen), ACTIONS)
        self.session = session
        self.view: View = View()
        self.pulse = session.client.pulse
        self.crash: BaseException | None = None
        self.first_run = Hints(self.keymap)
        self.header, self.phases, self.notices = Header(), PhaseStrip(), Notices()
        self.program, self.cards = Program(), Cards()
        self.deciding: Deciding = Deciding(self)
        self.editing: Editing = Editing(self)
        self.lines: Lines = Lines(self)
        self.conducting: Conducting = Conducting(self)
        self.reading: Reading = Reading(self)
        self.scratchpad: Scratchpad = Scratchpad(self)
        self._inbox = Inbox(partial(self.call_later, self._receive))
        self._unsubscribe: Callable[[], object] = tuple

    @property
    def stage(self) -> bool:
        return self.session.screen.stage

    def compose(self) -> ComposeResult:
        self.show()  # so that the first frame is laid out as the second will be
        yield from (self.header, self.phases, self.program, self.notices)
        panels = (self.cards, self.scratchpad.list, self.editing.editor, self.reading.log)
        yield Container(*panels, id="deck")
        yield self.footer

    async def on_mount(self) -> None:
        self._unsubscribe = self.session.client.subscribe(self._inbox.put)
        self.session.on_press = partial(self.call_later, self.perform)
        await self._receive()
        self.reading.report(self.theme_faults)
        self.scratchpad.follow()
        self.run_worker(self._keep_time())

    def on_unmount(self) -> None:
        self._unsubscribe()
        self.session.on_press = None
        self.session.screen = replace(self.session.screen, theme=self.theme)
        self.editing.keep_draft()

    def send(self, command: AnyCommand) -> None:
        self.session.client.send(command)

    def scopes(self) -> Sequence[str]:
        if self.editing.is_open:
            return (EDITOR,)
        return (FILE if self.scratchpad.is_open else CARDS, MAIN)

    async def take_typing(self, event: Typing) -> None:
        if self.editing.is_open:
            await self.editing.editor.take(event)

    def dialog_closed(self) -> None:
        self.session.choice.wait_to_be_read()
        self.call_later(self.conducting.ask_consent)

    def say(self, text: str, ink: str = "") -> None:
        super().say(without_folders(text) if self.stage else text, ink)

    def toggle_stage(self) -> None:
        self.session.screen = replace(self.session.screen, stage=not self.stage)
        self.show()

    def show(self) -> None:
        """Bring every widget up to date. Each repaints only the rows that differ."""
        view, stage, scope = self.view, self.stage, self.scopes()[0]
        self.screen_stack[0].set_class(stage, "-stage")
        self.header.show(view, stage=stage)
        self.phases.show(view.now if view.now.plan else view.next)
        if stage:
            self.notices.show([without_folders(warning) for warning in view.warnings])
        else:
            self.notices.show(view.warnings, self.first_run.row() if scope == CARDS else ())
        card = self.session.choice.open_card if scope == CARDS else None
        self.program.show(view, selected=self.lines.selected, card=card, stage=stage)
        self.cards.display = scope == CARDS
        self.cards.show(view, self.session.choice.selected, stage=stage)
        self.scratchpad.show(visible=scope == FILE)
        entries = [entry for entry in FOOTERS[scope] if entry[0] != "blocks" or self.session.file]
        pinned = [("hush", "hush")] + ([] if scope == EDITOR else [("help", "help")])
        self.footer.show(
            () if stage and scope == CARDS else self.hints(*entries), self.hints(*pinned)
        )

    async def on_canvas_picked(self, event: Canvas.Picked) -> None:
        match event.target:
            case Entry() as entry:
                await self.reading.open_entry(entry)
            case str(channel):
                self.lines.selected = channel
            case int(card) if event.canvas is self.cards:
                self.session.choice.pick(card)
            case int(index):
                self.scratchpad.index = index
        self.show()

    async def _receive(self) -> None:
        records = []
        for event in self._inbox.take():
            match event:
                case Record():
                    records.append(event)
                case Pulse():
                    self.pulse = event
                    self._tick()
                case View():
                    self.view = event
                    self.session.choice.update(event)
                    self.show()
                    await self.conducting.ask_consent()
                case Reply():
                    self.editing.answered(event)
                    self.scratchpad.answered(event)
                case Ended():
                    self.exit()
        self.reading.record(records)

    async def _keep_time(self) -> None:
        """Wake once for each step of the playhead, just as it begins."""
        self.set_timer(1, self._settle)
        while True:
            to_go = 1 - self._tick() * STEPS % 1
            pace = self.pulse.bars_per_second * STEPS
            wait = to_go / pace + 0.002 if pace else SLOWEST_TICK
            await asyncio.sleep(min(max(wait, FASTEST_TICK), SLOWEST_TICK))

    def _tick(self) -> float:
        position, offset = self.pulse.position_at(time.time()), self.pulse.cycle_offset
        # A fresh pulse may be a hair behind the last one; the playhead must not twitch back.
        if 0 < self.program.position - position < 1 / STEPS:
            position = self.program.position
        self.header.move_to(position, self._inbox.levels)
        self.phases.move_to(position)
        self.program.move_to(position, offset)
        self.cards.move_to(position, offset)
        return position

    async def _settle(self) -> None:
        """Once the first card is up, do what would otherwise delay a later key."""
        await self.editing.editor.prepare()
        import_module("jamtui.ui.picker")
        gc.freeze()

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or (error.error if isinstance(error, WorkerFailed) else error)
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        # `run_live` reports it and starts again, so no traceback is left on the terminal.
        self._close_messages_no_wait()
