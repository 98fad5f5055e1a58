"""The drill: stop before each move, ask what you would play, then show what was played."""

from typing import TYPE_CHECKING

from jamtui.sets.practice import QUESTIONS, Answer, Report, answer, drill_report
from jamtui.ui.pages import table
from jamtui.ui.rows import inked

if TYPE_CHECKING:
    from jamtui.ui.replay.app import ReplayApp

_LABEL_CELLS = 20


class Drill:
    def __init__(self, app: "ReplayApp") -> None:
        self._app = app
        self.is_on = False
        self._answers: dict[int, Answer] = {}

    @property
    def given(self) -> Answer | None:
        """The answer to this step's question."""
        return self._answers.get(self._app.cursor.index) if self.is_on else None

    @property
    def is_asking(self) -> bool:
        return self.is_on and not self.given and bool(QUESTIONS.passes(self._app.cursor.step))

    @property
    def report(self) -> Report:
        return drill_report(list(self._answers.values()))

    @property
    def tally(self) -> str:
        matches = sum(given.matches for given in self._answers.values())
        return f"{matches} of {len(self._answers)} alike"

    def start(self) -> None:
        """From the next step, since this one has been seen."""
        if (index := self._next_question()) is None:
            self._app.say("no choice is left to ask about; go back to an earlier step")
            return
        self.is_on, self._answers = True, {}
        self._app.listening.is_playing = False
        self._app.go(index)

    def answer(self) -> None:
        app = self._app
        if self.is_asking and app.selected_card is not None:
            self._answers[app.cursor.index] = answer(app.cursor.step, app.selected_card)
            app.go(app.cursor.index, on_the_clock=True)

    async def ask_next(self) -> None:
        if (index := self._next_question()) is None:
            await self.finish()
        elif self.is_on:
            self._app.go(index)

    async def finish(self) -> None:
        from jamtui.ui.dialogs import Reader

        self.is_on = False
        self._app.go(self._app.cursor.index, on_the_clock=True)
        if pairs := [(inked(label, "muted"), inked(found)) for label, found in self.report]:
            card = Reader(
                "report card", lambda width: table(pairs, _LABEL_CELLS, width), wide=False
            )
            await self._app.open(card)

    def _next_question(self) -> int | None:
        cursor = self._app.cursor
        wanted = cursor.filter._replace(
            passes=lambda s: QUESTIONS.passes(s) and cursor.filter.passes(s)
        )
        return cursor.by_step(1, wanted)
