"""What outlives any one screen, so that a restart loses nothing."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from jamtui.engine.client import EngineClient
from jamtui.engine.commands import Hush
from jamtui.remote.handle import Remote
from jamtui.ui.keys import actions_in
from jamtui.ui.live.actions import ACTIONS
from jamtui.ui.live.choice import Choice

HISTORY_KEPT = 200


class Session:
    def __init__(self, client: EngineClient, file: Path | None = None) -> None:
        self.client = client
        self.file = file
        self.screen = client.setup.settings.screen
        """The screen's settings, as the performer has since changed them."""
        self.choice = Choice()
        self.history: deque[str] = deque(maxlen=HISTORY_KEPT)
        """What has been typed in the editor."""
        self.remote = Remote(list(actions_in(ACTIONS)), self._press)
        self.on_press: Callable[[str], object] | None = None
        """Set by the screen that is up."""

    def _press(self, action_id: str) -> None:
        if action_id == "hush":
            self.client.send(Hush())
        elif on_press := self.on_press:
            on_press(action_id)
