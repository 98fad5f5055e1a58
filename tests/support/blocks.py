"""A style's blocks, entered into a track through the validator."""

from random import Random

from jamtui.music.hooks import write_hook
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.plan import Plan, Section
from jamtui.music.program import Scene
from jamtui.music.roles import ROLES
from jamtui.music.validator import validate

STYLES = (
    *("trance", "techno", "hardcore", "deephouse", "darkwave"),
    *("lofi", "downtempo", "ambient", "piano"),
)


def plan_for(style, root="A", mode=None, progression=None, **fields):
    mode = mode or next(iter(style.progressions))
    progression = progression or style.progressions[mode][0]
    return Plan(
        title="Trial",
        style=style.name,
        subgenre="",
        key=f"{root} {mode}",
        bpm=240 / style.bar_seconds,
        progression=progression,
        hook=write_hook(style.hook, progression, Random(f"{root} {progression}")),
        arc=(Section("groove", 64, 6),),
        **fields,
    )


def entered(style, plan, *blocks, pattern=None):
    """The scene in which these blocks have just started the track. Raises Refusal."""
    moves = tuple(Move("add", ROLES[block.role].channel, block.name, pattern) for block in blocks)
    return validate(Idea(moves, "", plan=plan, section=0, structural=True), Scene(), style, 0).after


def after(move, scene, style):
    return validate(Idea((move,), "", asked_for=True), scene, style, 0).after
