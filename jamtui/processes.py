"""Child processes that cannot outlive jamtui, however jamtui ends."""

import subprocess
import sys

# The pipe closes when jamtui does, even by SIGKILL, on every platform. PR_SET_PDEATHSIG would
# serve Linux only, follows the spawning thread, and misses grandchildren.
_WATCHER = """
import os, sys
sys.stdin.buffer.read()
if os.name == "nt":
    os.system("taskkill /F /T /PID " + sys.argv[1])
else:
    os.killpg(int(sys.argv[1]), 9)
"""


class Tether:
    """Kills a child and all that it started when jamtui ends, or sooner on `cut`.

    Start the child with `start_new_session=True`, from any thread, by subprocess or asyncio.
    Call `cut` also when the child ends by itself, before its id can go to another process.
    """

    def __init__(self, pid: int) -> None:
        self._watcher = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHER, str(pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def cut(self) -> None:
        """Kill the child now, which takes a few milliseconds. A second call does nothing."""
        if self._watcher.returncode is None:
            self._watcher.communicate()
