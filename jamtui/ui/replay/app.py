"""The replay screen: the live screen's widgets, showing one step of a recorded set."""

from collections.abc import Awaitable, Sequence

from textual.app import ComposeResult
from textual.containers import Container

from jamtui.config.settings import Settings
from jamtui.engine.events import Card, View
from jamtui.music.complexity import target
from jamtui.music.program import Scene
from jamtui.sets.cursor import Cursor
from jamtui.sets.recording import Recording
from jamtui.sets.step import Step
from jamtui.sets.story import Entry
from jamtui.text import counted, one_line
from jamtui.ui.base import STYLESHEET, BaseApp
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.keys import MAIN
from jamtui.ui.pages import prose
from jamtui.ui.replay.actions import ACTIONS, ANSWERED, ASKING, FOOTERS, STEPPING
from jamtui.ui.replay.cards import cards_of, question_cards
from jamtui.ui.replay.drill import Drill
from jamtui.ui.replay.idling import Idling
from jamtui.ui.replay.listening import Listening
from jamtui.ui.replay.moving import Moving
from jamtui.ui.replay.reading import Reading, log_up_to
from jamtui.ui.replay.timeline import Timeline
from jamtui.ui.rows import inked
from jamtui.ui.widgets.bars import Notices
from jamtui.ui.widgets.cards import Cards
from jamtui.ui.widgets.header import Header
from jamtui.ui.widgets.listing import selectable
from jamtui.ui.widgets.log import AgentLog
from jamtui.ui.widgets.program import Program

TICK_SECONDS = 1 / 12


class ReplayApp(BaseApp):
    CSS_PATH = [STYLESHEET, "replay.tcss"]  # type: ignore[assignment]  # noqa: RUF012

    def __init__(self, recording: Recording, settings: Settings, *, trust: bool = False) -> None:
        super().__init__(settings, ACTIONS)
        self.recording: Recording = recording
        self.cursor = Cursor(recording)
        self.flipped = self.wants_another = False
        self.selected_card: int | None = None
        self.selected_line: str | None = None
        self.taken_over: Step | None = None
        self.header, self.timeline, self.notices = Header(), Timeline(recording), Notices()
        self.program, self.cards, self.story = Program(), Cards(), AgentLog()
        entitle(self.story, "log")
        self._idling = Idling(self)
        self.moving: Moving = Moving(self)
        self.reading: Reading = Reading(self)
        self.drill: Drill = Drill(self)
        self.listening: Listening = Listening(self, settings, trust=trust)

    @property
    def is_before(self) -> bool:
        return self.flipped or self.drill.is_asking

    @property
    def scene(self) -> Scene:
        """What is shown and heard."""
        return self.cursor.step.before if self.is_before else self.cursor.step.scene

    def compose(self) -> ComposeResult:
        self.go(0)
        yield from (self.header, self.timeline, self.program, self.notices)
        yield Container(self.cards, self.story, id="deck")
        yield self.footer

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._tick)
        self.run_worker(self._idling.run())

    def scopes(self) -> Sequence[str]:
        drill = self.drill
        return (ASKING if drill.is_asking else ANSWERED if drill.is_on else STEPPING, MAIN)

    def dialog_closed(self) -> None:
        self._idling.stir()

    def go(self, index: int, *, on_the_clock: bool = False) -> None:
        """Unless `on_the_clock`, the clock and the sound start again from that step."""
        self.cursor.index, self.flipped = index, False
        step = self.cursor.step
        if self.drill.is_asking:
            self.selected_card = question_cards(step, None)[0].id
        else:
            self.selected_card = step.changes[0].card
            self.selected_line = next(iter(step.channels), self.selected_line)
        (self.listening.carry_on if on_the_clock else self.listening.restart)()
        self.show()
        self._idling.stir()

    def flip(self) -> None:
        self.flipped = not self.flipped and not self.drill.is_asking
        self.listening.is_playing = False
        if self.listening.has_sound:
            self.listening.carry_on()
        else:
            self.listening.restart()
        self.show()

    def choose_card(self, way: int) -> None:
        ids = [card.id for card in self._cards()]
        place = ids.index(self.selected_card) if self.selected_card in ids else 0
        self.selected_card = ids[max(0, min(len(ids) - 1, place + way))]
        self.show()

    def choose_line(self, way: int) -> None:
        scene = self.scene
        lines = [name for name in selectable(View(now=scene)) if name in scene.lines]
        if lines:
            here = self.selected_line
            place = lines.index(here) + way if here in lines else min(way, 0)
            self.selected_line = lines[place % len(lines)]
            self.show()

    def ask_to_take_over(self) -> Awaitable[None]:
        from jamtui.ui.dialogs import Confirm

        step = self.recording.steps[max(0, self.cursor.index - self.is_before)]

        def leave(_yes: bool) -> None:
            self.taken_over = step
            self.exit()

        told = f"Play on from bar {step.bar}, as a new set? This one is kept."
        return self.open(Confirm("take over", prose(inked(told))), leave)

    def open_another(self) -> None:
        self.wants_another = True
        self.exit()

    def show(self) -> None:
        step, scene, asking = self.cursor.step, self.scene, self.drill.is_asking
        # Placed first, or the program would be laid out for the old bar and again for the new.
        self.program.position, self.program.cycle_offset = self._position(), step.cycle_offset
        self.program.show(View(now=scene, next=scene), selected=self.selected_line)
        table = View(now=step.before, next=step.before, cards=tuple(self._cards()), blind=asking)
        self.cards.show(table, self.selected_card, title=self._title())
        self.cards.move_to(step.position, step.cycle_offset)
        self.story.show(log_up_to(self.recording, step, landed=not asking))
        if (offer := step.offer) and offer.heard and not asking:
            self.story.add([Entry(step.bar, "Model", f"heard: {one_line(offer.heard, 600)}")])
        self.show_header()
        self.notices.show(self._warnings())
        self.footer.show(self.hints(*FOOTERS[self.scopes()[0]]), self.hints(("help", "help")))
        self._place()

    async def on_canvas_picked(self, event: Canvas.Picked) -> None:
        match event.target:
            case Step(index=index):
                self.go(index)
            case Entry(exchange=int(number)) if number in self.recording.exchanges:
                await self.reading.exchange(self.recording.exchanges[number])
            case str(channel):
                self.selected_line = channel
            case int(card):
                self.selected_card = card
        self.show()

    def _cards(self) -> list[Card]:
        step, given = self.cursor.step, self.drill.given
        if self.drill.is_asking:
            return question_cards(step, self.selected_card)
        return cards_of(step, self.selected_card, picked=given.offer.chosen if given else None)

    def _title(self) -> str:
        step, wanted = self.cursor.step, self.cursor.filter.name
        if self.drill.is_asking:
            return f"bar {step.bar}: what would you play?"
        if given := self.drill.given:
            verdict = "the same as yours" if given.matches else "not yours"
            return f"{step.who}: {verdict} · {self.drill.tally}"
        marks = [f"⚑ {bookmark.label}".strip() for bookmark in step.bookmarks[:1]]
        place = f"step {step.index + 1}/{len(self.recording.steps)}"
        return " · ".join([place, step.who, *marks, *([f"only {wanted}"] if wanted else [])])

    def _warnings(self) -> list[str]:
        if not (count := len(self.listening.left_out)):
            return []
        key = self.keymap.label("allow")
        return [
            f"{counted(count, 'statement')} of unknown Haskell left out; {key} to read and allow"
        ]

    def show_header(self) -> None:
        listening, scene = self.listening, self.scene
        measured = self.timeline.complexities.get(self.cursor.index - self.is_before)
        view = View(
            now=scene,
            next=self.cursor.step.scene,
            complexity=measured or 0,
            target=0 if measured is None else target(scene),
            player=(listening.status.player or "starting…") if listening.has_sound else "sound off",
            dirt=listening.status.dirt if listening.has_sound else "",
        )
        states = (
            ("BEFORE", self.flipped),
            ("DRILL", self.drill.is_on),
            ("PLAYING", listening.is_playing),
            ("REPLAY", True),
        )
        self.header.show(view, badge=next(word for word, holds in states if holds))

    def _tick(self) -> None:
        listening, recording = self.listening, self.recording
        if listening.is_playing:
            if listening.position >= recording.end:
                listening.is_playing = False
                self.go(len(recording.steps) - 1)
                listening.hush()
                self.say("that is the end of the set")
            elif (index := recording.index_at(listening.position)) > self.cursor.index:
                self.go(index, on_the_clock=True)
        if listening.is_playing or listening.has_sound:
            self._place()

    def _position(self) -> float:
        return max(self.listening.position, self.cursor.step.position)

    def _place(self) -> None:
        step, position = self.cursor.step, self._position()
        self.header.move_to(position)
        self.program.move_to(position, step.cycle_offset)
        self.timeline.show(step, position if self.listening.is_playing else step.position)
