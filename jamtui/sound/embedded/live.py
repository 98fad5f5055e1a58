"""The child process that plays: SuperDirt's protocol in, the audio device out."""

import gc
import socket
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from jamtui.sound.embedded.device import Pulse, opening
from jamtui.sound.embedded.protocol import (
    FLUSH,
    Failed,
    LiveJob,
    Peaks,
    Ready,
    Tell,
    line_to_parent,
)
from jamtui.sound.embedded.synthdefs import synthdefs_for_playing

_BUFFER_FRAMES = 1024
_TOO_LATE = 0.1
_TOO_EARLY = 42.0
_SECONDS_TO_LOAD = 10.0


class _Live:
    def __init__(self, job: LiveJob, tell: Tell, port: socket.socket) -> None:
        compiled = synthdefs_for_playing()
        from nanosynth import _scsynth, osc

        from jamtui.sound.embedded.rack import Rack

        self._job, self._tell, self._port = job, tell, port
        self._scsynth, self._osc = _scsynth, osc
        self._rack = Rack(self._send, tell, compiled, job.samples)
        self._world: Any = None
        self._synced = threading.Event()
        self._pulse = Pulse()

    def boot(self) -> bool:
        from nanosynth.scsynth import find_ugen_plugins_path

        from jamtui.sound.embedded.rack import SERVER_OPTIONS

        try:
            with opening(self._job.device, self._tell):
                self._world = self._scsynth.world_new(
                    num_input_bus_channels=0,
                    num_output_bus_channels=2,
                    preferred_hardware_buffer_size=_BUFFER_FRAMES,
                    load_graph_defs=0,
                    rendezvous=False,
                    ugen_plugins_path=str(find_ugen_plugins_path()),
                    in_device_name=self._job.device,
                    out_device_name=self._job.device,
                    **SERVER_OPTIONS,
                )
        except RuntimeError:
            return False
        self._scsynth.set_reply_func(self._on_reply)
        self._command("/notify", 1)
        self._rack.load()
        self._command("/sync", 1)
        if not self._synced.wait(_SECONDS_TO_LOAD):
            return False
        self._rack.wire()
        gc.freeze()
        self._tell(Ready(sorted(self._rack.library.banks)))
        return True

    def serve(self) -> None:
        """Until the audio device stops or loses time. Then the parent starts a new engine."""
        self._port.settimeout(0.25)
        self._pulse = Pulse()
        while self._pulse.is_steady:
            # Windows tells of an earlier reply that nobody received as an error here.
            with suppress(TimeoutError, ConnectionError):
                packet, sender = self._port.recvfrom(65_536)
                with suppress(Exception):  # no packet, however broken, may stop the music
                    self._unpack(self._decode(packet), None, sender)

    def _decode(self, packet: bytes) -> Any:
        kind = self._osc.OscBundle if packet.startswith(b"#bundle") else self._osc.OscMessage
        return kind.from_datagram(packet)

    def _unpack(self, packet: Any, when: float | None, sender: tuple[str, int]) -> None:
        if isinstance(packet, self._osc.OscBundle):
            for inner in packet.contents:
                self._unpack(inner, packet.timestamp, sender)
        elif packet.address == "/dirt/play":
            self._play(dict(zip(packet.contents[::2], packet.contents[1::2], strict=False)), when)
        elif packet.address == "/dirt/handshake":
            host, port = self._port.getsockname()
            where = ("&serverHostname", host, "&serverPort", port)
            buses = ("&controlBusIndices", *self._rack.control_buses)
            reply = self._osc.OscMessage("/dirt/handshake/reply", *where, *buses)
            self._port.sendto(reply.to_datagram(), sender)
        elif packet.address == "/c_set":
            self._send([packet], when)
        elif packet.address == FLUSH:
            self._flush()

    def _play(self, controls: dict[str, Any], when: float | None) -> None:
        now = time.time()
        if controls.get("s") == "superpanic":
            self._flush()
        elif when is not None and when < now - _TOO_LATE:
            return  # after a stall or a restart, stale events would come in a burst
        self._rack.perform(controls, now if when is None or when > now + _TOO_EARLY else when)

    def _flush(self) -> None:
        self._command("/clearSched")
        self._rack.forget_effects()

    def _command(self, address: str, *arguments: int) -> None:
        self._send([self._osc.OscMessage(address, *arguments)], None)

    def _send(self, messages: Sequence[Any], when: float | None) -> None:
        bundle = self._osc.OscBundle(timestamp=when, contents=messages)
        self._scsynth.world_send_packet(self._world, bundle.to_datagram())

    def _on_reply(self, packet: bytes) -> None:
        if packet.startswith(b"/meters"):
            self._pulse.beat()
            _node, _id, left, _left_rms, right, _right_rms = self._decode(packet).contents
            self._tell(Peaks(left, right))
        elif packet.startswith(b"/synced"):
            self._synced.set()


def _play_live(job: LiveJob, tell: Tell) -> None:
    # Bound before the slow imports, so that what is sent meanwhile waits and is not lost.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as port:
        port.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        port.bind(("127.0.0.1", job.port))
        live = _Live(job, tell, port)
        if live.boot():
            live.serve()
        else:
            tell(Failed("no audio device could be opened"))


if __name__ == "__main__":
    with line_to_parent() as to_parent:
        _play_live(msgspec.json.decode(sys.argv[1], type=LiveJob), to_parent)
