"""The cards that move a track along its arc: entries, the breakdown, the drop, the next track."""

from collections.abc import Callable
from random import Random

from jamtui.agents.builtin import surprises
from jamtui.agents.builtin.sketch import Sketch
from jamtui.agents.situation import Situation
from jamtui.music import arc
from jamtui.music.anatomy import anatomy_of
from jamtui.music.complexity import shortfall
from jamtui.music.idea import Idea
from jamtui.music.knobs import knob_setting
from jamtui.music.moves import Ramp
from jamtui.music.plan import Phase, Plan
from jamtui.music.roles import ROLE_ON, ROLES

_DRIVE = ("beat", "bass")
_RISERS = ("perc", "texture")
_CLOSED, _OPEN = 700.0, 12000.0


def opening(situation: Situation, plan: Plan, rng: Random) -> Idea:
    """Starts a track, on the very bar where what is left of the last one stops."""
    sketch = Sketch(situation, Idea((), "", section=0, plan=plan), rng)
    old = [ROLE_ON[channel].name for channel in situation.scene.lines if channel in ROLE_ON]
    sketch.each("remove", old, "{} ends with its track")
    for role in sketch.missing()[: situation.style.opening]:
        sketch.enter(role, f"open with the {role}")
    return sketch.idea(f"start {plan.title}")


def step(situation: Situation, rng: Random, *, surprising: bool) -> Idea | None:
    """What the phase still has to do before it can end, if anything."""
    scene = situation.scene
    if scene.plan is None or not scene.desk.director or (scene.section and scene.section.detour):
        return None
    sketch = Sketch(situation, Idea((), ""), rng)
    words = _STEPS.get(scene.phase, _nothing)(sketch)
    surprise = surprises.with_the_hook(sketch) if surprising else None
    return sketch.idea(words, surprise) if sketch.moves else None


def change(situation: Situation, rng: Random, *, surprising: bool) -> Idea | None:
    """The whole change to the next section as one card; None at the end of the track."""
    scene, plan = situation.scene, situation.scene.plan
    assert plan
    index = scene.progress.section + 1
    while index < len(plan.arc) and plan.arc[index].detour and not surprising:
        index += 1
    if index == len(plan.arc):
        return None
    sketch = Sketch(situation, Idea((), "", section=index), rng)
    twist = surprises.at(plan, index) if surprising else None
    if twist and twist.before:
        twist.before(sketch)
    words = _CHANGES[plan.arc[index].phase](sketch)
    if twist and twist.after:
        twist.after(sketch)
    if twist:
        return sketch.idea(twist.words, plan.surprise)
    return sketch.idea(words, surprises.with_the_hook(sketch) if surprising else None)


def _nothing(_sketch: Sketch) -> str:
    return ""


def _resting(sketch: Sketch) -> list[str]:
    channels = arc.resting(sketch.scene)
    roles = dict.fromkeys((*sketch.order, *ROLES))
    return [role for role in roles if ROLES[role].channel in channels]


def _next_entry(sketch: Sketch) -> str:
    assert sketch.scene.section
    if back := _bring_one_back(sketch):
        return back
    if len(sketch.scene.lines) < sketch.style.opening + sketch.scene.section.moves:
        for role in sketch.missing():
            words = f"bring in the {role}"
            if role != sketch.style.hook_role and sketch.enter(role, words):
                return words
    return ""


def _bring_one_back(sketch: Sketch) -> str:
    for role in _resting(sketch):
        words = f"bring the {role} back"
        if shortfall(sketch.scene) > 0 and sketch.do("unmute", role, words):
            return words
    return ""


def _rise(sketch: Sketch) -> str:
    for role in _RISERS:
        if not _plays(sketch, role, "rise"):
            sketch.swap(role, "rise into the drop", "rise")
    return "roll and rise into the drop"


def _plays(sketch: Sketch, role: str, use: str) -> bool:
    line = sketch.scene.lines.get(ROLES[role].channel)
    block = sketch.style.block(role, line.block) if line else None
    return block is not None and block.use == use


def _wind_down(sketch: Sketch) -> str:
    assert sketch.scene.section
    playing = sketch.playing()
    moves_left = max(1, sketch.scene.section.moves - sketch.scene.progress.moves)
    leaving = playing[1:][::-1][: -(-(len(playing) - 1) // moves_left)]
    sketch.each("remove", leaving, "let {} go")
    return f"let the {' and '.join(leaving[:2])} go"


def _come_back(sketch: Sketch) -> None:
    """Everything that rests returns, and the hook is as it was first stated."""
    for role in _RISERS:
        if _plays(sketch, role, "rise"):
            why = "land the drop"
            if not (sketch.swap(role, why, "drop") or sketch.swap(role, why, "groove")):
                sketch.do("remove", role, "the rise is over")
    sketch.each("unmute", _resting(sketch), "bring {} back")
    hook, plan = sketch.style.hook_role, sketch.scene.plan
    if hook and plan and hook in sketch.missing():
        sketch.enter(hook, "state the hook")
    elif hook and plan and plan.hook and _plays(sketch, hook, "hook"):
        sketch.do("set_pattern", hook, "the hook returns as it was", "notes", plan.hook)


def _into_groove(sketch: Sketch) -> str:
    _come_back(sketch)
    sketch.fill_up()
    hook = sketch.style.hook_role
    return "settle in and state the hook" if hook in sketch.playing() else "settle into the groove"


def _into_breakdown(sketch: Sketch) -> str:
    had_beat = "beat" in sketch.playing()
    voices = [role for role in sketch.playing() if ROLES[role].register and role not in _DRIVE]
    for role in [role for role in sketch.missing() if role == "chords" or not voices][:1]:
        sketch.enter(role, "something to hold the breakdown")
    for role in (*_DRIVE, "perc"):
        if len(sketch.playing()) > 1:
            sketch.do("mute", role, f"take the {role} out")
    sketch.thin_out("mute", "rest {}", keep=("chords", sketch.style.hook_role or ""))
    return "take the beat out and let it float" if had_beat else "strip it back and let it float"


def _into_rebuild(sketch: Sketch) -> str:
    assert sketch.scene.section
    hook = sketch.style.hook_role
    for role in _resting(sketch):
        if role not in (*_DRIVE, hook) and shortfall(sketch.scene) > -1:
            sketch.do("unmute", role, f"bring the {role} back")
    if hook and len(sketch.playing()) > 1:
        sketch.do("mute", hook, "hold the hook back for the drop")
    for role in [role for role in sketch.playing() if ROLES[role].register][:3]:
        code = sketch.scene.lines[ROLES[role].channel].code
        filtered = anatomy_of(code).control("lpf") is not None
        top = max(2 * _CLOSED, 1.5 * (knob_setting(code, "lpf") or _OPEN)) if filtered else _OPEN
        rise = Ramp(_CLOSED, float(f"{min(top, _OPEN):.2g}"), sketch.scene.section.bars)
        if role not in _DRIVE:
            sketch.do("set_fx", role, f"sweep the {role} up to the drop", "lpf", rise)
    return "open the filters and start to climb"


def _into_peak(sketch: Sketch) -> str:
    _come_back(sketch)
    sketch.fill_up()
    return "the drop: everything back, hook on top"


def _into_outro(sketch: Sketch) -> str:
    sketch.each("remove", _resting(sketch), "let {} go")
    sketch.thin_out("remove", "let {} go", keep=sketch.playing()[:1])
    return "strip it down for the next track"


_STEPS: dict[Phase, Callable[[Sketch], str]] = {
    "build": _next_entry,
    "groove": _bring_one_back,
    "rebuild": _rise,
    "groove2": _bring_one_back,
    "outro": _wind_down,
}
_CHANGES: dict[Phase, Callable[[Sketch], str]] = {
    "build": _next_entry,
    "groove": _into_groove,
    "breakdown": _into_breakdown,
    "rebuild": _into_rebuild,
    "groove2": _into_peak,
    "outro": _into_outro,
}
