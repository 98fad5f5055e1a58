"""The surprises, each a twist of ordinary moves on one card of the arc."""

from collections.abc import Callable
from typing import NamedTuple

from jamtui.agents.builtin.sketch import DRIVE, Sketch
from jamtui.agents.shaping import TEMPO_LIFT, last_drop
from jamtui.music.plan import Plan
from jamtui.music.theory import parse_key

_WHOLE_STEP = 2


class Twist(NamedTuple):
    """Moves that go before or after those of the plain change."""

    words: str
    before: Callable[[Sketch], None] | None = None
    after: Callable[[Sketch], None] | None = None


def at(plan: Plan, index: int) -> Twist | None:
    """The twist on the change into this section, if the plan's surprise has one there."""
    phases = [section.phase for section in plan.arc]
    match plan.surprise:
        case "fake_drop":
            here = plan.arc[index].detour and phases[index] == "groove2"
        case "solo_breakdown" | "tempo_lift":
            phase = "rebuild" if plan.surprise == "tempo_lift" else "breakdown"
            here = phases[index] == phase and phase not in phases[index + 1 :]
        case _:
            here = index == last_drop(plan.arc)
    return _TWISTS.get(plan.surprise or "") if here else None


def with_the_hook(sketch: Sketch) -> str | None:
    """`three_note_hook`, on the card that first plays it."""
    plan = sketch.scene.plan
    if plan and plan.surprise == "three_note_hook" and not sketch.scene.progress.surprised:
        return plan.surprise if any(move.value == plan.hook for move in sketch.moves) else None
    return None


def _silence(sketch: Sketch) -> None:
    sketch.each("mute", sketch.playing(), "silence {} for a bar", after=-1)


def _hold_the_kick(sketch: Sketch) -> None:
    sketch.keep_out("beat", "drop without the kick")
    sketch.do("unmute", "beat", "and now the kick", after=sketch.half_phrase)


def _lift_the_key(sketch: Sketch) -> None:
    key = parse_key(sketch.track.key or "").shifted(_WHOLE_STEP)
    sketch.do("key", "", "lift the last peak a whole step", value=str(key))


def _leave_one_line(sketch: Sketch) -> None:
    playing = sketch.playing()
    soloists = (sketch.style.hook_role, "arp", "chords", "keys", "acid")
    playing.sort(key=lambda role: -soloists.index(role) if role in soloists else -len(soloists))
    for role in playing[:-1]:
        sketch.keep_out(role, f"leave the {playing[-1]} alone")


def _strip_the_peak(sketch: Sketch) -> None:
    for role in sketch.playing():
        if role not in (*DRIVE, sketch.style.hook_role):
            sketch.keep_out(role, f"keep the {role} for later")


def _lift_the_tempo(sketch: Sketch) -> None:
    track, section = sketch.scene.track, sketch.scene.section
    assert track and section
    for lifts, after in ((1, 0), (2, section.bars // 2)):
        bpm = track.bpm + lifts * TEMPO_LIFT
        sketch.do("tempo", "", "push the tempo into the drop", value=bpm, after=after)


_TWISTS = {
    "fake_drop": Twist("a false drop, then the real one"),
    "kickless_drop": Twist("drop without the kick; it follows", after=_hold_the_kick),
    "silent_bar": Twist("one silent bar, then the drop", before=_silence),
    "key_lift": Twist("drop a whole step higher", after=_lift_the_key),
    "solo_breakdown": Twist("one line plays the breakdown alone", after=_leave_one_line),
    "stripped_peak": Twist("drop with only the bones and the hook", after=_strip_the_peak),
    "tempo_lift": Twist("speed up through the rebuild", after=_lift_the_tempo),
}
