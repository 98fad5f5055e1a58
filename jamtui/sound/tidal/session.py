"""One conversation with one GHCi: statements and their replies, the heartbeat, and its health."""

import contextlib
import math
import shutil
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from jamtui.sound.tidal import haskell, messages
from jamtui.sound.tidal.clock import Beat
from jamtui.sound.tidal.output import Frame, Splitter
from jamtui.sound.tidal.strain import Strain
from jamtui.sound.tidal.transport import Connector, FaultError
from jamtui.text import one_line

POLL = 0.05
MAX_REPLY_LINES = 200
# Limits, as processor seconds and seconds of waiting.
HEARTBEAT = (1.0, 8.0)
STATEMENT = (3.0, 15.0)
INTERRUPTED = (1.0, 5.0)
BOOT = (60.0, 120.0)


class HangError(FaultError):
    def __init__(self, line: int = 0) -> None:
        super().__init__("GHCi hung")
        self.line = line
        """The number of the line that Tidal was computing, or 0."""


class Observer(Protocol):
    """Hears what Tidal says unasked, on the reading thread."""

    def beat(self, beat: Beat, arrival: float) -> None: ...
    def broke(self, line: int, why: str) -> None: ...
    def rolled_back(self, why: str) -> None: ...
    def warn(self, text: str) -> None: ...


@dataclass
class Reply:
    lines: list[str] = field(default_factory=list)
    frames: dict[str, str] = field(default_factory=dict)
    begun: bool = False
    done: threading.Event = field(default_factory=threading.Event)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def error(self) -> str | None:
        refused = self.frames.get("refused")
        return messages.error_in(self.text) if refused is None else messages.plain(refused)


class Session:
    def __init__(self, connect: Connector, observer: Observer, closing: threading.Event) -> None:
        self._observer, self._closing = observer, closing
        self.folder = Path(tempfile.mkdtemp(prefix="jam"))
        try:
            (self.folder / "trace").write_text("0".ljust(12))
            self._hushes = (self.folder / "hushes").open("wb", buffering=0)
            self._lease = (self.folder / "lease").open("wb", buffering=0)
            self._lease.truncate(1)
            self._transport = connect(self.folder)
        except (OSError, FaultError):
            shutil.rmtree(self.folder)
            raise
        self._started = time.monotonic()
        self._asked = 0
        self._reply = Reply()
        self._failure: list[str] | None = None
        self._last_line = ""
        self._silence: Strain | None = None
        self.beating = threading.Event()
        self._reader = threading.Thread(target=self._read, name="tidal-output", daemon=True)
        self._reader.start()

    @property
    def last_words(self) -> str:
        self._reader.join(POLL * 4)
        return one_line(self._last_line, 160)

    @property
    def frame_start(self) -> str:
        return f"{haskell.FRAME_START}{self.folder.name} "

    def ask(self, script: str, limit: tuple[float, float] = STATEMENT) -> Reply:
        """Run the script and wait for its end. One that runs too long is interrupted."""
        self._asked += 1
        reply = self._reply = Reply()
        ending = self._marker(f"done {self._asked}")
        self._transport.send(self._marker(f"begin {self._asked}"), script, ending)
        if not self._wait(reply.done, limit):
            if not reply.begun:
                raise FaultError("GHCi is busy with something else; free its prompt")
            self._transport.interrupt()
            reply.lines[:] = ["Interrupted."]
            self._transport.send(ending)
            if not self._wait(reply.done, INTERRUPTED):
                raise HangError
        return reply

    def await_heartbeat(self) -> None:
        if not self._wait(self.beating, STATEMENT):
            raise HangError

    def watch(self) -> None:
        """Raise if Tidal is gone or stuck. To be called several times a second."""
        if self._closing.is_set():
            raise FaultError("jamtui is closing")
        self._transport.verify()
        # These two files speak by their size alone, which a full disk does not hinder.
        self._lease.truncate(1 + math.floor(time.monotonic() - self._started))
        if self._silence and self._silence.exceeds(*HEARTBEAT):
            raise HangError(int((self.folder / "trace").read_text()))

    def hush(self, hushes: int) -> None:
        """Silence every line that was sent before this many hushes. Safe from any thread."""
        with contextlib.suppress(ValueError):  # the session has just closed
            self._hushes.truncate(hushes)

    def close(self) -> None:
        self._lease.truncate(0)
        self._transport.close()
        self._reader.join(1)
        self._lease.close()
        self._hushes.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _marker(self, text: str) -> str:
        return f"_ <- {haskell.emit(haskell.string(self.frame_start + text + haskell.FRAME_END))}"

    def _wait(self, event: threading.Event, limit: tuple[float, float]) -> bool:
        strain = Strain(self._transport.pid)
        while not event.wait(POLL):
            self.watch()
            if strain.exceeds(*limit):
                return False
        return True

    def _read(self) -> None:
        splitter = Splitter(self.folder.name)
        while data := self._transport.read():
            arrival = time.monotonic()
            for piece in splitter.feed(data):
                if isinstance(piece, Frame):
                    self._take_frame(piece, arrival)
                else:
                    self._take_line(piece)

    def _take_frame(self, frame: Frame, arrival: float) -> None:
        if frame.kind == "beat":
            self._silence = Strain(self._transport.pid)
            self._observer.beat(Beat(*map(float, frame.body.split())), arrival)
            self.beating.set()
        elif frame.kind == "broke":
            line, _, why = frame.body.partition(" ")
            self._observer.broke(int(line), messages.plain(why))
        elif frame == ("begin", str(self._asked)):
            self._reply.begun = True
        elif frame == ("done", str(self._asked)):
            self._reply.done.set()
        else:
            self._reply.frames[frame.kind] = frame.body

    def _take_line(self, line: str) -> None:
        self._last_line = line.strip() or self._last_line
        reply = self._reply
        if "Return to previous pattern" in line:
            self._observer.rolled_back(messages.plain("\n".join(self._failure or ())))
            self._failure = None
        elif "Failed to Stream." in line:
            self._failure = [line.partition(": ")[2]]
        elif self._failure is not None and len(self._failure) < 20:
            self._failure.append(line)
        elif meaning := messages.aside(line):
            self._observer.warn(meaning)
        elif reply.begun and not reply.done.is_set():
            if len(reply.lines) < MAX_REPLY_LINES:
                reply.lines.append(line)
        elif "Error in pattern:" in line:
            self._observer.warn(f"Tidal refused a pattern: {messages.error_in(line)}")
