"""Waiting on a condition, for tests that must hold on a loaded machine."""

import time


def until(condition, seconds=30, what="the condition"):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.01)
    return value
