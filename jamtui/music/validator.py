"""Checks an idea against the program, and works out exactly what it would do."""

from collections.abc import Collection, Sequence
from math import lcm
from typing import NamedTuple

from msgspec.structs import replace

from jamtui.music.arc import track_of
from jamtui.music.audition import objections
from jamtui.music.effects import SONG_PART, effect_of
from jamtui.music.hearing import LONGEST_PERIOD, bare, can_hear, hear, hear_whole, period_of
from jamtui.music.idea import Idea
from jamtui.music.legality import legalised
from jamtui.music.moves import KNOB_OPS, Move
from jamtui.music.patch import Patch, patched
from jamtui.music.program import Line, Past, Progress, Scene
from jamtui.music.refusal import Refusal
from jamtui.music.style import Style
from jamtui.pattern.errors import LimitError, PatternError

_ONLY_MUTES = ("mute", "unmute")


class Step(NamedTuple):
    move: Move
    patch: Patch


class Preview(NamedTuple):
    """A legal idea, with what it does if it lands on `bar`."""

    idea: Idea
    bar: int
    before: Scene
    steps: tuple[Step, ...]
    after: Scene
    repairs: tuple[str, ...] = ()


def validate(
    idea: Idea, scene: Scene, style: Style, bar: int, rejected: Collection[Move] = ()
) -> Preview:
    """Raises Refusal. The performer's own ideas only have to make sense."""
    repairs: list[str] = []
    steps = []
    state = _entered(idea, scene, style, bar)
    if state.track is None:
        raise Refusal("nothing is playing yet; start a track first")
    # Drops and the joins between tracks cut; a fade there would leave a hole or mix two keys.
    cut = idea.plan is not None or (idea.section is not None and state.phase == "groove2")
    for proposed in sorted(idea.moves, key=lambda move: move.after):
        try:
            own = idea.source == "human"
            move = proposed if own else legalised(proposed, state, style, repairs.append)
            patch = effect_of(move, state, style, bar + move.after, cut=cut)
            if not own:
                _check_sound(move, patch, state, style)
        except PatternError as error:
            raise Refusal(f"{proposed.channel}: {error}") from error
        if not (own or idea.structural or idea.asked_for or idea.source == "cue"):
            _check_history(move, patch, scene.progress.recent, rejected)
        steps.append(Step(move, patch))
        state = patched(state, patch, bar + move.after)
    legal = replace(idea, moves=tuple(step.move for step in steps))
    return Preview(legal, bar, scene, tuple(steps), state, tuple(repairs))


def _entered(idea: Idea, scene: Scene, style: Style, bar: int) -> Scene:
    if idea.plan:
        track = track_of(idea.plan, style, bar)
        return replace(scene, track=track, plan=idea.plan, progress=Progress())
    if idea.section is not None:
        return replace(scene, progress=replace(scene.progress, section=idea.section))
    return scene


def _check_sound(move: Move, patch: Patch, scene: Scene, style: Style) -> None:
    assert scene.track
    if move.op == "tempo" and patch.track == scene.track:
        raise Refusal("that is the tempo already")
    old, new = scene.lines.get(move.channel), patch.lines.get(move.channel)
    if new is None or move.op in _ONLY_MUTES or (move.op, move.name) == ("add", SONG_PART):
        return
    if old and not scene.is_heard(move.channel):
        raise Refusal(f"{move.channel} is not being heard, so nothing would change; unmute it")
    if old and old.code == new.code:
        raise Refusal(f"{move.channel} plays that already")
    if old and bare(old.code) == bare(new.code):
        return
    try:
        found = objections(bare(new.code), new.role, scene.track, club=style.club)
    except LimitError:
        raise
    except PatternError:
        # A line that only Tidal can play may still be wrapped: Tidal checks it before it sounds.
        if old and can_hear(old.code):
            raise
        return
    if not hear_whole(new.code):
        raise Refusal(f"{move.channel} would be silent; to rest a line, mute it")
    if old and _sounds_alike(old, new):
        raise Refusal(f"{move.channel} would sound the same; change a note or the rhythm")
    # A song or the performer's own line may bend the rules already; a move must not add to that.
    if found and len(found) > _objections_to(old, new, scene, style):
        raise Refusal(f"{move.channel}, {found[0]}")


def _objections_to(old: Line | None, new: Line, scene: Scene, style: Style) -> float:
    """How many the old line has, over as many bars as the new one was heard for."""
    if old is None or scene.track is None or not can_hear(old.code):
        return 0
    found = objections(bare(old.code), old.role, scene.track, club=style.club)
    before, after = (lcm(period_of(line.code), scene.track.harmony_bars) for line in (old, new))
    return len(found) * min(after, LONGEST_PERIOD) / min(before, LONGEST_PERIOD)


def _sounds_alike(old: Line, new: Line) -> bool:
    if not can_hear(old.code):
        return False
    bars = max(period_of(old.code), period_of(new.code))
    return set(hear(old.code, bars)) == set(hear(new.code, bars))


def _check_history(
    move: Move, patch: Patch, recent: Sequence[Past], rejected: Collection[Move]
) -> None:
    if any(move.same_as(other) for other in rejected):
        raise Refusal("the performer has just rejected this; try something else")
    line = patch.lines.get(move.channel)
    for past in recent:
        if move.same_as(past.move):
            raise Refusal("it repeats one of the last six moves; try something else")
        if past.move.channel == move.channel and undoes(move, line, past):
            raise Refusal(f"it undoes the recent {past.move.op} on {move.channel}; build on it")
    last_two = [past.move.op for past in recent[-2:]]
    if move.op in KNOB_OPS and len(last_two) == 2 and KNOB_OPS.issuperset(last_two):
        raise Refusal("the last two moves only turned knobs; change notes, rhythm or lines")


def undoes(move: Move, line: Line | None, past: Past) -> bool:
    if move.op in _ONLY_MUTES or past.move.op in _ONLY_MUTES:
        return {move.op, past.move.op} == set(_ONLY_MUTES)
    if {move.op, past.move.op} == {"wrap", "unwrap"}:
        return move.name == past.move.name
    return move.op != "tempo" and (line.code if line else None) == past.replaced
