"""Keeping the studio's journals, files and bill. A failure to write must stop the work."""

from pathlib import Path

from msgspec import Struct

from jamtui.agents.providers import Spending
from jamtui.errors import JamError
from jamtui.sets.journal import JournalWriter
from jamtui.text import counted


def keep(journal: JournalWriter, *records: Struct) -> None:
    journal.write(records)
    if journal.trouble:
        raise JamError(f"cannot write to {journal.path}; make room on the disk")


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise JamError(f"cannot write {path}: {error.strerror}") from error


def cost_of(spending: Spending) -> str:
    return f"{counted(spending.calls, 'model call')}, ${spending.cost:.2f}"
