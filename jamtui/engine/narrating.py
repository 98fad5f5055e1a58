"""The Narrator's line at each turn of the arc: in the log, and aloud if a voice is set."""

from collections import deque
from functools import partial
from queue import SimpleQueue
from random import Random

from jamtui.agents.builtin import narrator
from jamtui.engine.models import Models
from jamtui.engine.session import Session
from jamtui.music.program import Scene
from jamtui.sets.records import Noted

BARS_TO_ANSWER = 4
LINES_RECALLED = 3


class Narrating:
    def __init__(self, session: Session, models: Models) -> None:
        self._session, self._models = session, models
        self._said: deque[str] = deque(maxlen=LINES_RECALLED)
        self._problems: SimpleQueue[str] = SimpleQueue()
        self._voice = None
        if session.settings.agents.voice != "off":
            from jamtui.agents.voice import Voice

            self._voice = Voice(session.settings.agents.voice, self._problems.put)

    def tick(self) -> None:
        if self._voice and self._session.fold.now.hushed:
            self._voice.hush()
        while not self._problems.empty():
            self._session.ledger.note("Narrator", self._problems.get(), "warning")

    def turned(self, scene: Scene) -> None:
        if gateway := self._models.model_for("Narrator"):
            from jamtui.agents.models.narrator import narrate

            call = partial(narrate, gateway, scene, list(self._said))
            self._models.ask("Narrator", call, BARS_TO_ANSWER, partial(self._say, scene))
        else:
            self._say(scene, None, ())

    def close(self) -> None:
        if self._voice:
            self._voice.close()

    def _say(self, scene: Scene, line: str | None, exchanges: tuple[int, ...]) -> None:
        session = self._session
        dice = Random(f"{session.setup.seed}/narrator/{scene.progress.since}")
        self._said.append(text := line or narrator.narrate(scene, dice))
        exchange = exchanges[-1] if line else None
        session.ledger.write(Noted(who="Narrator", text=text, exchange=exchange))
        if self._voice and session.fold.now.heard():
            self._voice.say(text)
