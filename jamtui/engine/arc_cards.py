"""The Director's cards: the plan's cues, the steps of the arc, and the next track."""

from collections.abc import Callable, Sequence
from random import Random

from jamtui.agents import cues
from jamtui.agents.builtin import arranger
from jamtui.agents.crew import Crew
from jamtui.engine.session import Session
from jamtui.music import arc
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.refusal import Refusal


class ArcCards:
    def __init__(self, session: Session, crew: Crew, dice: Callable[[], Random]) -> None:
        self._session, self._crew, self._dice = session, crew, dice
        self._put_off_until = 0
        self._surprise_declined_in: int | None = None
        self._passed_over: set[tuple[int, int, int]] = set()

    def rejected(self, idea: Idea, bar: int) -> None:
        track = self._session.fold.next.track
        if idea.cue is not None:
            self._pass_over(idea.cue, "you rejected it")
        elif idea.plan and idea.plan.source == "model":
            self._crew.draft = None
        elif idea.surprise and track:
            self._surprise_declined_in = track.bar
        elif idea.structural and track and not _is_entry(idea):
            self._put_off_until = bar + track.phrase

    def step(self, on_table: Sequence[Idea], bar: int, *, first: bool) -> Idea | None:
        """The card that the arc calls for, unless the table has it."""
        scene = self._session.fold.next
        steps = [idea for idea in on_table if idea.structural]
        if any(idea.section is not None for idea in steps) or (scene.hushed and steps):
            return None
        idea = None
        if scene.hushed:
            back = [Move("unmute", c, reason="back after the hush") for c in scene.hushed]
            idea = Idea(tuple(back), "bring the program back", "human", structural=True)
        elif not scene.desk.director or bar < self._put_off_until:
            return None
        elif scene.plan is None or arc.is_overdue(scene, bar):
            idea = self.change(bar)
        elif not steps and (first or self._put_off_until):
            situation = self._session.situation(bar)
            idea = arranger.step(situation, self._dice(), surprising=self._surprising())
            if idea is None and arc.is_complete(scene):
                idea = self.change(bar)
        self._put_off_until = 0
        return idea

    def change(self, bar: int) -> Idea:
        """The change to the next section, or to the next track, whether or not it is due."""
        session, rng = self._session, self._dice()
        situation = session.situation(bar)
        if situation.scene.plan and (
            idea := arranger.change(situation, rng, surprising=self._surprising())
        ):
            return idea
        plan = self._crew.next_plan(session.wishes(), rng)
        return arranger.opening(session.situation(bar, plan), plan, rng)

    def waiting_cue(self) -> int | None:
        """The section's first cue that has been neither played nor passed over."""
        scene = self._session.fold.next
        if scene.section is None or scene.hushed or not scene.desk.director:
            return None
        waiting = (
            index
            for index in range(len(scene.section.cues))
            if index not in scene.progress.cues_done and self._place(index) not in self._passed_over
        )
        return next(waiting, None)

    def cue(self, bar: int) -> Idea | None:
        """The first waiting cue that can be played. Those before it are passed over."""
        situation = self._session.situation(bar)
        while (index := self.waiting_cue()) is not None:
            assert situation.scene.section
            try:
                cue = situation.scene.section.cues[index]
                return cues.idea_for(cue, index, situation, self._dice())
            except Refusal as why:
                self._pass_over(index, str(why))
        return None

    def _pass_over(self, index: int, why: str) -> None:
        section = self._session.fold.next.section
        assert section
        self._passed_over.add(self._place(index))
        said = cues.saying(section.cues[index])
        self._session.ledger.note("Director", f'passed over the cue "{said}": {why}')

    def _place(self, index: int) -> tuple[int, int, int]:
        progress = self._session.fold.next.progress
        return progress.since, progress.section, index

    def _surprising(self) -> bool:
        scene = self._session.fold.next
        if scene.track is None or scene.track.bar == self._surprise_declined_in:
            return False
        # These would have to ask, and Auto cannot wait for an answer at the drop.
        return not (scene.track.surprise in ("key_lift", "tempo_lift") and scene.kept_lines())


def _is_entry(idea: Idea) -> bool:
    """Turning down an entry or an opening asks for another one, not for a pause."""
    return idea.plan is not None or (idea.section is None and [m.op for m in idea.moves] == ["add"])
