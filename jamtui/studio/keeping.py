"""Writing the studio's journals and files, where a failure must stop the work."""

from pathlib import Path

from msgspec import Struct

from jamtui.errors import JamError
from jamtui.sets.journal import JournalWriter


def keep(journal: JournalWriter, *records: Struct) -> None:
    journal.write(records)
    if journal.trouble:
        raise JamError(f"cannot write to {journal.path}; make room on the disk")


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise JamError(f"cannot write {path}: {error.strerror}") from error
