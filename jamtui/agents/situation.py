"""What an agent is told when it is asked for a move."""

from collections.abc import Collection
from dataclasses import dataclass

from jamtui.music.hooks import degrees_in
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.program import Line, Scene
from jamtui.music.refusal import Refusal
from jamtui.music.style import Style
from jamtui.music.validator import Preview, validate


@dataclass(frozen=True)
class Situation:
    scene: Scene
    """What will sound once the queue has landed. Channels that jamtui may not write are locked."""
    style: Style
    bar: int
    """Where a move would land."""
    rejected: Collection[Move] = ()
    tempo_is_free: bool = True

    def check(self, idea: Idea) -> Preview:
        """Raises Refusal."""
        is_fixed = not self.tempo_is_free and idea.source != "human"
        if is_fixed and any(move.op == "tempo" for move in idea.moves):
            raise Refusal("the tempo is fixed; leave it as it is")
        preview = validate(idea, self.scene, self.style, self.bar, self.rejected)
        if idea.source in ("model", "cue") and not idea.asked_for:
            self._check_the_arrangement(preview)
        return preview

    def legal(self, idea: Idea) -> Preview | None:
        try:
            return self.check(idea)
        except Refusal:
            return None

    def open_lines(self) -> dict[str, Line]:
        """The lines that are heard and not locked."""
        locked = self.scene.desk.locked
        return {
            channel: line for channel, line in self.scene.heard().items() if channel not in locked
        }

    def is_free(self, channel: str) -> bool:
        return channel not in self.scene.lines and channel not in self.scene.desk.locked

    def _check_the_arrangement(self, preview: Preview) -> None:
        """What the built-in performer knows better than to do."""
        scene, heard = self.scene, len(preview.after.heard())
        surprise = scene.plan.surprise if scene.plan and scene.progress.surprised else None
        if scene.heard() and not heard:
            raise Refusal("it would leave silence; keep one line playing")
        is_solo = surprise == "solo_breakdown" and scene.phase == "breakdown"
        if is_solo and heard > len(scene.heard()):
            raise Refusal("one line plays this breakdown alone; change that line instead")
        for move in preview.idea.moves if surprise == "three_note_hook" else ():
            is_hook = (move.op, move.name) == ("set_pattern", "notes") and (
                scene.lines[move.channel].role == self.style.hook_role
            )
            if is_hook and len(degrees_in(str(move.value))) > 3:
                raise Refusal("this track's hook keeps to three pitches")
