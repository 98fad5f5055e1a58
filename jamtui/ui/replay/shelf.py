"""The list of recorded sets, for `jamtui replay` with no set named."""

from pathlib import Path

from textual.app import ComposeResult

from jamtui.config.settings import Settings
from jamtui.errors import JamError
from jamtui.sets.recording import Recording
from jamtui.sets.shelf import shelf
from jamtui.text import one_line
from jamtui.ui import rows as r
from jamtui.ui.base import BaseApp
from jamtui.ui.dialogs import Reader
from jamtui.ui.pages import prose
from jamtui.ui.picker import Option, Picker
from jamtui.ui.replay import playable
from jamtui.ui.replay.actions import QUIT
from jamtui.ui.rows import inked


class ShelfApp(BaseApp):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, {"Leaving": (QUIT,)})
        self.picked: Recording | None = None

    def compose(self) -> ComposeResult:
        yield from ()

    async def on_mount(self) -> None:
        await self._list()

    async def _list(self) -> None:
        spines = shelf()
        column = min(24, max(len(spine.path.stem) for spine in spines)) + 2
        options = [
            Option(
                spine.path,
                r.fitted(inked(one_line(spine.path.stem, column - 2), "bold"), column)
                + inked(spine.opening),
                inked(spine.when, "muted"),
            )
            for spine in spines
        ]
        await self.open(Picker("recorded sets", options, wide=True), self._read, self.exit)

    async def _read(self, path: Path) -> None:
        try:
            self.picked = playable(path)
        except JamError as error:
            why = Reader("that set cannot be replayed", prose(inked(one_line(str(error), 2000))))
            await self.open(why, otherwise=self._list)
        else:
            self.exit()
