"""The child process that renders: events become a score on disk, and the score becomes sound."""

import heapq
import itertools
import math
import struct
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import msgspec

from jamtui.sound.embedded.protocol import SAMPLE_RATE, OfflineJob, Tell, line_to_parent
from jamtui.sound.embedded.synthdefs import synthdefs_for_playing

if TYPE_CHECKING:
    from nanosynth.osc import OscMessage


class _Score:
    """Writes bundles in time order, holding back only those that `lag` has put off."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._now = 0.0
        self._waiting: list[tuple[float, int, bytes]] = []
        self._arrivals = itertools.count()

    def add(self, messages: Sequence["OscMessage"], when: float | None) -> None:
        when = max(self._now, when or 0.0)
        contents = b"".join(_sized(message.to_datagram()) for message in messages)
        bundle = b"#bundle\0" + struct.pack(">Q", int(min(when, 2**31) * 2**32)) + contents
        heapq.heappush(self._waiting, (when, next(self._arrivals), bundle))

    def advance(self, now: float) -> None:
        self._now = max(self._now, now)
        while self._waiting and self._waiting[0][0] <= self._now:
            self._file.write(_sized(heapq.heappop(self._waiting)[2]))


def _sized(packet: bytes) -> bytes:
    return struct.pack(">i", len(packet)) + packet


def _render(job: OfflineJob, tell: Tell) -> None:
    compiled = synthdefs_for_playing()
    from nanosynth import _scsynth
    from nanosynth.osc import OscMessage
    from nanosynth.scsynth import find_ugen_plugins_path

    from jamtui.sound.embedded.rack import SERVER_OPTIONS, Rack

    commands = Path(job.audio).with_suffix(".osc")
    with commands.open("wb") as file:
        score = _Score(file)
        rack = Rack(score.add, tell, compiled, job.samples)
        rack.load()
        rack.wire(mastered=job.mastered)
        for line in sys.stdin.buffer:
            when, controls = msgspec.json.decode(line)
            score.advance(when)
            # JSON has no word for a number that is not finite.
            rack.perform({k: math.nan if v is None else v for k, v in controls.items()}, when)
        score.add([OscMessage("/g_freeAll", 0)], job.seconds)
        score.advance(job.seconds)
    _scsynth.world_nrt_render(
        str(commands),
        job.audio,
        SAMPLE_RATE,
        input_filename=job.source,
        num_input_bus_channels=2 if job.source else 0,
        header_format="w64",
        sample_format="float",
        ugen_plugins_path=str(find_ugen_plugins_path()),
        **SERVER_OPTIONS,
    )


if __name__ == "__main__":
    with line_to_parent() as to_parent:
        _render(msgspec.json.decode(sys.argv[1], type=OfflineJob), to_parent)
