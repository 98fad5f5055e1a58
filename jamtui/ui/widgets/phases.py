"""The phase strip: the track's arc, and how far along it the music is."""

from collections.abc import Mapping
from typing import get_args

from jamtui.music.plan import Phase
from jamtui.music.program import Scene
from jamtui.ui.canvas import Canvas
from jamtui.ui.rows import Row, gap, gauge, inked, joined, width_of

_SHORT = {"breakdown": "break", "rebuild": "rise", "groove2": "peak"}


class PhaseStrip(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._scene = Scene()
        self._bar = 0

    def show(self, scene: Scene) -> None:
        self._scene = scene
        self.redraw()

    def move_to(self, position: float) -> None:
        if int(position) != self._bar:
            self._bar = int(position)
            self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        scene = self._scene
        if not scene.desk.director:
            return [(("Director off", "bold"), (" · the music goes where you take it", "muted"))]
        if not scene.plan or not scene.plan.arc:
            return [inked("no track yet", "faint")]
        arc, current = scene.plan.arc, scene.progress.section
        for wording in ({}, _SHORT, dict.fromkeys(get_args(Phase), "·")):
            names = [self._phase_name(index, wording) for index in range(len(arc))]
            room = width - sum(map(width_of, names)) - 2 * len(arc) + 1
            if room >= len(arc) + 3:
                break
        # Each phase's rule is as long as its bars deserve, and the one that plays has the rest.
        spare, total = max(room - len(arc) - 3, 0), sum(section.bars for section in arc) or 1
        lengths = [1 + spare * section.bars // total for section in arc]
        lengths[current] += max(room - sum(lengths), 0)
        parts = (name + gap(1) + self._rule(i, lengths[i]) for i, name in enumerate(names))
        return [joined(parts, gap(1))]

    def _phase_name(self, index: int, wording: Mapping[str, str]) -> Row:
        scene = self._scene
        assert scene.plan
        section = scene.plan.arc[index]
        if index != scene.progress.section:
            return inked(wording.get(section.phase, section.phase), "muted")
        return (
            (section.phase.upper(), "bold accent"),
            (f" {scene.progress.moves}/{section.moves}", ""),
            *inked(" held" * scene.desk.hold, "bold warning"),
        )

    def _rule(self, index: int, length: int) -> Row:
        progress, section = self._scene.progress, self._scene.section
        assert section
        if index < progress.section:
            return gauge(1, length, "primary")
        share = (self._bar - progress.since) / max(section.bars, 1) * (index == progress.section)
        return gauge(share, length, "accent")
