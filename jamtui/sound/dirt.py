"""Who makes the sound: a running SuperDirt, the embedded engine, or nobody."""

import re
from typing import Protocol

from jamtui.config.settings import DirtSettings
from jamtui.errors import UsageError
from jamtui.sound.embedded.engine import EmbeddedDirt, loopback_socket, probe_audio_device
from jamtui.sound.instruments.loader import loader_line
from jamtui.sound.player import Reporter
from jamtui.sound.superdirt import Address, Probe, SuperDirt, probe_superdirt
from jamtui.text import one_line

__all__ = [
    "Dirt",
    "connect_dirt",
    "loader_line",
    "parse_address",
    "probe_audio_device",
    "probe_superdirt",
]

# Spent in full only on a port that is open but silent, as SuperCollider's is without SuperDirt.
_FIRST_LOOK = 0.2
_ADDRESS = re.compile(r"((?:[\w-]{1,63}\.)*[\w-]{1,63}):(\d{1,5})", re.ASCII)


class Dirt(Protocol):
    """`label`, `ready` and `has_instruments` change by themselves, so read them afresh."""

    @property
    def address(self) -> Address:
        """Where to send `/dirt/play`. It never changes."""

    @property
    def label(self) -> str:
        """For the header: `SuperDirt`, `embedded`, `silent`, or what is being waited for."""

    @property
    def ready(self) -> bool:
        """Whether sound would be heard now, or it is settled that there will be none."""

    @property
    def has_instruments(self) -> bool:
        """While this is False, send expressions through `with_stand_ins`."""

    def can_play(self, sound: str) -> bool:
        """False only for a sound that is known to be missing."""

    def flush(self) -> None:
        """Drop the events that were sent but are not yet heard, where that can be done."""

    def close(self) -> None: ...


class _Silence:
    label = "silent"
    ready = True
    has_instruments = True

    def __init__(self) -> None:
        self._socket = loopback_socket()
        self.address: Address = self._socket.getsockname()

    def can_play(self, sound: str) -> bool:
        return True

    def flush(self) -> None:
        """Nothing is ever waiting to be heard."""

    def close(self) -> None:
        self._socket.close()


def connect_dirt(settings: DirtSettings, report: Reporter, *, fall_back: bool = True) -> Dirt:
    """Comes back at once. Without `fall_back`, `auto` waits for SuperDirt however long it takes."""
    target = settings.target.strip().lower()
    if target == "none":
        return _Silence()
    if target == "embedded":
        return EmbeddedDirt(settings, report)
    if target != "auto":
        address = parse_address(target, "--dirt takes auto, embedded, none or HOST:PORT")
        return SuperDirt(address, report, Probe(False, False), wait=False)
    address = parse_address(settings.look_at, "`look_at` in [dirt] takes HOST:PORT")
    probe = probe_superdirt(address, _FIRST_LOOK)
    if probe.answered or not fall_back:
        return SuperDirt(address, report, probe, wait=True)
    return EmbeddedDirt(settings, report)


def parse_address(text: str, rule: str = "SuperDirt's address is HOST:PORT") -> Address:
    match = _ADDRESS.fullmatch(text.strip()) if len(text) < 300 else None
    if not match or not 0 < int(match[2]) < 65_536:
        raise UsageError(f'{rule}, such as 127.0.0.1:57120, not "{one_line(text, 60)}".')
    return match[1], int(match[2])
