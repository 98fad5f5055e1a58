"""The music in words, for prompts."""

from collections.abc import Iterable, Sequence

from jamtui.agents.memory import Remark
from jamtui.music.complexity import TOLERANCE, complexity, target
from jamtui.music.program import Scene
from jamtui.music.style import Style
from jamtui.music.vocabulary import PERFORMERS_LINE, vocabulary
from jamtui.text import one_line

_REMARKS_TOLD = 4
_LONGEST_REMARK = 90


def listed(items: Iterable[str], otherwise: str = "nothing") -> str:
    return "\n".join(f"- {item}" for item in items) or otherwise


def track_line(scene: Scene) -> str:
    track, plan = scene.track, scene.plan
    assert track
    facts = [f"{track.style} {track.subgenre}".strip(), track.key or "no key", f"{track.bpm:g} bpm"]
    if track.progression:
        facts.append(f"chord roots {' '.join(map(str, track.progression))}")
    if plan:
        facts += [one_line(plan.mood, 80), one_line(plan.spark, 80)]
    return ", ".join(filter(None, facts))


def fullness(scene: Scene) -> str:
    short = target(scene) - complexity(scene)
    if abs(short) <= TOLERANCE:
        return "about right"
    return "too bare, so add something" if short > 0 else "too full, so take something away"


def remarks_told(remarks: Sequence[Remark]) -> str:
    latest = remarks[-_REMARKS_TOLD:]
    return listed((one_line(str(remark), _LONGEST_REMARK) for remark in latest), "nothing yet")


def knob_table(style: Style) -> str:
    return listed(
        f"{name}, {knob.low:g} to {knob.high:g}: {knob.sounds_like} ({_roles(knob.roles)})"
        for name, knob in vocabulary().knobs.items()
        if name not in style.without
    )


def wrapper_table(style: Style) -> str:
    return listed(
        f"`{name}`: {kind.sounds_like} ({_roles(kind.roles)})"
        for name, kind in vocabulary().wrappers.items()
        if name not in style.without
    )


def _roles(roles: Sequence[str]) -> str:
    return " ".join("own" if role == PERFORMERS_LINE else role for role in roles)
