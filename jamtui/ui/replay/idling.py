"""Work that waits until the keys are still: measuring complexity, and collecting garbage."""

import asyncio
import gc
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jamtui.ui.replay.app import ReplayApp

SETTLE_SECONDS = 0.1
"""A step that is only passed through is not worth measuring."""
STILL_SECONDS = 3
_NEVER = 2**30


class Idling:
    def __init__(self, app: "ReplayApp") -> None:
        self._app = app
        self._stirred = asyncio.Event()

    def stir(self) -> None:
        self._stirred.set()

    async def run(self) -> None:
        # A full collection walks every cached pattern, which takes longer than a step may.
        thresholds = gc.get_threshold()
        gc.freeze()
        gc.set_threshold(*thresholds[:2], _NEVER)
        gc.enable()
        try:
            while await self._stirred.wait():
                self._stirred.clear()
                await asyncio.sleep(SETTLE_SECONDS)
                await self._measure()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stirred.wait(), STILL_SECONDS)
                if not self._stirred.is_set():
                    gc.collect()
        finally:
            gc.set_threshold(*thresholds)

    async def _measure(self) -> None:
        """The step's complexity, then that of the rest of its track, the nearest first."""
        app, here = self._app, self._app.cursor.step
        for step in sorted(
            app.recording.track(here.track), key=lambda s: abs(s.index - here.index)
        ):
            # Under a dialog, each repaint would be one of the whole screen.
            if self._stirred.is_set() or app.in_dialog:
                return
            if await app.timeline.measure(step):
                app.show_header()
                app.timeline.redraw()
