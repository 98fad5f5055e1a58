"""What the agents keep between sets: the last tracks, and what the performer thought."""

import threading
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from jamtui.config.files import read_text
from jamtui.config.folders import data_folder
from jamtui.errors import JamError
from jamtui.music.plan import Plan
from jamtui.music.theory import parse_key
from jamtui.text import counted, one_line

FORMAT = 1
TRACKS_KEPT = 128
REMARKS_KEPT = 40
LONGEST_REMARK = 160

_CLEAR_LIKING = 0.2

RemarkKind = Literal["rejected", "edited", "liked", "disliked", "asked for"]


class Remark(Struct, frozen=True):
    kind: RemarkKind
    about: str

    def __str__(self) -> str:
        return f"{self.kind}: {one_line(self.about, LONGEST_REMARK)}"


class PlayedTrack(Struct, frozen=True):
    seed: int
    plan: Plan


class _Versioned(Struct, frozen=True):
    format: int


class Memory(_Versioned, frozen=True):
    format: int = FORMAT
    tracks: tuple[PlayedTrack, ...] = ()
    remarks: tuple[Remark, ...] = ()
    likings: dict[str, Annotated[float, Meta(ge=-1, le=1)]] = {}
    """By kind of move, such as `jux rev on the arp`."""

    def with_track(self, seed: int, plan: Plan) -> "Memory":
        played = PlayedTrack(seed, replace(plan, arc=(), chords=(), parts={}))
        return replace(self, tracks=(*self.tracks, played)[-TRACKS_KEPT:])

    def with_remark(self, kind: RemarkKind, about: str) -> "Memory":
        remark = Remark(kind, one_line(about, LONGEST_REMARK))
        others = (other for other in self.remarks if other != remark)
        return replace(self, remarks=(*others, remark)[-REMARKS_KEPT:])

    def plans_before(self, seed: int) -> list[Plan]:
        """The history as it stood when this seed was first played, so that it plays alike."""
        return [track.plan for track in takewhile(lambda track: track.seed != seed, self.tracks)]


def memory_path() -> Path:
    return data_folder() / "memory.json"


def read_memory(path: Path) -> Memory:
    """Raises JamError for a file that is damaged, or newer than this jamtui."""
    if not path.exists():
        return Memory()
    try:
        text = read_text(path)
        is_newer = msgspec.json.decode(text, type=_Versioned).format > FORMAT
        memory = Memory() if is_newer else msgspec.json.decode(text, type=Memory)
        for track in memory.tracks:
            parse_key(track.plan.key)
    except (msgspec.DecodeError, RecursionError, JamError) as error:
        raise JamError(
            f"the memory in {path} is damaged ({one_line(str(error), 120)}), so it is neither "
            "used nor changed; mend or delete it"
        ) from error
    if is_newer:
        raise JamError(
            f"the memory in {path} is a newer jamtui's, so it is neither used nor changed; "
            "upgrade jamtui, or delete it"
        )
    return memory


class MemoryFile:
    """Saves on a thread of its own. With no path, or a file that it cannot read, it never does."""

    def __init__(self, path: Path | None) -> None:
        self.trouble = ""
        self.memory = Memory()
        self._path = path
        self._writing = threading.Lock()
        self._writer: threading.Thread | None = None
        try:
            self.memory = read_memory(path) if path else self.memory
        except JamError as error:
            self._path, self.trouble = None, str(error)

    def keep(self, memory: Memory) -> None:
        if memory == self.memory:
            return
        self.memory = memory
        if self._path:
            self._writer = threading.Thread(target=self._write, args=(self._path,), name="memory")
            self._writer.start()

    def close(self) -> None:
        if self._writer:
            self._writer.join()

    def _write(self, path: Path) -> None:
        draft = path.with_suffix(f".{threading.get_native_id()}.tmp")
        try:
            with self._writing:
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    draft.write_bytes(msgspec.json.encode(self.memory))
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)
            self.trouble = ""
        except OSError as error:
            self.trouble = f"cannot save the memory in {path}: {error.strerror}"


def describe_memory() -> list[str]:
    """Everything that is remembered, as printable lines."""
    try:
        memory = read_memory(memory_path())
    except JamError as error:
        return [one_line(str(error))]
    ranked = sorted(memory.likings, key=memory.likings.__getitem__)
    tracks = [track.plan for track in reversed(memory.tracks)]
    groups = {
        "You tend to choose": [
            kind for kind in reversed(ranked) if memory.likings[kind] >= _CLEAR_LIKING
        ],
        "You tend to turn down": [
            kind for kind in ranked if memory.likings[kind] <= -_CLEAR_LIKING
        ],
        "The models are told that you": [str(remark) for remark in reversed(memory.remarks)],
        f"The last {counted(len(tracks), 'track')}, not to be repeated soon": [
            f"{plan.title}: {plan.style}/{plan.subgenre}, {plan.key}, {plan.bpm:g} bpm"
            for plan in tracks
        ],
    }
    lines = [
        line
        for heading, items in groups.items()
        if items
        for line in (f"{heading}:", *(f"  {one_line(item)}" for item in items))
    ]
    return lines or ["Nothing is remembered yet."]
