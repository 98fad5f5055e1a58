"""A card on the table."""

from dataclasses import dataclass
from typing import NamedTuple

from jamtui.music.idea import Idea
from jamtui.music.validator import Preview


class Origin(NamedTuple):
    """The model's reply that a card came from."""

    heard: str
    exchanges: tuple[int, ...]


@dataclass
class Offer:
    id: int
    preview: Preview
    odds: float | None = None
    """None for what the judge does not weigh: a step of the arc, a cue, letting it ride."""
    withdrawn: bool = False
    origin: Origin | None = None

    @property
    def idea(self) -> Idea:
        return self.preview.idea

    @property
    def asks(self) -> bool:
        """Whether it touches the performer's own work, so that Auto must leave it to them."""
        before, after = self.preview.before, self.preview.after
        own = [channel for channel, line in before.lines.items() if line.owner == "performer"]
        if before.hushed or any(
            before.lines[channel] != after.lines.get(channel) for channel in own
        ):
            return True
        if before.track is None or after.track is None or not before.kept_lines():
            return False
        return (before.track.key, before.track.bpm) != (after.track.key, after.track.bpm)
