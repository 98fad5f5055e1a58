"""A listener in SuperDirt's place. It answers the handshake and records timestamped events."""

import socket
import threading
import time
from dataclasses import dataclass

from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from tests.support.waiting import until


@dataclass(frozen=True)
class Played:
    due: float
    """The bundle's timestamp. Both times are `time.time()`."""
    arrived: float
    controls: dict

    def __getitem__(self, name):
        return self.controls[name]

    @property
    def cycle(self):
        return self.controls["cycle"]


class OscListener:
    """Use it in a `with`. `address` is a free loopback port unless one is given."""

    def __init__(self, port=0):
        self.events = []
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_000_000)
        self._socket.bind(("127.0.0.1", port))
        self.address = self._socket.getsockname()
        self.port = self.address[1]
        self._thread = threading.Thread(target=self._listen, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._socket.sendto(b"", self.address)
        self._thread.join()
        self._socket.close()

    def heard(self, since=0.0, **controls):
        """The events with these controls that arrived after a `time.time()`."""
        wanted = controls.items()
        return [e for e in list(self.events) if e.arrived > since and wanted <= e.controls.items()]

    def wait_for(self, count=1, since=0.0, seconds=30, **controls):
        """Wait until that many such events have come, and return all of them."""
        until(
            lambda: len(self.heard(since, **controls)) >= count, seconds, f"{count} of {controls}"
        )
        return self.heard(since, **controls)

    def _listen(self):
        while True:
            data, sender = self._socket.recvfrom(65536)
            arrived = time.time()
            if not data:
                return
            if OscBundle.dgram_is_bundle(data):
                bundle = OscBundle(data)
                for message in bundle:
                    self._take(message, bundle.timestamp, arrived, sender)
            else:
                self._take(OscMessage(data), arrived, arrived, sender)

    def _take(self, message, due, arrived, sender):
        if message.address == "/dirt/play":
            pairs = zip(message.params[::2], message.params[1::2], strict=True)
            self.events.append(Played(due, arrived, dict(pairs)))
        elif message.address == "/dirt/handshake":
            facts = ["&serverHostname", "127.0.0.1", "&controlBusIndices", *range(16)]
            self._socket.sendto(build_msg("/dirt/handshake/reply", facts).dgram, sender)
