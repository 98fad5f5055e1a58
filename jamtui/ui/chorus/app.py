"""The Chorus screen: a person's seat at a game, and stepping through a finished one."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from jamtui.config.settings import Settings
from jamtui.errors import JamError
from jamtui.sound.player import Dropped, Notice, Report
from jamtui.studio.chorus.game import BarPlayed, Game
from jamtui.studio.chorus.loop import Loop
from jamtui.studio.chorus.music import piece_of
from jamtui.studio.chorus.rules import MOST_NOTED, MOST_SAID, STEPS, VOICES
from jamtui.studio.chorus.sketch import Sketch
from jamtui.studio.chorus.table import Seat
from jamtui.studio.chorus.weaver import woven_bar
from jamtui.text import one_line
from jamtui.ui.base import STYLESHEET, BaseApp
from jamtui.ui.canvas import entitle
from jamtui.ui.chorus.actions import ACTIONS, FOOTERS, LOOKING, WRITING
from jamtui.ui.chorus.board import Board, Overview
from jamtui.ui.chorus.panels import Heading, Scores, Talk
from jamtui.ui.chorus.view import sketch_view, turn_view
from jamtui.ui.dialogs import Confirm, Prompt
from jamtui.ui.keys import MAIN
from jamtui.ui.pages import prose
from jamtui.ui.rows import inked

Play = Callable[[Seat], Awaitable[None]]
"""Plays the game to its end, with this in every human seat."""

TICK = 1 / 20
ROWS_FOR_OVERVIEW = 30


class ChorusApp(BaseApp):
    CSS_PATH = [STYLESHEET, Path(__file__).with_name("chorus.tcss")]  # type: ignore[assignment]  # noqa: RUF012

    def __init__(self, game: Game, settings: Settings, play: Play | None = None) -> None:
        """Without `play` the game is only looked at."""
        super().__init__(settings, ACTIONS)
        self.game, self._play = game, play
        self.sketch: Sketch | None = None
        self.failure: JamError | None = None
        self.playing, self._one_bar = True, False
        self._turns, self._voice = min(1, game.turn), len(VOICES) - 1
        self._view = turn_view(game, self._turns, self._voice)
        self._committed = asyncio.Event()
        self._keyboard = asyncio.Lock()
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._heading, self._board = Heading(self._view), Board(self._view)
        self._scores, self._talk = Scores(self._view), Talk(self._view)
        self._overview = Overview(self._view)
        side = Container(self._scores, self._talk, id="side")
        self._table = Container(self._board, side, id="table")
        self._panels = (self._heading, self._board, self._scores, self._talk, self._overview)
        self.sound = Loop(settings, self._reports.put)

    def compose(self) -> ComposeResult:
        self._fit(self.size.height)
        yield from (self._heading, self._table, self._overview, self.footer)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size.height)

    def _fit(self, rows: int) -> None:
        self._overview.display = rows >= ROWS_FOR_OVERVIEW
        self._table.set_class(self._overview.display, "-roomy")

    def on_mount(self) -> None:
        self.show()
        self.set_interval(TICK, self._tick)
        if self._play:
            self.run_worker(self._play_out(self._play))

    async def _play_out(self, play: Play) -> None:
        try:
            await play(self._take_turn)
        except JamError as error:
            self.failure = error
            self.exit()
        self._play, self._turns = None, self.game.turn
        self.show()

    async def _take_turn(self, game: Game, voice: int) -> BarPlayed:
        """Several people share the keyboard, one after another."""
        async with self._keyboard:
            self.sketch = sketch = Sketch(
                game, voice, game.turn, degree=game.setup.roots[game.turn]
            )
            self._voice = voice
            self._committed.clear()
            self.show()
            await self._committed.wait()
            return sketch.played()

    def scopes(self) -> Sequence[str]:
        if self.sketch:
            return WRITING, MAIN
        return (MAIN,) if self._play else (LOOKING, MAIN)

    async def perform(self, action_id: str) -> None:
        scope = self.keymap.actions[action_id].scope
        if scope in (WRITING, LOOKING) and scope not in self.scopes():
            self.say(f"that works while {scope}")
            return
        await super().perform(action_id)
        self.show()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if self.sketch:
            self.sketch.step, self.sketch.degree = event.step, event.degree
            self.sketch.toggle()
            self.show()

    def commit(self) -> None:
        self.sketch = None
        self._committed.set()

    def suggest(self) -> None:
        if sketch := self.sketch:
            before = [bars[: sketch.target] for bars in self.game.grid]
            sketch.write(woven_bar(self.game.setup, before, sketch.voice))

    async def ask_what_to_say(self) -> None:
        if self.game.start.talk:
            await self._ask_for(
                "say", f"The others read it next turn. Up to {MOST_SAID} characters.", MOST_SAID
            )
        else:
            self.say("talk is off in this game")

    def ask_for_notes(self) -> Awaitable[None]:
        return self._ask_for("notes", "No other seat sees them.", MOST_NOTED)

    def _ask_for(self, field: str, hint: str, most: int) -> Awaitable[None]:
        sketch = self.sketch

        def keep(text: str) -> None:
            setattr(sketch, field, one_line(text, most))
            self.show()

        return self.open(Prompt(field, hint, getattr(sketch, field)), keep)

    def look(self, turns: int = 0, voices: int = 0) -> None:
        self._turns = min(self.game.turn, max(1, self._turns + turns))
        self._voice = min(len(VOICES) - 1, max(0, self._voice + voices))

    def set_playing(self, playing: bool) -> None:
        self.playing = playing
        self.sound.stop()

    def toggle_one_bar(self) -> None:
        self._one_bar = not self._one_bar
        self.set_playing(True)

    async def leave(self) -> None:
        if self._play:
            words = inked("The finished turns are kept, but the game cannot be taken up again.")
            await self.open(Confirm("leave the game?", prose(words)), lambda _: self.exit())
        else:
            self.exit()

    def show(self) -> None:
        if self.sketch:
            self._view = sketch_view(self.sketch)
        elif not self._play:
            self._view = turn_view(self.game, self._turns, self._voice)
        view, setup = self._view, self.game.setup
        self._heading.state = self._state()
        unseen = "the others are shown holding" if view.sketch else ""
        is_edit = view.sketch and view.bar < self.game.turn
        entitle(
            self._board,
            f"{VOICES[view.voice]} ({self.game.seat_name(view.voice)}) · "
            f"bar {view.bar + 1} · {setup.chords[view.bar]}",
            f"an edit: bar {self.game.turn + 1} will hold" if is_edit else unseen,
        )
        entitle(self._scores, *(("if committed", "against a hold") if view.sketch else ("score",)))
        entitle(self._talk, "talk")
        entitle(self._overview, "the piece")
        hints = FOOTERS.get(self.scopes()[0], (("quit", "quit"),))
        hints = tuple((i, "play" if i == "play" and not self.playing else w) for i, w in hints)
        self.footer.show(self.hints(*hints), self.hints(("help", "help")))
        for panel in self._panels:
            panel.view = view
            panel.redraw()
        if self.playing:
            grid = [bars[view.bar : view.bar + 1] if self._one_bar else bars for bars in view.grid]
            self.sound.play(piece_of(grid, setup))

    def _state(self) -> str:
        bars = self.game.setup.bars
        if self.sketch:
            return f"turn {self.game.turn + 1} of {bars}: your move"
        if self._play:
            return "waiting for the other seats"
        return f"{'final score' if self._turns == bars else 'replay'}: turn {self._turns} of {bars}"

    def _tick(self) -> None:
        while not self._reports.empty():
            match self._reports.get():
                case Notice(text, level) if level != "info":
                    self.say(text, level)
                case Dropped(why=why):
                    self.say(why, "error")
        position, label = self.sound.position(), self.sound.label if self.playing else "paused"
        first = self._view.bar if self._one_bar else 0
        playhead = None if position is None else int((first + position) * STEPS)
        if label != self._heading.sound:
            self._heading.sound = label
            self.show()
        if playhead != self._board.playhead:
            for panel in (self._heading, self._board, self._overview):
                panel.playhead = playhead
                panel.redraw()


def run_chorus(game: Game, settings: Settings, play: Play | None = None) -> None:
    app = ChorusApp(game, settings, play)
    with closing(app.sound):
        app.run()
    if app.failure:
        raise app.failure
