"""Starts the embedded engine, passes on what it says, and starts it again if it dies."""

import math
import socket
import threading
from contextlib import suppress

from pythonosc.osc_message_builder import build_msg

from jamtui.config.settings import DirtSettings
from jamtui.sound.embedded.aliases import PLAYABLE
from jamtui.sound.embedded.protocol import (
    FLUSH,
    Child,
    Failed,
    LiveJob,
    Peaks,
    Ready,
    Trouble,
    Unplayable,
)
from jamtui.sound.player import Meters, Notice, Reporter
from jamtui.text import one_line

_SILENCE = 1e-6
_SECONDS_BETWEEN_TRIES = 2.0
_KILLED = (-9, -15)
_CRASHED = "the embedded engine crashed while starting"
_CURE = "Connect one, or use --dirt HOST:PORT to play through SuperDirt."


def loopback_socket(port: int = 0) -> socket.socket:
    """A bound UDP socket. While nobody reads it, it discards what it is sent."""
    bound = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        bound.bind(("127.0.0.1", port))
    except OSError:
        bound.close()
        raise
    return bound


def probe_audio_device(device: str | None = None) -> str | None:
    """Why the embedded engine cannot play here, or None if it can. This makes no sound."""
    with Child("live", LiveJob(0, (), device)) as child:
        for message in child.messages():
            if isinstance(message, Ready | Failed):
                return message.why if isinstance(message, Failed) else None
    return _CRASHED


class EmbeddedDirt:
    has_instruments = True

    def __init__(self, settings: DirtSettings, report: Reporter) -> None:
        with loopback_socket() as free:
            self.address: tuple[str, int] = free.getsockname()
        self.label = "embedded"
        self.ready = False
        self._job = LiveJob(self.address[1], settings.samples, settings.device)
        self._report = report
        self._banks: frozenset[str] | None = None if settings.samples else frozenset()
        self._has_played = False
        self._told: set[str] = set()
        self._child: Child | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="embedded", daemon=True)
        self._thread.start()

    def can_play(self, sound: str) -> bool:
        return sound in PLAYABLE or self._banks is None or sound in self._banks

    def flush(self) -> None:
        # By the same port as the events, so that it overtakes none of them.
        with loopback_socket() as sender, suppress(OSError):
            sender.sendto(build_msg(FLUSH).dgram, self.address)

    def close(self) -> None:
        self._closed.set()
        if self._child:
            self._child.process.kill()
        self._thread.join()

    def _supervise(self) -> None:
        while not self._closed.is_set():
            failure = self._run_child()
            if self._closed.is_set():
                return
            self._report(_meters(0, 0))
            if failure is None:
                self.label, self.ready = "embedded, restarting", False
                self._report(Notice("The embedded engine stopped. Starting it again.", "warning"))
                continue
            if self.label != "silent":
                cure = _CURE if "audio device" in failure else "`jamtui doctor` says more."
                self._report(Notice(f"No sound: {one_line(failure)}. {cure}", "warning"))
            self.label, self.ready = "silent", True
            # A device that was there before may well come back.
            self._discard_for(_SECONDS_BETWEEN_TRIES if self._has_played else None)

    def _run_child(self) -> str | None:
        """Until it ends. The answer is why it could not start, or None if it did."""
        failure: str | None = _CRASHED
        with Child("live", self._job) as self._child:
            if self._closed.is_set():
                return None
            for message in self._child.messages():
                match message:
                    case Peaks(left, right):
                        self._report(_meters(left, right))
                    case Ready(banks):
                        failure = None
                        self._on_ready(banks)
                    case Failed(why):
                        failure = why
                    case Trouble(text):
                        self._warn_once(text)
                    case Unplayable(sound):
                        self._warn_once(
                            f'There is no sound named "{one_line(sound, 60)}". Check its spelling, '
                            "or add its folder to `samples` in [dirt]."
                        )
        was_killed = failure == _CRASHED and self._child.process.returncode in _KILLED
        return None if was_killed else failure

    def _on_ready(self, banks: list[str]) -> None:
        self._banks = frozenset(banks)
        self.label, self.ready = "embedded", True
        if self._has_played:
            self._report(Notice("The embedded engine is playing again."))
        self._has_played = True

    def _warn_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._report(Notice(text, "warning"))

    def _discard_for(self, seconds: float | None) -> None:
        """Hold the port, so that senders see no errors and nobody else gets their events."""
        try:
            with loopback_socket(self.address[1]):
                self._closed.wait(seconds)
        except OSError:
            self._closed.wait(seconds)


def _meters(left: float, right: float) -> Meters:
    return Meters(*(20 * math.log10(max(peak, _SILENCE)) for peak in (left, right)))
