"""What the performer can open and read: the log, its exchanges, the memory and a line's meaning."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jamtui.music.wording import subject_of
from jamtui.sets.records import AnyRecord, Exchanged
from jamtui.sets.story import Entry, tell
from jamtui.text import one_line
from jamtui.ui.code import head_of
from jamtui.ui.pages import exchange_page, explanation_page, prose
from jamtui.ui.rows import inked
from jamtui.ui.widgets.log import KEPT, AgentLog, entry_parts

if TYPE_CHECKING:
    from jamtui.ui.live.app import LiveApp

RECENT_BARS = 2


class Reading:
    def __init__(self, app: "LiveApp") -> None:
        self._app = app
        self.log = AgentLog()
        self._exchanges: dict[int, Exchanged] = {}

    def record(self, records: Sequence[AnyRecord]) -> None:
        entries = []
        for record in records:
            if isinstance(record, Exchanged):
                self._exchanges[record.id] = record
                if len(self._exchanges) > KEPT:
                    del self._exchanges[next(iter(self._exchanges))]
            if entry := tell(record):
                entries.append(entry)
                # The log may be one row, or hidden, so trouble is also said in the footer.
                recent = record.at >= self._app.program.position - RECENT_BARS
                if entry.level != "info" and entry.exchange is None and recent:
                    self._app.say(entry.text, entry.level)
        if entries:
            self.log.add(entries)

    def report(self, troubles: Sequence[str]) -> None:
        """Log the screen's own troubles, which the engine knows nothing of."""
        self.log.add(map(self._own_entry, troubles))
        if troubles:
            self._app.say(troubles[-1], "warning")

    async def browse(self, start: Entry | None = None) -> None:
        from jamtui.ui.picker import Option, Picker

        if self._hidden_on_stage():
            return
        lasting = map(self._own_entry, self._app.view.warnings)
        entries = [*lasting, *reversed(self.log.entries)]
        parts = map(entry_parts, entries)
        options = [
            Option(entry, head + said, (), said)
            for entry, (head, said) in zip(entries, parts, strict=True)
        ]
        index = entries.index(start) if start in entries else 0
        picker = Picker("agent log, newest first", options, start=index, wide=True)
        await self._app.open(picker, lambda entry: self.open_entry(entry, browsing=True))

    async def open_entry(self, entry: Entry, *, browsing: bool = False) -> None:
        from jamtui.ui.dialogs import Reader

        if entry.exchange is not None and (exchange := self._exchanges.get(entry.exchange)):
            page = exchange_page(exchange, self._app.session.client.prompts)
        else:
            page = prose(entry_parts(entry)[1])
        reader = Reader(f"{entry.who}, bar {entry.bar}", page)
        await self._app.open(reader, otherwise=lambda: self.browse(entry) if browsing else None)

    async def explain(self) -> None:
        from jamtui.music.explain import explain
        from jamtui.ui.dialogs import Reader

        if found := self._app.lines.line():
            channel, line = found
            page = explanation_page(head_of(channel) + line.code, explain(line.code))
            await self._app.open(Reader(f"what {subject_of(channel, line.role)} does", page))

    async def show_memory(self) -> None:
        from jamtui.agents.memory import describe_memory
        from jamtui.ui.dialogs import Reader

        if not self._hidden_on_stage():
            lines = (inked(line, "bold primary" * line.endswith(":")) for line in describe_memory())
            await self._app.open(Reader("what the co-pilot remembers", prose(*lines)))

    def _own_entry(self, text: str) -> Entry:
        return Entry(
            max(1, int(self._app.program.position)), "jamtui", one_line(text, 600), "warning"
        )

    def _hidden_on_stage(self) -> bool:
        if self._app.stage:
            self._app.say(
                f"that is not shown on stage; {self._app.keymap.label('stage')} leaves it"
            )
        return self._app.stage
