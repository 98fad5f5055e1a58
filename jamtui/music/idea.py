"""An idea: what an agent puts on a card."""

from msgspec import Struct

from jamtui.music.moves import Move, Source
from jamtui.music.plan import Plan


class Idea(Struct, frozen=True, omit_defaults=True):
    """One move, or a few that belong together. With no moves and no section, it is to ride."""

    moves: tuple[Move, ...]
    words: str
    """Why, in about eight words."""
    source: Source = "builtin"
    section: int | None = None
    """The place in the plan's arc that it moves on to."""
    plan: Plan | None = None
    """The track that it starts."""
    cue: int | None = None
    """Which of the section's cues it carries out."""
    surprise: str | None = None
    structural: bool = False
    """A step of the arc: it lands on a phrase, and may mute or bring back what it likes."""
    asked_for: bool = False
    """The performer requested it in words."""

    @property
    def rides(self) -> bool:
        return not self.moves and self.section is None

    @property
    def channels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(move.channel for move in self.moves if move.channel))
