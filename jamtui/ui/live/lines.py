"""What the performer does to one line: select it, mute, solo, lock, rate or hand it over."""

from typing import TYPE_CHECKING, Literal

from jamtui.engine import commands as c
from jamtui.music.program import Line
from jamtui.music.roles import ROLE_ON, ROLES
from jamtui.ui.rows import inked
from jamtui.ui.widgets.listing import selectable

if TYPE_CHECKING:
    from jamtui.ui.live.app import LiveApp


class Lines:
    def __init__(self, app: "LiveApp") -> None:
        self._app = app
        self.selected: str | None = None

    def step(self, steps: int) -> None:
        channels = selectable(self._app.view)
        here = channels.index(self.selected) if self.selected in channels else min(-steps, 0)
        self.selected = channels[(here + steps) % len(channels)]
        self._app.show()

    def line(self, channel: str | None = None) -> tuple[str, Line] | None:
        """A channel, or else the selected one, with its line. If none, the performer is told."""
        view, channel = self._app.view, channel or self.selected
        if channel is None:
            self._app.say(
                f"select a line first, with {self._app.keymap.label('line_up', 'line_down')}"
            )
        elif line := view.next.lines.get(channel) or view.now.lines.get(channel):
            return channel, line
        else:
            self._app.say(f"{channel} is empty")
        return None

    def toggle(self, switch: Literal["mute", "solo", "lock"], channel: str | None = None) -> None:
        # An empty channel can be locked, to keep the co-pilot off it.
        if switch == "lock" and self.selected:
            self._app.send(c.Toggle(switch, self.selected))
        elif found := self.line(channel):
            self._app.send(c.Toggle(switch, found[0]))

    def rate(self, *, up: bool) -> None:
        if found := self.line():
            self._app.send(c.Rate(up, found[0]))

    async def hand_over(self) -> None:
        from jamtui.ui.picker import Option, Picker

        if not (found := self.line()):
            return
        channel, line = found
        if line.owner != "performer":
            self._app.say(f"{channel} is already the co-pilot's")
            return
        roles = ["", *ROLES]
        options = [Option(role, inked(role or "no role")) for role in roles]
        usual = line.role or (ROLE_ON[channel].name if channel in ROLE_ON else "")
        picker = Picker(f"hand {channel} to the co-pilot as", options, start=roles.index(usual))
        await self._app.open(picker, lambda role: self._app.send(c.HandOver(channel, role or None)))
