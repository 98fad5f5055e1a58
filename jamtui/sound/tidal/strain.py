"""Tells a GHCi that hangs from one that a busy machine keeps waiting."""

import contextlib
import time

import psutil

GRACE = 0.25
LONGEST_STEP = 0.1


def _cpu_seconds(pid: int) -> float:
    total = 0.0
    with contextlib.suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (top, *top.children(recursive=True)):
            total += sum(process.cpu_times()[:2])
    return total


class Strain:
    """One wait for GHCi. It counts the processor time that GHCi had, and the time that we had."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._looked = time.monotonic()
        self._waited = 0.0
        self._cpu_before: float | None = None

    def exceeds(self, cpu: float, seconds: float) -> bool:
        now = time.monotonic()
        # If we were kept from looking, GHCi was probably kept from answering.
        self._waited += min(now - self._looked, LONGEST_STEP)
        self._looked = now
        if self._waited < GRACE:
            return False
        used = _cpu_seconds(self._pid)
        if self._cpu_before is None:
            self._cpu_before = used
        return used - self._cpu_before > cpu or self._waited > seconds
