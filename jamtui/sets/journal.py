"""A set on disk: one JSON record a line, only ever appended to."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, get_args

import msgspec

from jamtui.config.folders import sets_folder, typed_path
from jamtui.errors import JamError, UsageError
from jamtui.sets.records import FORMAT, AnyRecord, TrackStarted
from jamtui.sets.sanity import check_record

SUFFIX = ".jsonl"
MAX_RECORD_BYTES = 16_000_000
CLAIM_TRIES = 20

_encoder = msgspec.json.Encoder()


class _Envelope(msgspec.Struct):
    type: str
    format: int = FORMAT


def set_path(name: str | None = None, folder: Path | None = None) -> Path:
    """A path as given; a bare name, or the time, in the folder of sets or the one named."""
    folder = folder or sets_folder()
    if name is None:
        stamp = time.strftime("%Y-%m-%d-%H%M%S")
        path = folder / (stamp + SUFFIX)
        return path.with_stem(f"{stamp}-{os.getpid()}") if path.exists() else path
    path = typed_path(name)
    if path.name != name or path.suffix.lower() == SUFFIX or path.is_file():
        return path
    return folder / (name + SUFFIX)


@contextmanager
def kept_only_if_played(path: Path) -> Iterator[None]:
    """A new set in which nothing played would only get in the way of `--resume`."""
    is_new = not path.exists()
    try:
        yield
    finally:
        with suppress(JamError, OSError):
            if is_new and not any(isinstance(found, TrackStarted) for found in read_journal(path)):
                path.unlink()


def recorded_sets() -> list[Path]:
    """The newest first."""
    paths = sets_folder().glob(f"*{SUFFIX}")
    return sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)


def read_journal(path: Path) -> Iterator[AnyRecord]:
    """Every whole record. A last line that was cut off, and unknown types, are passed over."""
    return read_records(path, AnyRecord, "set", check_record)


def read_records(
    path: Path, union: Any, kind: str, check: Callable[[Any], object] = id
) -> Iterator[Any]:
    """The same for any union of records, in a journal whose first record has the type `kind`."""
    decoder = msgspec.json.Decoder(union)
    known = {record.__struct_config__.tag for record in get_args(union)}
    opened = False
    try:
        with path.open("rb", buffering=1 << 18) as file:
            lines = iter(lambda: file.readline(MAX_RECORD_BYTES), b"")
            for number, line in enumerate(lines, 1):
                if not opened:
                    line = line.removeprefix(b"\xef\xbb\xbf")
                    _check_opening(path, line, kind)
                    opened = True
                try:
                    check(record := decoder.decode(line))
                    yield record
                except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                    if _is_damaged(line, known):
                        raise JamError(
                            f"{path} line {number} is damaged ({error}); mend or delete that line"
                        ) from error
    except OSError as error:
        raise JamError(f"cannot read the {kind} {path}: {error.strerror}") from error
    if not opened:
        raise JamError(f"{path} is empty, so it is not a recorded {kind}")


def _envelope(line: bytes) -> _Envelope | None:
    try:
        return msgspec.json.decode(line, type=_Envelope)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def _check_opening(path: Path, line: bytes, kind: str) -> None:
    envelope = _envelope(line)
    if envelope is None or envelope.type != kind:
        raise JamError(f"{path} is not a recorded {kind}: line 1 is no `{kind}` record")
    if envelope.format > FORMAT:
        raise JamError(
            f"{path} is in format {envelope.format}, and this jamtui reads format {FORMAT}; "
            "upgrade jamtui"
        )


def _is_damaged(line: bytes, known: set[str]) -> bool:
    if envelope := _envelope(line):
        return envelope.type in known
    cut_off = not line.endswith(b"\n") and len(line) < MAX_RECORD_BYTES
    return bool(line.strip()) and not cut_off


class JournalWriter:
    """Appends records. What a full disk refuses is kept, and written when there is room again."""

    def __init__(self, path: Path, *, resume: bool = False) -> None:
        self.path = path
        self.trouble: str | None = None
        self._unwritten = bytearray()
        if not resume and path.is_file() and path.stat().st_size:
            raise UsageError(f"{path} exists; record under another name, or use --resume")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b", buffering=0)
            self._claim()
            if resume:
                self._finish_last_line()
        except OSError as error:
            raise JamError(f"cannot record to {path}: {error.strerror}") from error

    def write(self, records: Iterable[msgspec.Struct]) -> None:
        """One write for them all, so that a card reaches the disk whole."""
        self._unwritten += _encoder.encode_lines(records)
        try:
            while self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]
            self.trouble = None
        except OSError as error:
            self.trouble = f"Not recording: {error.strerror}. The set is kept until there is room."

    def close(self) -> None:
        self.write([])
        self._file.close()

    def _claim(self) -> None:
        """Two writers would tangle the set. A jamtui that was just killed gets a moment to go."""
        if sys.platform == "win32":
            return
        import fcntl

        for _ in range(CLAIM_TRIES):
            with suppress(BlockingIOError, PermissionError):
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            time.sleep(0.1)
        raise JamError(f"{self.path} is being played by another jamtui; close that one first")

    def _finish_last_line(self) -> None:
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(max(0, size - MAX_RECORD_BYTES))
        tail = self._file.readall().rpartition(b"\n")[2]
        if _envelope(tail):
            self._unwritten += b"\n"
        else:
            self._file.truncate(size - len(tail))
