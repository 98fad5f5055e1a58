"""`jamtui-ghci`: stands in for GHCi in an editor, and hands the code to the running jamtui."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from itertools import pairwise
from multiprocessing.connection import Connection
from queue import Queue

from jamtui.config.files import read_text
from jamtui.config.folders import typed_path
from jamtui.errors import JamError
from jamtui.remote import rendezvous
from jamtui.remote.editor_input import inputs, without_booting
from jamtui.text import printable

# Editors call GHCi with these to find Tidal's version and boot file.
_QUESTIONS = ("-e", "-V", "--version", "--numeric-version", "--help", "--info", "--print-libdir")
_STANDING_IN = "JAMTUI_GHCI_STANDING_IN"
_MAX_SCRIPT_DEPTH = 8


class Repl:
    def __init__(self, jamtui: Connection) -> None:
        self._jamtui: Connection | None = jamtui
        self._prompt = "tidal> "
        self._waiting: Queue[str | None] = Queue()

    def run(self, scripts: Iterable[str], lines: Iterable[str]) -> None:
        print("Joined to jamtui: what you evaluate plays there.")
        for script in scripts:
            self._obey(f":script {script}")
        print(self._prompt, end="", flush=True)
        threading.Thread(target=self._read, args=(lines,), daemon=True).start()
        while (code := self._waiting.get()) is not None:
            self._obey(code)
            self._waiting.task_done()
            print(self._prompt, end="", flush=True)

    def _read(self, lines: Iterable[str]) -> None:
        for code in inputs(lines):
            if re.fullmatch(r":q(u(it?)?)?", code.strip()):
                break
            # A hush passes a slow statement, and is sent in its turn too, for those before it.
            if code.strip() in ("hush", "panic") and self._waiting.unfinished_tasks:
                with suppress(OSError), rendezvous.connect() or nullcontext() as express:
                    if express:
                        express.send_bytes(code.encode())
            self._waiting.put(code)
        self._waiting.put(None)

    def _obey(self, code: str, depth: int = 0) -> None:
        try:
            if script := re.fullmatch(r":script\s+(.+)", code.strip()):
                if depth == _MAX_SCRIPT_DEPTH:
                    raise JamError(f"scripts load each other more than {depth} deep")
                for inner in inputs(read_text(typed_path(script[1].strip('"'))).split("\n")):
                    self._obey(inner, depth + 1)
            elif prompt := re.fullmatch(r':set\s+prompt\s+"(.*)"', code.strip()):
                self._prompt = prompt[1].replace("\\4", "\4").replace("\\n", "\n")
            elif (code := without_booting(code)).strip() and (output := self._evaluate(code)):
                print(printable(output))
        except JamError as error:
            print(f"<interactive>: error: {printable(str(error))}", file=sys.stderr, flush=True)

    def _evaluate(self, code: str) -> str:
        # The set may have been closed and another started, which the editor need not notice.
        for _ in range(2):
            self._jamtui = self._jamtui or rendezvous.connect()
            if self._jamtui is None:
                break
            try:
                self._jamtui.send_bytes(code.encode())
                reply = json.loads(self._jamtui.recv_bytes())
            except (OSError, EOFError):
                self._jamtui = None
                continue
            if reply["error"]:
                raise JamError(reply["error"])
            return str(reply["output"])
        raise JamError("jamtui has closed; start it again, or restart Tidal here for plain GHCi")


def _plain_ghci(arguments: list[str]) -> int:
    from jamtui.config.settings import load_settings
    from jamtui.sound.tidal.ghci import ghci_command
    from jamtui.sound.tidal.transport import FaultError

    setting = load_settings().tidal.ghci
    if os.environ.get(_STANDING_IN):
        raise JamError("`tidal.ghci` in config.toml leads back to jamtui-ghci; name the real GHCi")
    os.environ[_STANDING_IN] = "1"
    try:
        command = [word for word in ghci_command(setting) if word != "-ignore-dot-ghci"] + arguments
        if os.name == "nt":
            return subprocess.call(command)
        os.execvp(command[0], command)
    except (FaultError, OSError) as error:
        raise JamError(
            f"no jamtui is running, and `{setting}` cannot be started; "
            "start jamtui first, or set `tidal.ghci` in config.toml"
        ) from error


def main() -> int:
    arguments = sys.argv[1:]
    jamtui = None if set(arguments) & set(_QUESTIONS) else rendezvous.connect()
    if jamtui is None:
        try:
            return _plain_ghci(arguments)
        except JamError as error:
            print(f"jamtui-ghci: {error}", file=sys.stderr)
            return error.exit_code
    # As in GHCi, an interrupt does not end the session.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    words = [word for argument in arguments for word in re.split(r"(?<=^-ghci-script)=", argument)]
    scripts = [path for flag, path in pairwise(words) if flag == "-ghci-script"]
    Repl(jamtui).run(scripts, io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace"))
    return 0
