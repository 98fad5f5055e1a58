"""What the user has fixed, and no agent may change."""

from msgspec import Struct


class Wishes(Struct, frozen=True, kw_only=True):
    subgenre: str | None = None
    key: str | None = None
    bpm: float | None = None
    bars_per_move: int | None = None
    brief: str = ""
