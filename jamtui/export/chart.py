"""A track's timeline as SVG: its phases, when each line sounds and changes, and its complexity."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from jamtui.export.markup import Html, tag
from jamtui.music.complexity import complexity, target
from jamtui.music.roles import CHANNELS, ROLE_ON
from jamtui.sets.recording import Recording
from jamtui.sets.step import Step
from jamtui.text import one_line

_WIDTH, _LEFT, _TOP, _LANE, _CURVE = 1040, 78, 36, 15, 44
_LETTER = 6.2


def chart(recording: Recording, steps: Sequence[Step]) -> Html:
    """Each step is a link to `#step-N`."""
    return _Chart(recording, steps).drawn()


class _Chart:
    def __init__(self, recording: Recording, steps: Sequence[Step]) -> None:
        self._recording, self._steps = recording, steps
        self._start = steps[0].position
        self._bars = max(recording.end_of(steps[-1]) - self._start, 1)
        used = {channel for step in steps for channel in step.scene.lines}
        self._channels = [c for c in CHANNELS if c in used] + sorted(used - set(CHANNELS))
        self._floor = _TOP + len(self._channels) * _LANE + _CURVE + 8

    def drawn(self) -> Html:
        lanes = (shape for row in range(len(self._channels)) for shape in self._lane(row))
        shapes = (*self._phases(), *lanes, *self._curves(), *self._links())
        box = f"0 0 {_WIDTH} {self._floor + 18}"
        return tag("svg", shapes, viewBox=box, role="img", aria_label="Timeline")

    def _span(self, steps: Sequence[Step]) -> tuple[float, float]:
        left, right = (
            round(_LEFT + (position - self._start) / self._bars * (_WIDTH - _LEFT), 1)
            for position in (steps[0].position, self._recording.end_of(steps[-1]))
        )
        return left, round(right - left, 1)

    def _phases(self) -> Iterator[Html]:
        for _, run in groupby(self._steps, lambda step: step.scene.progress.section):
            steps = list(run)
            left, width = self._span(steps)
            yield tag("path", d=f"M{left} 0V{self._floor + 4}", kind="divide")
            if steps[0].scene.plan:
                yield tag("text", steps[0].scene.phase[: int(width / _LETTER)], x=left + 4, y=12)
            if width > 5 * _LETTER:
                yield tag("text", str(steps[0].bar), x=left + 4, y=self._floor + 14, kind="faint")

    def _lane(self, row: int) -> Iterator[Html]:
        channel, top = self._channels[row], _TOP + row * _LANE
        role = ROLE_ON.get(channel)
        ink = channel if role else ""
        roles = (line.role for s in self._steps if (line := s.scene.lines.get(channel)))
        label = one_line(f"{channel} {next(filter(None, roles), '')}", 12)
        yield tag("text", label, x=0, y=top + 10, kind="faint")
        for heard, run in groupby(self._steps, lambda step: step.scene.is_heard(channel)):
            if heard:
                steps = list(run)
                left, width = self._span(steps)
                yield tag("rect", x=left, y=top, width=width, height=11, kind=f"sounding {ink}")
                for left, _ in (self._span([s]) for s in steps if channel in s.channels):
                    yield tag("rect", x=left, y=top, width=3, height=11, kind=f"changed {ink}")

    def _curves(self) -> Iterator[Html]:
        curves = [[of(step.scene) for step in self._steps] for of in (complexity, target)]
        scale = _CURVE / max(1, *curves[0], *curves[1])
        spans = [self._span([step]) for step in self._steps]
        heard, wanted = (
            "".join(
                f"V{self._floor - value * scale:.1f}H{left + width:.1f}"
                for value, (left, width) in zip(curve, spans, strict=True)
            )
            for curve in curves
        )
        yield tag("path", d=f"M{_LEFT} {self._floor}{heard}V{self._floor}Z", kind="complexity")
        yield tag("path", d=f"M{_LEFT} {self._floor}{wanted}", kind="target")
        yield tag("text", "complexity", x=0, y=self._floor - 18, kind="faint")
        yield tag("text", "┄ target", x=0, y=self._floor - 4, kind="faint")

    def _links(self) -> Iterator[Html]:
        for step in self._steps:
            left, width = self._span([step])
            if marks := "★" * bool(step.surprise) + "⚑" * bool(step.bookmarks):
                yield tag("text", marks, x=left, y=_TOP - 6, kind="mark")
            told = tag("title", f"bar {step.bar}: {step.words}")
            reach = tag(
                "rect", told, x=left, y=18, width=width, height=self._floor - 18, kind="reach"
            )
            yield tag("a", reach, href=f"#step-{step.index + 1}")
