"""Starts a new journal from one step of an old one, for the engine to resume."""

import time
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from jamtui import __version__
from jamtui.errors import JamError
from jamtui.music.patch import Patch, patched
from jamtui.music.program import Line, Scene
from jamtui.music.rewrite import statement
from jamtui.sets import records as r
from jamtui.sets.journal import JournalWriter
from jamtui.sets.step import Step


def take_over(step: Step, old_name: str, path: Path, seed: int) -> None:
    """The bars carry on from the step's own, so chords, ramps and phrases stay in place."""
    scene, bar = step.scene, step.bar
    if scene.track is None:
        raise JamError("no track is playing at that step; take over from a later one")
    lines: dict[str, Line | None] = {
        channel: replace(line, muted=False) if channel in scene.hushed else line
        for channel, line in scene.lines.items()
    }
    patch = Patch(lines, scene.track, scene.plan, scene.desk, scene.progress)
    heard = patched(Scene(), patch, bar).heard()
    code: r.Code = {channel: statement(channel, line.code) for channel, line in heard.items()}
    when: dict[str, Any] = {"card": 1, "bar": bar, "cycle": bar}
    words = f"take over from {old_name}, bar {bar}"
    records: list[r.AnyRecord] = [
        r.SetStarted(seed=seed, version=__version__, started=time.strftime("%Y-%m-%dT%H:%M:%S%z")),
        *(r.Evaluated(code=text, kind="definition") for text in step.definitions),
        r.TrackStarted(plan=scene.plan, **asdict(scene.track) | when),
        r.Restored(why="snapshot", words=words, code=code, patch=patch, **when),
        r.Stopped(),
    ]
    with closing(JournalWriter(path)) as journal:
        journal.write(replace(record, at=bar - 1) for record in records)
    if journal.trouble:
        raise JamError(f"cannot record to {path}; make room, then take over again")
