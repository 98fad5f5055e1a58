"""Finds a recorded set by name, and says what each is without reading all of it."""

import time
from codecs import BOM_UTF8
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from jamtui.errors import JamError
from jamtui.sets.journal import MAX_RECORD_BYTES, read_journal, recorded_sets, set_path
from jamtui.sets.records import TrackStarted
from jamtui.text import one_line

DEMO = Path(__file__).with_name("demo.jsonl")
_OPENING_RECORDS = 200


class _Opening(msgspec.Struct):
    type: str


class Spine(NamedTuple):
    path: Path
    when: str
    opening: str
    """Its first track, or why it cannot be read."""


def find_set(name: str) -> Path:
    """A path, the name of one of the user's sets, or `demo`."""
    path = set_path(name)
    if path.exists():
        return path
    if name.lower() == DEMO.stem:
        return DEMO
    raise JamError(f"there is no set {path}; `jamtui replay` lists the recorded ones")


def is_game(path: Path) -> bool:
    """Whether it is the journal of a game of Chorus."""
    with (
        suppress(OSError, ValueError, RecursionError, msgspec.DecodeError),
        path.open("rb") as file,
    ):
        line = file.readline(MAX_RECORD_BYTES).removeprefix(BOM_UTF8)
        return msgspec.json.decode(line, type=_Opening).type == "chorus"
    return False


def shelf() -> list[Spine]:
    """The newest first, and the demo last."""
    spines = [Spine(path, _saved(path), _opening(path)) for path in recorded_sets()]
    return [*spines, Spine(DEMO, "built in", _opening(DEMO))]


def _saved(path: Path) -> str:
    return time.strftime("%d %b %Y", time.localtime(path.stat().st_mtime))


def _opening(path: Path) -> str:
    try:
        for record in islice(read_journal(path), _OPENING_RECORDS):
            if isinstance(record, TrackStarted):
                return one_line(f"{record.title} · {record.style} · {record.bpm:g} bpm", 80)
    except JamError:
        return "cannot be read"
    return "nothing was played"
