"""A running SuperDirt: whether it is there, whether it has our instruments, and when it leaves."""

import select
import socket
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from pythonosc.osc_message_builder import build_msg

from jamtui.sound.player import Notice, Reporter

Address = tuple[str, int]

_HANDSHAKE = "/dirt/handshake"
# Answered by `instruments.scd`. Asking SuperDirt itself for a synth it lacks prints a stack trace.
_INSTRUMENTS = "/jamtui/instruments"
_SECONDS_BETWEEN_PROBES = 1.0
_MISSES_ALLOWED = 2


class Probe(NamedTuple):
    answered: bool
    has_instruments: bool


def probe_superdirt(address: Address, timeout: float = 0.5) -> Probe:
    """Comes back as soon as SuperDirt answers, or the system says that nobody is listening."""
    has_instruments = False
    deadline = time.monotonic() + timeout
    # Only a connected socket hears a refusal, but replies may come from another of sclang's ports.
    with _udp() as knock, _udp() as line, suppress(OSError):
        knock.connect(address)
        knock.send(build_msg(_INSTRUMENTS).dgram)
        line.bind((knock.getsockname()[0], 0))
        # SuperCollider answers in order, so the handshake's reply is the last to come.
        for question in (_INSTRUMENTS, _HANDSHAKE):
            line.sendto(build_msg(question).dgram, knock.getpeername())
        while (left := deadline - time.monotonic()) > 0:
            for readable in select.select([knock, line], [], [], left)[0]:
                reply = readable.recv(65_536)
                has_instruments |= reply.startswith(f"{_INSTRUMENTS}/reply".encode())
                if reply.startswith(f"{_HANDSHAKE}/reply".encode()):
                    return Probe(True, has_instruments)
    return Probe(False, False)


def _udp() -> socket.socket:
    return socket.socket(socket.AF_INET, socket.SOCK_DGRAM)


class SuperDirt:
    def __init__(self, address: Address, report: Reporter, first: Probe, *, wait: bool) -> None:
        """With `wait`, it is not ready until it has answered; otherwise it is used regardless."""
        self.address = address
        self.has_instruments = first.has_instruments
        self.ready = first.answered
        self._report = report
        self._wait = wait
        self._answering: bool | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, args=[first], name="superdirt", daemon=True).start()

    @property
    def label(self) -> str:
        if self._wait and not self.ready:
            return "waiting for SuperDirt"
        return "SuperDirt, not answering" if self._answering is False else "SuperDirt"

    def can_play(self, sound: str) -> bool:
        """SuperDirt does not say which samples it has."""
        return True

    def flush(self) -> None:
        """SuperDirt has no way to take back an event."""

    def close(self) -> None:
        self._closed.set()

    def _watch(self, first: Probe) -> None:
        probe = first if first.answered else probe_superdirt(self.address)
        misses = 0
        while not self._closed.is_set():
            misses = 0 if probe.answered else misses + 1
            if probe.answered:
                self._on_answer(probe.has_instruments)
            elif self._answering is None or (self._answering and misses > _MISSES_ALLOWED):
                self._on_silence()
            if not self._closed.wait(_SECONDS_BETWEEN_PROBES):
                probe = probe_superdirt(self.address)

    def _on_answer(self, has_instruments: bool) -> None:
        was_answering, had_instruments = self._answering, self.has_instruments
        self._answering, self.has_instruments, self.ready = True, has_instruments, True
        if was_answering is False:
            self._report(Notice(f"SuperDirt is answering at {self._where}."))
        if has_instruments and was_answering and not had_instruments:
            self._report(Notice("SuperDirt has loaded jamtui's instruments."))
        if not has_instruments and (had_instruments or not was_answering):
            self._report(
                Notice(
                    "SuperDirt lacks jamtui's instruments, so its own synths (which need "
                    "sc3-plugins) stand in. "
                    "`jamtui doctor` prints the line that loads them."
                )
            )

    def _on_silence(self) -> None:
        if self._answering:
            text = f"SuperDirt at {self._where} has stopped answering. Start it again."
        elif self._wait:
            text = f"Waiting for SuperDirt at {self._where}. Start it, or use --dirt embedded."
        else:
            text = (
                f"SuperDirt does not answer at {self._where}; events go there all the same. "
                "Start it, or check the address."
            )
        self._answering = False
        self.ready = not self._wait
        self._report(Notice(text, "warning"))

    @property
    def _where(self) -> str:
        return "{}:{}".format(*self.address)
