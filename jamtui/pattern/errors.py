"""What can be wrong with a pattern, and where."""

from collections.abc import Iterable
from typing import Self

from jamtui.errors import JamError


class PatternError(JamError):
    """Code that is certainly broken. `offset` counts characters into `source`."""

    def __init__(self, message: str, offset: int = 0, source: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset
        self.source = source

    @property
    def line(self) -> int:
        return self.source.count("\n", 0, self.offset) + 1

    @property
    def column(self) -> int:
        return self.offset - self.source.rfind("\n", 0, self.offset)

    def inside(self, source: str, start: int) -> Self:
        """Place an error from a piece of `source` that begins at `start`."""
        self.source, self.offset = source, self.offset + start
        return self

    def __str__(self) -> str:
        line = f"line {self.line}, " if "\n" in self.source.rstrip() else ""
        return f"{line}column {self.column}: {self.message}"


class LimitError(PatternError):
    """A pattern too large to play. The message names the limit."""


class Unsupported(PatternError):  # noqa: N818 - it need not be an error to Tidal
    """Code that jamtui cannot evaluate, although Tidal may. `names` says which part."""

    def __init__(
        self, message: str, offset: int = 0, source: str = "", names: Iterable[str] = ()
    ) -> None:
        super().__init__(message, offset, source)
        self.names = list(names)
