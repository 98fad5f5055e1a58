"""The built-in Narrator: one true line about each turn of the arc."""

from random import Random

from jamtui.music.plan import Phase
from jamtui.music.program import Scene
from jamtui.music.roles import ROLES

_LINES: dict[Phase, tuple[str, ...]] = {
    "build": (
        "This is {title}, in {key}. It begins with {lines}.",
        "{title}: {mood}, at {bpm} beats a minute.",
        "A new track, {title}, starts from {lines}.",
    ),
    "groove": (
        "{title} finds its stride, with {top} out in front.",
        "The pieces are in place. Follow {top}.",
        "Now it settles, and {top} takes the tune.",
    ),
    "breakdown": (
        "The floor falls away, leaving {lines}.",
        "Time to breathe. We are down to {lines}.",
        "Everything steps back but {lines}.",
    ),
    "rebuild": (
        "Something is gathering under {top}.",
        "The climb begins: {bars} bars to the top.",
        "{bars} bars of pressure, starting now.",
    ),
    "groove2": (
        "Here it is: the peak of {title}.",
        "The wait is over, and {top} is on top.",
        "This is what {title} was building to.",
    ),
    "outro": (
        "{title} winds down to {lines}.",
        "One by one, the lines of {title} go home.",
        "That was {title}. It leaves with {lines}.",
    ),
}
_FRONT_TO_BACK = ("lead", "acid", "keys", "arp", "chords", "bass", "perc", "beat", "texture")
_MOST_NAMED = 3


def narrate(scene: Scene, rng: Random) -> str:
    """For the scene just after the turn."""
    track, plan, section = scene.track, scene.plan, scene.section
    assert track and plan and section
    names = [f"the {role}" for role in _FRONT_TO_BACK if scene.is_heard(ROLES[role].channel)]
    *others, last = names or ["what is playing"]
    if len(names) > _MOST_NAMED:
        others, last = names[: _MOST_NAMED - 1], "a little more"
    return rng.choice(_LINES[section.phase]).format(
        title=track.title,
        key=track.key,
        bpm=f"{track.bpm:g}",
        mood=plan.mood or track.style,
        bars=section.bars,
        top=(names or [last])[0],
        lines=f"{', '.join(others)} and {last}" if others else last,
    )
