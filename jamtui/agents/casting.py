"""Chooses the block and the sound that each role of a track enters with."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from jamtui.agents.novelty import WINDOW, Feature
from jamtui.music.effects import sound_of
from jamtui.music.plan import Plan
from jamtui.music.style import Block, Style
from jamtui.text import one_line


def cast(
    blocks: Mapping[str, str],
    sounds: Mapping[str, str],
    style: Style,
    subgenre: str,
    history: Sequence[Plan],
    rng: Random,
    repaired: Callable[[str], None],
) -> tuple[dict[str, str], dict[str, str]]:
    """Keeps what was asked for where it can be played and the set of sounds is a new one."""
    chosen = {
        role: _block(role, blocks.get(role), sounds.get(role), style, subgenre, history, rng)
        for role in style.subgenre(subgenre).order
    }
    voices = {}
    for role, block in chosen.items():
        own = _sounds(block)
        voices[role] = sounds[role] if sounds.get(role) in own else rng.choice(own)
        for asked, given in ((blocks.get(role), block.name), (sounds.get(role), voices[role])):
            if asked and asked != given:
                repaired(f"the {role} cannot be {one_line(asked, 40)}, so it became {given}")
    recent = [plan.sounds for plan in history[-WINDOW:]]
    swaps = [voices | {role: other} for role, block in chosen.items() for other in _sounds(block)]
    if voices in recent and (new := [swap for swap in swaps if swap not in recent]):
        voices = rng.choice(new)
        if sounds:
            repaired("the set of sounds is that of a recent track, so one was changed")
    return {role: block.name for role, block in chosen.items()}, voices


def _sounds(block: Block) -> list[str]:
    return [sound_of(block.code), *block.sounds]


def _block(
    role: str,
    name: str | None,
    sound: str | None,
    style: Style,
    subgenre: str,
    history: Sequence[Plan],
    rng: Random,
) -> Block:
    options = style.blocks_for(role, subgenre, "hook") or style.blocks_for(role, subgenre, "groove")
    by_name = {block.name: block for block in options}
    if name in by_name:
        return by_name[name]
    with_sound = [block.name for block in options if sound and sound in _sounds(block)]
    used = Feature(history, lambda plan: plan.blocks.get(role, ""), len(options))
    return by_name[used.fresh(with_sound or by_name, rng)]
