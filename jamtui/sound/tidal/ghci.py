"""A GHCi of our own, on pipes, that cannot outlive us."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jamtui.processes import Tether
from jamtui.sound.tidal.transport import FaultError, StoppedError


def ghci_command(setting: str) -> list[str]:
    """The setting is a program's path, spaces and all, or else a command line."""
    ghcup = str(Path.home() / ".ghcup" / "bin")
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), ghcup])
    try:
        words = shlex.split(setting, posix=sys.platform != "win32")
    except ValueError:
        words = []
    for name, *arguments in ([setting], words or [setting]):
        if program := shutil.which(os.path.expanduser(name), path=search):  # noqa: PTH111
            # A .ghci file in the current folder could run anything.
            return [program, *(arguments or ["-ignore-dot-ghci"])]
    raise FaultError(
        f"`{setting}` was not found; install Tidal, set `ghci` under [tidal] to its command, "
        "or use --tidal builtin"
    )


class Ghci:
    def __init__(self, setting: str) -> None:
        try:
            self._process = subprocess.Popen(
                ghci_command(setting),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=os.environ | {"GHC_CHARENC": "UTF-8"},
                start_new_session=True,
            )
        except OSError as error:
            raise FaultError(
                f"`{setting}` cannot be run ({error.strerror}); check `ghci` under [tidal]"
            ) from error
        self._tether = Tether(self._process.pid)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self.pid = self._process.pid
        # A GHCi that hangs stops reading, and a write to it would hang too.
        self._writer = ThreadPoolExecutor(1, "ghci-input")

    def send(self, *scripts: str) -> None:
        self._writer.submit(self._write, "\n".join([*scripts, ""]).encode(errors="replace"))

    def read(self) -> bytes:
        if not (data := self._output.read(65536)):
            self._output.close()
        return data

    def verify(self) -> None:
        if self._process.poll() is not None:
            raise StoppedError

    def interrupt(self) -> None:
        if sys.platform != "win32":
            self._process.send_signal(signal.SIGINT)

    def close(self) -> None:
        self._tether.cut()
        self._process.wait()
        self._writer.shutdown()
        self._input.close()

    def _write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            while data:
                data = data[self._input.write(data) :]
