"""Keeps the player in step with the fold: whatever differs from what it was last sent."""

import math
from collections.abc import Callable
from itertools import filterfalse
from typing import NamedTuple

from msgspec.structs import replace

from jamtui.music.patch import Patch, patched
from jamtui.music.program import Desk
from jamtui.sets.fold import Fold
from jamtui.sound.dirt import Dirt
from jamtui.sound.player import Player
from jamtui.sound.schedule import Timeline, expressions, gated, stacked, tempo_changes, voice_of
from jamtui.sound.stand_ins import with_stand_ins

CUE_CHANNEL = "jamtui cue"


class Trial(NamedTuple):
    """A card being heard for a few bars. It is no part of the set, so it is not in the fold."""

    card: int
    start: int
    end: int
    patch: Patch


class Sender:
    def __init__(
        self, player: Player, dirt: Dirt, cue_orbit: int | None, may_write: Callable[[str], bool]
    ) -> None:
        self._player, self._dirt, self._cue_orbit = player, dirt, cue_orbit
        self._may_write = may_write
        self.trials: tuple[Trial, ...] = ()
        self._sent: dict[str, str] = {}
        self._tempos: list[tuple[int, float]] = []

    def sync(self, fold: Fold, *, leads: bool, first_bar: int) -> None:
        timeline: Timeline = fold.timeline()
        offset = fold.cycle_offset
        if leads:
            self._set_tempo([(int(at) + offset, cps) for at, cps in tempo_changes(timeline)[1:]])
        if fold.position < first_bar:
            # A resumed program waits for its bar, like any other change.
            timeline = [(max(position, first_bar), scene) for position, scene in timeline]
        for trial in self.trials if self._cue_orbit is None else ():
            timeline = _with_trial(timeline, trial)
        everything = expressions(timeline, offset).items()
        wanted = {channel: code for channel, code in everything if self._may_write(channel)}
        cues = (part for trial in self.trials for part in _cue(fold, trial))
        if self._cue_orbit is not None and (cue := stacked(list(cues))):
            wanted[CUE_CHANNEL] = f"({cue}) # orbit {self._cue_orbit}"
        if not self._dirt.has_instruments:
            wanted = {channel: with_stand_ins(code) for channel, code in wanted.items()}
        for channel in self._sent | wanted:
            if wanted.get(channel) != self._sent.get(channel):
                self._player.play(channel, wanted.get(channel))
        self._sent = wanted

    def hush(self, *, panic: bool) -> None:
        (self._player.panic if panic else self._player.hush)()
        self._dirt.flush()
        self.trials, self._sent = (), {}

    @property
    def trying(self) -> int | None:
        return self.trials[-1].card if self.trials else None

    def end_trials(self, bar: int) -> None:
        ended = (trial._replace(end=min(trial.end, bar)) for trial in self.trials)
        self.trials = tuple(trial for trial in ended if trial.start < trial.end)

    def drop_trials(self, unwanted: Callable[[Trial], bool]) -> bool:
        """Stop some at once; says whether there were any."""
        before, self.trials = self.trials, tuple(filterfalse(unwanted, self.trials))
        return self.trials != before

    def forget(self, channel: str) -> None:
        """The player may no longer hold what it was sent there."""
        self._sent[channel] = ""

    def _set_tempo(self, changes: list[tuple[int, float]]) -> None:
        if changes != self._tempos:
            self._player.set_tempo(changes)
            self._tempos = changes


def _with_trial(timeline: Timeline, trial: Trial) -> Timeline:
    turns = []
    for position in sorted({trial.start, trial.end, *(position for position, _ in timeline)}):
        earlier = [scene for at, scene in timeline if at <= position]
        scene = earlier[-1] if earlier else timeline[0][1]
        trying = trial.start <= position < trial.end
        turns.append((position, patched(scene, trial.patch, trial.start) if trying else scene))
    return turns


def _cue(fold: Fold, trial: Trial) -> list[str]:
    scene = patched(replace(fold.next, desk=Desk()), trial.patch, trial.start)
    parts = []
    for channel in trial.patch.lines:
        turns = [(-math.inf, None), (trial.start, voice_of(scene, channel)), (trial.end, None)]
        parts += gated(turns, fold.cycle_offset)
    return parts
