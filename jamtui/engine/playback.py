"""Sound for replay: plays recorded scenes through the sender that plays a live set."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from jamtui.engine.consent import unvouched_in_scenes
from jamtui.engine.sender import Sender
from jamtui.music.program import Line, Scene
from jamtui.sets.fold import Fold
from jamtui.sets.recording import Recording
from jamtui.sets.step import Step
from jamtui.sound.dirt import Dirt
from jamtui.sound.player import Player
from jamtui.sound.timeline import DEFAULT_CPS

BARS_AHEAD = 2
"""While a set plays in time, steps this near are sent with the next one."""


class Score(Struct, frozen=True, kw_only=True):
    """What is to sound. With no scenes, silence."""

    take: int
    """A new number starts the clock again, from `bar`."""
    bar: int = 1
    scenes: tuple[tuple[float, Scene], ...] = ()
    """Each with the position from which it sounds. The first already does."""
    definitions: tuple[str, ...] = ()
    cycle_offset: int = 0
    """Tidal's cycle less the bar, when the set was played."""


def steps_ahead(recording: Recording, step: Step) -> Iterator[Step]:
    until = recording.end_of(step) + BARS_AHEAD
    for index in range(step.index + 1, len(recording.steps)):
        if recording.steps[index].position > until:
            return
        yield recording.steps[index]


def score_of(steps: Sequence[Step], take: int, *, before: bool = False) -> Score:
    """From the first step's bar, with the scene that it left, or the one `before` it."""
    first = steps[0]
    scenes = [first.before if before else first.scene, *(step.scene for step in steps[1:])]
    return Score(
        take=take,
        bar=first.bar,
        scenes=tuple(
            (step.position, replace(scene, plan=None))
            for step, scene in zip(steps, scenes, strict=True)
        ),
        definitions=steps[-1].definitions,
        cycle_offset=first.cycle_offset,
    )


def unvouched(score: Score) -> list[str]:
    """The code in it that needs consent before GHCi may have it."""
    lines = unvouched_in_scenes(scene for _, scene in score.scenes)
    return list(dict.fromkeys([*score.definitions, *lines]))


def only_with(score: Score, consented: Collection[str]) -> Score:
    """The score without the code that needs consent and has none."""

    def may_play(channel: str, line: Line) -> bool:
        doubts = unvouched_in_scenes([Scene(lines={channel: line})])
        return all(code in consented for code in doubts)

    def cleared(scene: Scene) -> Scene:
        lines = {c: line for c, line in scene.lines.items() if may_play(c, line)}
        leaving = {c: gone for c, gone in scene.leaving.items() if may_play(c, gone.line)}
        return replace(scene, lines=lines, leaving=leaving)

    return replace(
        score,
        scenes=tuple((position, cleared(scene)) for position, scene in score.scenes),
        definitions=tuple(code for code in score.definitions if code in consented),
    )


class _Scored(Fold):
    """A fold whose past and future are both known."""

    def __init__(self, score: Score, cycle_offset: int, position: float) -> None:
        super().__init__()
        self.cycle_offset, self.position = cycle_offset, position
        # A line with no origin followed Tidal's own count, which is another one now.
        origin = None if cycle_offset == score.cycle_offset else -score.cycle_offset
        self._scenes = [(at, _counted_from(origin, scene)) for at, scene in score.scenes]

    def timeline(self) -> list[tuple[float, Scene]]:
        return [(float("-inf"), self._scenes[0][1]), *self._scenes[1:]]


def _counted_from(origin: int | None, scene: Scene) -> Scene:
    lines = {
        channel: replace(line, origin=origin) if line.origin is None else line
        for channel, line in scene.lines.items()
    }
    return replace(scene, lines=lines)


class Deck:
    """Whoever runs it sets `score` and calls `tick`."""

    def __init__(self, player: Player, dirt: Dirt) -> None:
        self._player, self._dirt = player, dirt
        self._sender = Sender(player, dirt, None, lambda _channel: True)
        self.score = Score(take=0)
        self.take = 0
        """The one that is on the clock."""
        self._offset = 0
        self._defined: tuple[str, ...] = ()
        self._synced: object = None

    def clock(self) -> tuple[float, float]:
        """The set's position, and bars a second."""
        reading = self._player.reading()
        return (reading.cycle - self._offset, reading.cps) if reading else (self.score.bar, 0)

    def tick(self) -> None:
        score, reading = self.score, self._player.reading()
        if reading is None or not self._dirt.ready:
            return
        follows = self._player.follows
        if score.take != self.take:
            self.take = score.take
            self._sender.hush(panic=False)
            if score.scenes:
                track = score.scenes[0][1].track
                cps = reading.cps if follows else track.cps if track else DEFAULT_CPS
                self._offset = self._player.cue_up(cps) - score.bar
        position = self.clock()[0]
        signs = (score, self._dirt.has_instruments, position >= score.bar)
        if score.scenes and signs != self._synced:
            self._synced = signs
            if score.definitions != self._defined:
                self._defined = score.definitions
                for ticket, code in enumerate(score.definitions):
                    self._player.evaluate(ticket, code)
            fold = _Scored(score, self._offset, position)
            self._sender.sync(fold, leads=not follows, first_bar=score.bar)
