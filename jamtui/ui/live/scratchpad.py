"""The performer's .tidal file: its blocks, kept up with each save. Only a key fires one."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from jamtui.config.files import read_text
from jamtui.engine.commands import Evaluate
from jamtui.engine.events import Reply
from jamtui.errors import JamError
from jamtui.pattern.blocks import Block, split_blocks
from jamtui.ui.widgets.blocks import BlockList

if TYPE_CHECKING:
    from jamtui.ui.live.app import LiveApp

LOOK_SECONDS = 0.3


class Scratchpad:
    def __init__(self, app: "LiveApp") -> None:
        self._app = app
        self._file = app.session.file
        self.list = BlockList()
        self.is_open = self._file is not None
        self.blocks: Sequence[Block] = ()
        self.index = 0
        self._fired: dict[int, int] = {}
        """The line of each block that awaits its reply, by ticket."""

    def follow(self) -> None:
        if self._file:
            self._app.run_worker(self._follow(self._file))

    def show(self, *, visible: bool) -> None:
        self.list.display = visible
        if visible and self._file:
            playing = {line.code for line in self._app.view.now.heard().values()}
            title = "blocks" if self._app.stage else self._file.name
            self.list.show(title, self.blocks, self.index, playing)

    def toggle(self) -> None:
        if self._file is None:
            self._app.say("there is no file; start with `jamtui FILE.tidal`")
            return
        self.is_open = not self.is_open
        self._app.show()

    def step(self, steps: int) -> None:
        self.index = max(0, min(self.index + steps, len(self.blocks) - 1))
        self._app.show()

    def fire(self) -> None:
        if self.blocks:
            block, ticket = self.blocks[self.index], self._app.session.client.ticket()
            self._fired[ticket] = block.line
            self._app.send(Evaluate(ticket, block.text))

    async def edit(self) -> None:
        if self.blocks:
            await self._app.editing.write(self.blocks[self.index].text)

    def answered(self, reply: Reply) -> None:
        if (line := self._fired.pop(reply.ticket, None)) is None:
            return
        if reply.error:
            self._app.say(f"✗ block at line {line}: {reply.error}", "error")
        else:
            self._app.say(f"✓ fired the block at line {line}  {reply.output}", "good")

    async def _follow(self, file: Path) -> None:
        read = seen = _stamp(file)
        await self._load(file)
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            # An editor may save by emptying or removing the file first, so it must hold still.
            before, seen = seen, _stamp(file)
            if seen == before != read:
                read = seen
                await self._load(file)

    async def _load(self, file: Path) -> None:
        try:
            blocks = await asyncio.to_thread(lambda: split_blocks(read_text(file)))
        except JamError as error:
            self._app.reading.report([str(error)])
            return
        if self.blocks and blocks:
            old = self.blocks[self.index]
            distance = [(new.text != old.text, abs(new.line - old.line)) for new in blocks]
            self.index = distance.index(min(distance))
        self.blocks = blocks
        self.step(0)


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
