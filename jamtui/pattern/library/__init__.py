"""The functions that a line may use. Each module adds its own to the library."""

from jamtui.pattern.library import (
    arithmetic,
    conditions,
    haskell,
    layers,
    luck,
    notes,
    rhythm,
    samples,
    sounds,
    time,
    waves,
)
from jamtui.pattern.library.registry import LIBRARY

__all__ = [
    "LIBRARY",
    "arithmetic",
    "conditions",
    "haskell",
    "layers",
    "luck",
    "notes",
    "rhythm",
    "samples",
    "sounds",
    "time",
    "waves",
]
