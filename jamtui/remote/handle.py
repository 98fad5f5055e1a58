"""The handle by which a controller presses the screen's actions."""

from collections.abc import Callable, Sequence

from jamtui.errors import JamError
from jamtui.text import one_line


class Remote:
    """Safe to use from any thread, and good for the whole set, even if the screen restarts."""

    def __init__(self, action_ids: Sequence[str], press: Callable[[str], None]) -> None:
        self.action_ids = tuple(action_ids)
        self.on_learn: Callable[[str], None] | None = None
        """Told the action that the performer wants on the next control they touch.

        It is called on the screen's thread, and must return at once.
        """
        self._press = press

    def run_action(self, action_id: str) -> None:
        """Do what the action's key does. Returns at once."""
        if action_id not in self.action_ids:
            raise JamError(
                f"`{one_line(action_id, 40)}` is not an action; docs/keys-and-themes.md lists them"
            )
        self._press(action_id)
