"""What jamtui and the engine's child processes agree on, and how such a child is started."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO, cast

import msgspec

from jamtui.processes import Tether

Controls = Mapping[str, float | int | str]

SAMPLE_RATE = 48_000
ORBIT_LOOKAHEAD = 0.008
MASTER_LOOKAHEAD = 0.004
METERS_A_SECOND = 15
FLUSH = "/jamtui/flush"
NOT_INSTALLED = "the embedded engine (nanosynth) is not installed, or not made for this machine"


class LiveJob(msgspec.Struct):
    port: int
    samples: tuple[str, ...]
    device: str | None


class OfflineJob(msgspec.Struct):
    """The events follow on stdin, a line each. The sound goes to `audio`, as Wave64 floats."""

    audio: str
    seconds: float
    samples: tuple[str, ...] = ()
    mastered: bool = True
    source: str | None = None
    """A sound file to mix in ahead of the master."""


class Ready(msgspec.Struct, tag=True):
    banks: list[str]


class Failed(msgspec.Struct, tag=True):
    why: str


class Peaks(msgspec.Struct, tag=True):
    left: float
    right: float


class Unplayable(msgspec.Struct, tag=True):
    sound: str


class Trouble(msgspec.Struct, tag=True):
    text: str


Message = Ready | Failed | Peaks | Unplayable | Trouble
Tell = Callable[[Message], None]


class Child:
    """A module of this package, run as a process that cannot outlive jamtui or reach its screen."""

    def __init__(self, module: str, job: LiveJob | OfflineJob) -> None:
        command = [sys.executable, "-Pu", "-m", f"{__package__}.{module}"]
        self.process = subprocess.Popen(
            [*command, msgspec.json.encode(job).decode()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.input = cast(IO[bytes], self.process.stdin)
        self._output = cast(IO[bytes], self.process.stdout)
        self._tether = Tether(self.process.pid)

    def messages(self) -> Iterator[Message]:
        """All that the child says, until it ends."""
        decoder = msgspec.json.Decoder(Message)
        for line in self._output:
            with suppress(msgspec.DecodeError):  # a line cut short by the child's death
                yield decoder.decode(line)

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self._tether.cut()
        self.process.wait()
        self._output.close()
        with suppress(OSError):
            self.input.close()


@contextmanager
def line_to_parent() -> Iterator[Tell]:
    """In the child: keep stdout for messages, away from all that the engine prints there."""
    line, turn = os.dup(1), threading.Lock()
    os.dup2(2, 1)

    def tell(message: Message) -> None:
        with turn:
            os.write(line, msgspec.json.encode(message) + b"\n")

    try:
        yield tell
    except ModuleNotFoundError:
        tell(Failed(NOT_INSTALLED))
    except Exception as error:  # noqa: BLE001 - nobody would see a traceback
        tell(Failed(f"the embedded engine failed ({error})"))
    # The engine's own threads would keep the interpreter from ending.
    os._exit(0)
