"""Getting about in a set: by step, phase, track, bar, search and filter."""

from collections.abc import Awaitable
from typing import TYPE_CHECKING

from jamtui.errors import JamError
from jamtui.music.roles import ROLE_ON
from jamtui.sets import cursor
from jamtui.sets.cursor import Filter
from jamtui.ui.code import channel_ink, highlighted
from jamtui.ui.rows import inked
from jamtui.ui.steps import HEARD_CYCLES, bar_of

if TYPE_CHECKING:
    from jamtui.ui.replay.app import ReplayApp


class Moving:
    def __init__(self, app: "ReplayApp") -> None:
        self._app, self._cursor = app, app.cursor

    def by_step(self, way: int) -> None:
        wanted = self._cursor.filter.name
        self._go(self._cursor.by_step(way), way, f"step among {wanted}" if wanted else "step")

    def by_phase(self, way: int) -> None:
        self._go(self._cursor.by_phase(way), way, "phase")

    def by_track(self, way: int) -> None:
        self._go(self._cursor.by_track(way), way, "track")

    def ask_bar(self) -> Awaitable[None]:
        from jamtui.ui.dialogs import Prompt

        recording = self._app.recording
        first, last = recording.steps[0].bar, max(recording.steps[-1].bar, int(recording.end))

        def step_at(text: str) -> int:
            if not (text.isdecimal() and first <= int(text) <= last):
                raise JamError(f"give a number from {first} to {last}")
            # The last step that landed within that bar.
            return recording.index_at(int(text) + 0.9999)

        def read_ahead(text: str) -> None:
            step = recording.steps[step_at(text)]
            for line in step.scene.lines.values():
                highlighted(line.code)
                cycle = step.bar + (step.cycle_offset if line.origin is None else -line.origin)
                for drawn in (max(cycle, 0), *range(HEARD_CYCLES)):
                    bar_of(line.code, drawn)

        hint = f"This set runs from bar {first} to {last}."
        prompt = Prompt("go to bar", hint, check=step_at, ahead=read_ahead)
        return self._app.open(prompt, lambda text: self._app.go(step_at(text)))

    def search(self) -> Awaitable[None]:
        from jamtui.ui.dialogs import Prompt

        hint = "Words of a reason, a title or a bookmark, or a piece of code."
        return self._app.open(
            Prompt("search", hint), lambda text: self._keep_to(cursor.holding(text))
        )

    def pick_filter(self) -> Awaitable[None]:
        from jamtui.ui.picker import Option, Picker

        named = (cursor.EVERY_STEP, cursor.OWN_MOVES, cursor.BOOKMARKS, cursor.SURPRISES)
        options = [Option(wanted, inked(wanted.name or "every step")) for wanted in named]
        for channel in dict.fromkeys([*ROLE_ON, *self._cursor.step.scene.lines]):
            role = ROLE_ON[channel].name if channel in ROLE_ON else ""
            label = inked(channel, f"bold {channel_ink(channel)}") + inked(f" {role}")
            options.append(Option(cursor.on_channel(channel), label))
        return self._app.open(Picker("keep to", options), self._keep_to)

    def unfilter(self) -> None:
        self._cursor.filter = cursor.EVERY_STEP
        self._app.show()

    def _keep_to(self, wanted: Filter) -> None:
        if (index := self._cursor.nearest(wanted)) is None:
            self._app.say(f"no step of this set is among {wanted.name}", "warning")
        else:
            self._cursor.filter = wanted
            self._app.go(index)

    def _go(self, index: int | None, way: int, what: str) -> None:
        if index is None:
            self._app.say(f"there is no {'later' if way > 0 else 'earlier'} {what}")
        else:
            self._app.go(index)
