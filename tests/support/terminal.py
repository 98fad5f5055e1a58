"""jamtui in a real terminal: a tmux server of its own, driven by keys and read back as text."""

import re
import subprocess
import sys
import time
import uuid

PATIENCE = 60


class Terminal:
    """Use it in a `with`. The pane outlives jamtui, so its last words can be read."""

    def __init__(self, *arguments, size=(80, 24), command=None):
        self._socket = f"jamtui-test-{uuid.uuid4().hex[:8]}"
        command = command or [sys.executable, "-m", "jamtui", *map(str, arguments)]
        self._tmux(
            *("-f", "/dev/null", "start-server", ";", "set", "-g", "status", "off", ";"),
            *("set", "-s", "escape-time", "0", ";"),
            *("new-session", "-d", "-x", str(size[0]), "-y", str(size[1])),
            *("env", "-u", "COLUMNS", "-u", "LINES", "COLORTERM=truecolor"),
            *("sh", "-c", '"$@"; echo "exit code $?"; exec cat', "sh", *command),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._tmux("kill-server")

    def press(self, *keys):
        """Keys by tmux's names: `Enter`, `C-g`, `r`."""
        self._tmux("send-keys", *keys)

    def type(self, text):
        self._tmux("send-keys", "-l", "--", text)

    def resize(self, columns, rows):
        self._tmux("resize-window", "-x", str(columns), "-y", str(rows))

    def text(self):
        return self._tmux("capture-pane", "-p")

    def wait_for(self, pattern, *, gone=False):
        deadline = time.monotonic() + PATIENCE
        while bool(match := re.search(pattern, text := self.text())) == gone:
            assert time.monotonic() < deadline, f"waited for {pattern!r} (gone={gone}) in:\n{text}"
            time.sleep(0.05)
        return match

    def exit_code(self):
        """Waits for jamtui to end."""
        return int(self.wait_for(r"exit code (\d+)")[1])

    def save_png(self, path):
        from tests.support.pictures import ansi_lines, save_png

        save_png(ansi_lines(self._tmux("capture-pane", "-p", "-e", "-N").rstrip("\n")), path)

    def _tmux(self, *words):
        done = subprocess.run(
            ["tmux", "-u", "-L", self._socket, *words],
            capture_output=True,
            check=True,
            encoding="utf-8",
        )
        return done.stdout
