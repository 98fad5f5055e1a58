"""Why a move cannot be played."""

from jamtui.errors import JamError


class Refusal(JamError):  # noqa: N818 - it is a verdict on a move, not a fault of the program
    """Says what is wrong, where, and what would pass."""
