"""The effect of a change on a scene, as data that needs no style to apply."""

from msgspec import Struct
from msgspec.structs import replace

from jamtui.music.plan import Plan
from jamtui.music.program import Desk, Fade, Leaving, Line, Progress, Scene, Track


class Patch(Struct, frozen=True, omit_defaults=True):
    """The parts of a scene that a change replaces."""

    lines: dict[str, Line | None] = {}
    track: Track | None = None
    plan: Plan | None = None
    desk: Desk | None = None
    progress: Progress | None = None
    fade: int = 0
    """Bars over which the lines that it removes or replaces die away."""


def patched(scene: Scene, patch: Patch, bar: int) -> Scene:
    lines = dict(scene.lines)
    leaving = {
        channel: gone
        for channel, gone in scene.leaving.items()
        if gone.fade.end > bar and patch.track is None
    }
    desk = patch.desk or scene.desk
    for channel, line in patch.lines.items():
        leaving.pop(channel, None)
        if patch.fade and scene.is_heard(channel):
            # In a crossfade the old line holds until the new one is up, or the middle would dip.
            start = bar + (patch.fade if line else 0)
            leaving[channel] = Leaving(lines[channel], Fade(start, patch.fade))
        if line is not None:
            lines[channel] = line
        elif channel in lines:
            del lines[channel]
            # A solo left behind would silence every other line. A mute stays until it is lifted.
            desk = replace(desk, solo=tuple(other for other in desk.solo if other != channel))
    return Scene(
        track=patch.track or scene.track,
        plan=patch.plan or scene.plan,
        lines=lines,
        leaving=leaving,
        desk=desk,
        progress=patch.progress or scene.progress,
        hushed=() if patch.lines else scene.hushed,
    )


def reverse(patch: Patch, scene: Scene) -> Patch:
    """The patch that would bring back what this one replaces in a scene."""
    return Patch(
        lines={channel: scene.lines.get(channel) for channel in patch.lines},
        track=patch.track and scene.track,
        plan=patch.plan and scene.plan,
        progress=patch.progress and scene.progress,
    )
