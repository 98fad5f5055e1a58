"""Writes records to the journal, folds them into the state, and tells the clients."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from jamtui.engine.events import AnyEvent
from jamtui.sets.fold import Fold, Landed
from jamtui.sets.journal import JournalWriter
from jamtui.sets.records import AnyRecord, Noted


class Ledger:
    def __init__(
        self, journal: JournalWriter, fold: Fold, tell: Callable[[AnyEvent], None]
    ) -> None:
        self.journal, self.fold, self.tell = journal, fold, tell
        self.revision = 0
        """Goes up whenever the fold may have changed."""
        self._landed: list[Landed] = []
        self._last_card = fold.last_card

    def new_card(self) -> int:
        self._last_card += 1
        return self._last_card

    def write(self, *records: AnyRecord) -> None:
        stamped = [replace(record, at=self.fold.position) for record in records]
        self.journal.write(stamped)
        for record in stamped:
            self._landed += self.fold.apply(record)
            self.tell(record)
        self.revision += 1

    def note(
        self, who: str, text: str, level: Literal["info", "warning", "error"] = "info"
    ) -> None:
        self.write(Noted(who=who, text=text, level=level))

    def advance(self, position: float) -> list[Landed]:
        """Everything that has landed since the last call."""
        # Rounded as the journal stores it, so that a replay lands each change at the same record.
        landed, self._landed = self._landed + self.fold.advance(round(position, 4)), []
        self.revision += bool(landed)
        return landed
