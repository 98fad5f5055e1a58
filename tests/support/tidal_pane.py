"""A performer's own Tidal, running in a pane of a private tmux server."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.waiting import until

GHCI = os.environ.get("JAMTUI_TEST_GHCI", "ghci")
"""Names another GHCi, to run the players' tests on another version of Tidal."""


def boot_file(port):
    """The least that a performer's boot file has. It keeps off Tidal's usual ports and Link."""
    channels = "; ".join(f"d{n} = p {n} . (|< orbit {n - 1})" for n in range(1, 13))
    return f"""\
:set -XOverloadedStrings
import Sound.Tidal.Context
let config = defaultConfig {{cCtrlPort = 0, cVerbose = False}}
let old = return ("config <- return config {{cTempoPort = {port}}}" :: String)
let new = return ("config <- return config {{cEnableLink = False}}" :: String)
:cmd if take 3 tidal_version `elem` ["1.7", "1.8"] then old else new
tidal <- startTidal (superdirtTarget {{oLatency = 0.05, oPort = {port}}}) config
let p = streamReplace tidal
let hush = streamHush tidal
let setcps = streamOnce tidal . cps
let resetCycles = streamResetCycles tidal
let {channels}
:set prompt "tidal> "
"""


class TidalPane:
    """Use it in a `with`. Give jamtui `environment` (and no TMUX), and `tmux:{pane.name}`.

    The pane runs a shell, and in it a Tidal that sends to the port, unless `tidal` is false.
    """

    name = "stage:0.0"

    def __init__(self, port, *, tidal=True):
        self._port, self._tidal = port, tidal
        # A socket's path must be short, which pytest's folders are not.
        self._folder = Path(tempfile.mkdtemp(prefix="pane"))
        self.environment = {"TMUX_TMPDIR": str(self._folder)}

    def __enter__(self):
        self.tmux(
            "-f", os.devnull, "new-session", "-d", "-s", "stage", "-x", "100", "-y", "40", "sh"
        )
        self.tmux("new-session", "-d", "-s", "spare", "sh")
        if self._tidal:
            self.start_tidal()
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")
        shutil.rmtree(self._folder)

    def choose(self, monkeypatch):
        """Make this the server that tmux finds, here and in child processes."""
        monkeypatch.delenv("TMUX", raising=False)
        monkeypatch.setenv("TMUX_TMPDIR", str(self._folder))

    def start_tidal(self):
        boot = self._folder / "BootTidal.hs"
        boot.write_text(boot_file(self._port))
        self.type(f"clear; {GHCI} -ignore-dot-ghci -ghci-script {boot}")
        until(lambda: self.screen().endswith("tidal>"), 60, "Tidal's prompt")

    def type(self, line):
        self.tmux("send-keys", "-t", self.name, "-l", line + "\r")

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-", "-t", self.name).strip()

    def tmux(self, *arguments):
        environment = {k: v for k, v in os.environ.items() if k != "TMUX"} | self.environment
        return subprocess.run(
            ["tmux", *arguments], env=environment, capture_output=True, text=True, check=True
        ).stdout
