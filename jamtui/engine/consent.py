"""Finds the code from a set, a style or a plan that must be shown before GHCi may run it."""

import re
from collections.abc import Iterable, Iterator

from jamtui.music.harmony import framed
from jamtui.music.library import ANY_TRACK, is_shipped
from jamtui.music.plan import Plan
from jamtui.music.program import Scene
from jamtui.music.rewrite import statement
from jamtui.music.style import Style
from jamtui.pattern.query import is_pure

_PLAIN_CHANNEL = re.compile(r"[\w -]{1,64}", re.ASCII)


def unvouched_in_scenes(scenes: Iterable[Scene]) -> Iterator[str]:
    for scene in scenes:
        leaving = ((channel, gone.line) for channel, gone in scene.leaving.items())
        for channel, line in (*scene.lines.items(), *leaving):
            if not (_PLAIN_CHANNEL.fullmatch(channel) and is_pure(line.code)):
                yield statement(channel, line.code)
        yield from unvouched_in_plan(scene.plan)


def unvouched_in_plan(plan: Plan | None) -> Iterator[str]:
    return (part for part in (plan.parts.values() if plan else ()) if not is_pure(part))


def unvouched_in_style(style: Style) -> Iterator[str]:
    if not is_shipped(style):
        yield from (b.code for b in style.blocks if not is_pure(framed(b.code, ANY_TRACK, 0)))
