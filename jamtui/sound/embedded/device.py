"""Opening the audio device, and noticing when it has stopped or lost time."""

import os
import re
import sysconfig
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jamtui.sound.embedded.protocol import METERS_A_SECOND, Tell, Trouble
from jamtui.text import one_line

_SECONDS_UNTIL_DEAD = 4.0
_MOST_SECONDS_LOST = 0.5


@contextmanager
def opening(device: str | None, tell: Tell) -> Iterator[None]:
    """Goes round the server's start: given an unknown device, that only prints a remark."""
    # The wheel's own ALSA looks for PulseAudio and PipeWire only where Fedora keeps them.
    for folder in (f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}", "/usr/lib"):
        if Path(folder, "alsa-lib").is_dir():
            os.environ.setdefault("ALSA_PLUGIN_DIR", f"{folder}/alsa-lib")
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), 1)
        yield
        os.dup2(2, 1)
        log.seek(0)
        printed = log.read().decode(errors="replace")
    if device and "NOT found" in printed:
        names = ", ".join(f'"{name}"' for name in re.findall(r"- (.+?)\s+\(\d+ ins", printed))
        text = f'No audio device is named "{device}", so the default plays. Choose from {names}.'
        tell(Trouble(one_line(text)))


class Pulse:
    """The meters arrive by the device's clock, so they show how it keeps up with the wall's.

    After a sleep or a long stall the server would play early or late for minutes. It is
    quicker to start again.
    """

    def __init__(self) -> None:
        self._count = 0
        self._last = time.monotonic()
        self._lags: deque[float] = deque(maxlen=2 * METERS_A_SECOND)
        self._lost_time = False

    def beat(self) -> None:
        self._count += 1
        self._last = time.monotonic()
        self._lags.append(time.time() - self._count / METERS_A_SECOND)
        lags = list(self._lags)
        # Meters that were merely held up come in a burst, which leaves the least lag as it was.
        if len(lags) == self._lags.maxlen:
            step = min(lags[METERS_A_SECOND:]) - min(lags[:METERS_A_SECOND])
            self._lost_time |= abs(step) > _MOST_SECONDS_LOST

    @property
    def is_steady(self) -> bool:
        silent_for = time.monotonic() - self._last
        return not self._lost_time and silent_for < _SECONDS_UNTIL_DEAD
