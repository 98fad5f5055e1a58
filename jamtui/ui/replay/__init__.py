"""The replay screen. Importing this package does not import Textual; `run_replay` does."""

import gc
import os
from pathlib import Path
from typing import NamedTuple

from jamtui.config.settings import Settings
from jamtui.errors import JamError
from jamtui.sets.practice import Report
from jamtui.sets.recording import Recording
from jamtui.sets.step import Step
from jamtui.ui.live import ESCAPE_MILLISECONDS


class Outcome(NamedTuple):
    path: Path
    taken_over: Step | None
    report: Report
    """Of the last drill."""


def playable(path: Path) -> Recording:
    recording = Recording(path)
    if not recording.steps:
        raise JamError(f"nothing was played in {path}, so there is nothing to replay")
    return recording


def run_replay(
    recording: Recording | None, settings: Settings, *, trust: bool = False
) -> Outcome | None:
    """Without a recording, the user picks one. None if they pick none."""
    # A live set that takes over runs on the Textual that is imported here.
    os.environ.setdefault("ESCDELAY", ESCAPE_MILLISECONDS)
    while True:
        if recording is None:
            from jamtui.ui.replay.shelf import ShelfApp

            shelf = ShelfApp(settings)
            shelf.run()
            if (recording := shelf.picked) is None:
                return None
        # Collecting would only hold up the first paint. The screen turns it on again.
        gc.disable()
        from jamtui.ui.replay.app import ReplayApp

        app = ReplayApp(recording, settings, trust=trust)
        try:
            app.run()
        finally:
            app.listening.close()
        if app.return_code:
            raise JamError(f"the screen failed; `jamtui export {recording.path}` needs none")
        if not app.wants_another:
            return Outcome(recording.path, app.taken_over, app.drill.report)
        recording = None
