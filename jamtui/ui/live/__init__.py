"""The live screen. Importing this package does not import Textual; `run_live` does."""

import os
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jamtui.config.folders import cache_folder
from jamtui.config.settings import Settings
from jamtui.engine.client import EngineClient
from jamtui.engine.commands import Editing, Note
from jamtui.errors import JamError, UsageError
from jamtui.remote.handle import Remote
from jamtui.text import one_line
from jamtui.ui.keys import actions_in, check_keys
from jamtui.ui.live.actions import ACTIONS
from jamtui.ui.live.session import Session
from jamtui.ui.themes import load_themes

MOST_CRASHES = 3
CRASH_SECONDS = 5
ESCAPE_MILLISECONDS = "40"
FRAMES_A_SECOND = "240"


def check_screen_settings(settings: Settings) -> None:
    """Refuse keys or a theme that the screen could not use, before any sound starts."""
    screens = [ACTIONS]
    # One table holds every screen's keys. The others are imported only if it has some of theirs.
    if settings.keys.keys() - actions_in(ACTIONS).keys():
        from jamtui.ui.chorus.actions import ACTIONS as CHORUS_ACTIONS
        from jamtui.ui.replay.actions import ACTIONS as REPLAY_ACTIONS

        screens += [REPLAY_ACTIONS, CHORUS_ACTIONS]
    check_keys(screens, settings.keys)
    themes, name = load_themes(), settings.screen.theme.lower()
    if name not in themes.by_name:
        fault = next((fault for fault in themes.faults if f"{name}.toml:" in fault.lower()), None)
        known = ", ".join(sorted(themes.by_name))
        raise UsageError(fault or f"there is no theme `{one_line(name, 40)}`; choose from {known}")


def run_live(
    client: EngineClient,
    *,
    file: Path | None = None,
    attach: Callable[[Remote], None] | None = None,
) -> None:
    """Show the set until it ends or the performer quits. A screen that fails is replaced."""
    # Textual reads this once, on import. A key pressed sooner after escape swallows the escape.
    os.environ.setdefault("ESCDELAY", ESCAPE_MILLISECONDS)
    # Textual waits for its next frame before it paints, so more frames show a key sooner.
    os.environ.setdefault("TEXTUAL_FPS", FRAMES_A_SECOND)
    from jamtui.ui.live.app import LiveApp

    session = Session(client, file)
    if attach:
        attach(session.remote)
    crashes: deque[float] = deque(maxlen=MOST_CRASHES)
    while True:
        app = LiveApp(session)
        app.run()
        if app.crash is None or client.ended:
            return
        client.send(Editing(open=False))
        cause = one_line(f"{type(app.crash).__name__}: {app.crash}", 120)
        report = _write_report(app.crash)
        crashes.append(time.monotonic())
        if len(crashes) == MOST_CRASHES and crashes[-1] - crashes[0] < CRASH_SECONDS:
            raise JamError(
                f"the screen keeps failing ({cause}; see {report}); "
                "`jamtui --resume --headless` carries on without it"
            )
        told = f"the screen failed and was restarted ({cause}); see {report}"
        client.send(Note("jamtui", told, "warning"))


def _write_report(error: BaseException) -> Path:
    path = cache_folder() / "screen-crash.txt"
    # A full disk must not turn a restart into an exit.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
    return path
