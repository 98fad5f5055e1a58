"""The one thing that differs between our own GHCi and a tmux pane: how text gets there and back."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from jamtui.errors import JamError


class FaultError(JamError):
    """Tidal cannot be reached, or can no longer be."""


class StoppedError(FaultError):
    def __init__(self) -> None:
        super().__init__("GHCi stopped")


class Transport(Protocol):
    pid: int
    """GHCi, or a process above it."""

    def send(self, *scripts: str) -> None:
        """Have GHCi run each in turn, though one before it fails. Never waits for GHCi."""

    def read(self) -> bytes:
        """Wait for more of what GHCi prints; empty at its end."""

    def verify(self) -> None:
        """Raise FaultError if GHCi is known to be gone."""

    def interrupt(self) -> None: ...

    def close(self) -> None: ...


Connector = Callable[[Path], Transport]
"""Opens a transport, which may keep files in the given private folder."""
