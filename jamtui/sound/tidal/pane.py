"""Somebody's GHCi in a tmux pane. All that is ever typed there is `:script FILE`."""

import contextlib
import os
import shlex
import subprocess
from pathlib import Path

import psutil

from jamtui.sound.tidal import haskell
from jamtui.sound.tidal.transport import FaultError
from jamtui.text import one_line

CLEAR_INPUT = "\x15"
ERASE_LAST_ROW = "\x1b[A\x1b[2K\r"


def _tmux(*arguments: str) -> str:
    try:
        done = subprocess.run(
            ["tmux", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=10,
        )
    except FileNotFoundError as error:
        raise FaultError("tmux is not installed; install it, or use --tidal ghci") from error
    except subprocess.TimeoutExpired as error:
        raise FaultError("tmux does not answer; check its server") from error
    if done.returncode:
        raise FaultError(
            f"tmux cannot reach that pane ({one_line(done.stderr)}); "
            "`tmux list-panes -a` lists the panes"
        )
    return done.stdout.strip()


def _is_ghci_in(process: psutil.Process, session: int) -> bool:
    """One in another session, such as an editor's, does not read what is typed in the pane."""
    try:
        return (
            process.name().lstrip(".").startswith("ghc")
            and os.getsid(process.pid) == session
            and process.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)
            and process.is_running()
        )
    except (psutil.Error, OSError):
        return False


class PaneFinder:
    """Finds the GHCi in a pane. It keeps to the pane first found, though panes are renumbered."""

    def __init__(self, name: str) -> None:
        self.name = name
        # `display-message` alone would fall back to another pane for a name that is wrong.
        self.pane = _tmux(
            *("capture-pane", "-p", "-E", "0", "-t", name, ";"),
            *("display-message", "-p", "-t", name, "#{pane_id}"),
        ).split()[-1]

    def ghci(self) -> tuple[psutil.Process, int]:
        """The process, and the pane's session."""
        facts = "#{pane_id} #{pane_pid} #{pane_pipe}"
        rows = (
            row.split() for row in _tmux("list-panes", "-t", self.pane, "-F", facts).split("\n")
        )
        _, pid, piped = next(row for row in rows if row[0] == self.pane)
        family = []
        with contextlib.suppress(psutil.Error):
            top = psutil.Process(int(pid))
            family = [top, *top.children(recursive=True)]
        found = next((process for process in family if _is_ghci_in(process, int(pid))), None)
        if found is None:
            raise FaultError(f"no Tidal is running in tmux pane {self.name}; start it there")
        if piped == "1":
            raise FaultError(
                f"something else is reading tmux pane {self.name}; "
                f"stop it with `tmux pipe-pane -t {self.name}`"
            )
        return found, int(pid)


class Pane:
    def __init__(self, finder: PaneFinder, folder: Path) -> None:
        self._name, self._pane, self._folder = finder.name, finder.pane, folder
        self._ghci, self._session = finder.ghci()
        self.pid = self._ghci.pid
        self._written = 0
        fifo = folder / "output"
        os.mkfifo(fifo)
        self._output = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
        os.set_blocking(self._output, True)
        # Our own end keeps a read waiting until tmux has opened its end.
        self._held = os.open(fifo, os.O_WRONLY)
        _tmux("pipe-pane", "-t", self._pane, f"exec cat > {shlex.quote(str(fifo))}")

    def send(self, *scripts: str) -> None:
        self.verify()
        tidy = f"_ <- {haskell.emit(haskell.string(ERASE_LAST_ROW))}"
        # An error ends a script, but not the script that loaded it.
        loader = "\n".join([tidy, *map(self._loading, scripts)])
        self._type(f"{CLEAR_INPUT}{self._loading(loader)}\n")

    def read(self) -> bytes:
        if not (data := os.read(self._output, 65536)):
            os.close(self._output)
        return data

    def verify(self) -> None:
        if not _is_ghci_in(self._ghci, self._session):
            raise FaultError(f"Tidal has stopped in tmux pane {self._name}, or the pane was closed")

    def interrupt(self) -> None:
        self._type("\x03")

    def close(self) -> None:
        with contextlib.suppress(FaultError):
            _tmux("pipe-pane", "-t", self._pane)
        os.close(self._held)

    def _loading(self, script: str) -> str:
        self._written += 1
        path = self._folder / str(self._written % 10)
        path.write_text(f"{script}\n", encoding="utf-8", errors="replace")
        return f':script "{path}"'

    def _type(self, text: str) -> None:
        """A paste, unlike keys, reaches the program even while the pane is scrolled back."""
        buffer = self._folder.name
        _tmux(
            *("set-buffer", "-b", buffer, text, ";"),
            *("paste-buffer", "-d", "-b", buffer, "-t", self._pane),
        )
