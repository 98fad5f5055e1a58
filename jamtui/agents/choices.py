"""Checks `--model`, `--judge` and the voice, and imports no more than they need."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from jamtui.config.settings import AgentSettings

if TYPE_CHECKING:
    from jamtui.agents.models.panel import Panel


def open_panel(
    settings: AgentSettings, clock: Callable[[], float] = time.monotonic
) -> "Panel | None":
    """None if all is built-in. Raises JamError for a wrong value, or a missing key or program."""
    if settings.voice != "off":
        from jamtui.agents.voice import Voice

        Voice(settings.voice)
    if (settings.model, settings.judge) == ("none", "builtin"):
        return None
    from jamtui.agents.models.panel import Panel

    return Panel(settings, clock)
