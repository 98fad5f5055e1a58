"""jamtui and its editor stand-in as the processes that users start."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from jamtui.sets.journal import read_journal
from tests.support.waiting import until

JAMTUI = [sys.executable, "-m", "jamtui"]
JAMTUI_GHCI = [str(Path(sys.executable).with_name("jamtui-ghci"))]


def run_jamtui(*arguments, env=None, cwd=None):
    return subprocess.run(
        [*JAMTUI, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=200,
    )


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def records(journal, kind):
    return [record for record in read_journal(Path(journal)) if isinstance(record, kind)]


class Running:
    """A process whose output, both streams together, is gathered as it comes."""

    def __init__(self, command, env=None):
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | (env or {}),
        )
        self._output = bytearray()
        threading.Thread(target=self._gather, daemon=True).start()

    @property
    def output(self):
        return bytes(self._output).decode(errors="replace")

    def says(self, text, times=1, seconds=60):
        try:
            until(lambda: self.output.count(text) >= times, seconds)
        except AssertionError:
            raise AssertionError(f"waited for {text!r} in:\n{self.output}") from None

    def write(self, text):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def _gather(self):
        while data := self.process.stdout.read1():
            self._output += data


@contextmanager
def running(command, env=None):
    started = Running(command, env)
    try:
        yield started
    finally:
        started.process.terminate()
        started.process.wait(30)


def headless(*arguments, env=None):
    return running([*JAMTUI, "play", "--headless", *arguments], env)


@contextmanager
def editor(*arguments):
    """Writes to `jamtui-ghci` as Tidal's editor plugins do; `evaluate` waits for the prompt."""
    with running([*JAMTUI_GHCI, *arguments]) as ghci:

        def evaluate(code):
            before = ghci.output
            ghci.write(f":{{\n{code}\n:}}\n")
            ghci.says("tidal> ", before.count("tidal> ") + 1)
            return ghci.output[len(before) :].removesuffix("tidal> ").strip()

        ghci.says("tidal> ")
        ghci.evaluate = evaluate
        yield ghci
