"""The cards that move a track along its arc: entries, the breakdown, the drop, the next track."""

from collections.abc import Callable
from random import Random

from jamtui.agents.builtin import surprises, tension
from jamtui.agents.builtin.sketch import DRIVE, Sketch, theme_of
from jamtui.agents.situation import Situation
from jamtui.music import arc
from jamtui.music.anatomy import anatomy_of
from jamtui.music.complexity import shortfall
from jamtui.music.idea import Idea
from jamtui.music.plan import Phase, Plan
from jamtui.music.roles import ROLE_ON, ROLES

HOOK_RESTS_AFTER = 2 / 3
"""The share of a groove's moves after which its hook steps aside."""


def opening(situation: Situation, plan: Plan, rng: Random) -> Idea:
    """Starts a track, on the very bar where what is left of the last one stops."""
    sketch = Sketch(situation, Idea((), "", section=0, plan=plan), rng)
    old = [ROLE_ON[channel].name for channel in situation.scene.lines if channel in ROLE_ON]
    sketch.each("remove", old, "{} ends with its track")
    for role in sketch.missing()[: sketch.opening]:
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
    tension.settle(sketch)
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
    if len(sketch.scene.lines) < sketch.opening + sketch.scene.section.moves:
        for role in sketch.missing():
            words = f"bring in the {role}"
            if role != sketch.style.hook_role and sketch.enter(role, words):
                return words
    return ""


def _bring_one_back(sketch: Sketch) -> str:
    for role in _resting(sketch):
        words = f"bring the {role} back"
        saved_for_later = role == sketch.style.hook_role and _saves_the_hook(sketch)
        if shortfall(sketch.scene) > 0 and not saved_for_later and sketch.do("unmute", role, words):
            return words
    return ""


def _saves_the_hook(sketch: Sketch) -> bool:
    """Over drums, the hook leaves the first groove early, to have the breakdown to itself."""
    scene = sketch.scene
    assert scene.plan and scene.section
    coming = [section.phase for section in scene.plan.arc[scene.progress.section + 1 :]]
    return (
        scene.phase == "groove"
        and coming[:1] == ["breakdown"]
        and sketch.has_beat
        and not scene.plan.parts
        and scene.progress.moves >= _hook_rests_at(sketch)
    )


def _hook_rests_at(sketch: Sketch) -> int:
    assert sketch.scene.section
    return max(1, round(sketch.scene.section.moves * HOOK_RESTS_AFTER))


def _groove_step(sketch: Sketch) -> str:
    hook = sketch.style.hook_role
    is_time = sketch.scene.progress.moves == _hook_rests_at(sketch) and _saves_the_hook(sketch)
    if not (hook and is_time and sketch.do("mute", hook, "leave the hook for a while")):
        return _bring_one_back(sketch)
    for role in [role for role in sketch.missing() if ROLES[role].melodic][:1]:
        if shortfall(sketch.scene) > -0.5 and sketch.enter(role, f"hand over to the {role}"):
            return f"leave the hook; over to the {role}"
    return "leave the hook and ride the groove"


def _rebuild_step(sketch: Sketch) -> str:
    tension.rise(sketch)
    return "roll and rise into the drop"


def _wind_down(sketch: Sketch, cards_left: int) -> list[str]:
    """This card's share of the lines, the hook first, in two goes half a phrase apart."""
    playing = sketch.playing()[1:][::-1]
    playing.sort(key=lambda role: role != sketch.style.hook_role)
    leaving = playing[: -(-len(playing) // max(1, cards_left))]
    first = -(-len(leaving) // 2)
    sketch.each("remove", leaving[:first], "let {} go")
    sketch.each("remove", leaving[first:], "let {} go", after=sketch.half_phrase)
    return leaving


def _outro_step(sketch: Sketch) -> str:
    assert sketch.scene.section
    leaving = _wind_down(sketch, sketch.scene.section.moves - sketch.scene.progress.moves)
    return f"let the {' and '.join(leaving)} go" if len(leaving) < 3 else "let the rest go"


def _restate_hook(sketch: Sketch) -> None:
    hook = sketch.style.hook_role
    if hook and hook in sketch.missing():
        sketch.enter(hook, "state the hook")
    elif hook and (line := sketch.line(hook)):
        sketch.do("unmute", hook, "bring the hook back")
        theme, frame = theme_of(line, sketch.scene.plan, sketch.style), anatomy_of(line.code).frame
        why = "the hook returns as it was"
        has_changed = theme and frame and frame.core.text != theme
        # A song's melody may bend rules that a new pattern is held to, so it enters afresh.
        if has_changed and not sketch.do("set_pattern", hook, why, "notes", theme):
            sketch.do("remove", hook, "make way for the hook")
            sketch.enter(hook, why)


def _come_back(sketch: Sketch) -> None:
    """Everything that rests returns, and the hook is as it was first stated."""
    tension.land(sketch)
    _restate_hook(sketch)
    sketch.each("unmute", _resting(sketch), "bring {} back")
    tension.clear(sketch)


def _into_groove(sketch: Sketch) -> str:
    _come_back(sketch)
    # The hook has its entrance to itself.
    sketch.fill_up(after=sketch.half_phrase)
    hook = sketch.style.hook_role
    return "settle in and state the hook" if hook in sketch.playing() else "settle into the groove"


def _into_breakdown(sketch: Sketch) -> str:
    assert sketch.scene.section
    had_beat, hook = "beat" in sketch.playing(), sketch.style.hook_role or ""
    # With no drums to take away, it is the hook's absence that makes a breakdown.
    features_hook = sketch.has_beat and not sketch.scene.section.detour
    if features_hook:
        _restate_hook(sketch)
    voices = [r for r in sketch.playing() if ROLES[r].register and r not in (*DRIVE, hook)]
    if not voices or "chords" in sketch.missing():
        wanted = [role for role in sketch.missing() if ROLES[role].register and role not in DRIVE]
        for role in sorted(wanted, key=lambda role: role != "chords")[:1]:
            sketch.enter(role, "something to hold the breakdown")
    for role in DRIVE if features_hook else (*DRIVE, hook):
        if role in sketch.playing() and len(sketch.playing()) > 1:
            sketch.do("mute", role, f"take the {role} out")
    harmony = "chords" if "chords" in sketch.playing() else next(iter(voices), "")
    sketch.thin_out(keep=(harmony, hook))
    tension.bloom(sketch)
    if sketch.scene.section.detour:
        tension.rise(sketch)
    return "take the beat out and let it float" if had_beat else "strip it back and let it float"


def _into_rebuild(sketch: Sketch) -> str:
    assert sketch.scene.section
    hook = sketch.style.hook_role
    for role in _resting(sketch):
        if role not in ("beat", "bass", hook) and shortfall(sketch.scene) > -1:
            sketch.do("unmute", role, f"bring the {role} back")
    if hook and len(sketch.playing()) > 1:
        sketch.do("mute", hook, "hold the hook back for the drop")
    if sketch.scene.section.bars <= sketch.track.phrase:
        tension.rise(sketch)
    tension.sweep(sketch)
    return "hold the hook back and start to climb"


def _into_peak(sketch: Sketch) -> str:
    _come_back(sketch)
    sketch.fill_up(within=0)
    return f"the {'drop' if sketch.has_beat else 'peak'}: everything back, hook on top"


def _into_outro(sketch: Sketch) -> str:
    assert sketch.scene.section
    sketch.each("remove", _resting(sketch), "let {} go")
    _wind_down(sketch, sketch.scene.section.moves + 1)
    return "strip it down for the next track"


_STEPS: dict[Phase, Callable[[Sketch], str]] = {
    "build": _next_entry,
    "groove": _groove_step,
    "rebuild": _rebuild_step,
    "groove2": _bring_one_back,
    "outro": _outro_step,
}
_CHANGES: dict[Phase, Callable[[Sketch], str]] = {
    "build": _next_entry,
    "groove": _into_groove,
    "breakdown": _into_breakdown,
    "rebuild": _into_rebuild,
    "groove2": _into_peak,
    "outro": _into_outro,
}
