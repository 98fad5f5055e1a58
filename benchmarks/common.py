"""What the benchmarks share: private folders, and one way of showing a figure beside its goal."""

import os
import statistics
import tempfile
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def own_folders():
    """Keeps jamtui out of the user's folders, and compiles each module once, as installing does."""
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME", "RUNTIME_DIR"):
            os.environ[f"XDG_{kind}"] = folder
        os.environ |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        yield Path(folder)


def show(what, figure, goal=None, met=True):
    aim = f"   goal: {goal}{'' if met else '   MISSED'}" if goal else ""
    print(f"{what:<56}{figure!s:>18}{aim}", flush=True)


def show_ms(what, seconds, most):
    show(what, f"{seconds * 1000:.0f} ms", f"{most * 1000:.0f} ms", seconds <= most)


def p95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]
