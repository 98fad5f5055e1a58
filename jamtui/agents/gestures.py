"""Loose intentions, such as `turn the filter down`, worked out as moves on one line."""

import dataclasses
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents.builtin.performer import Performer
from jamtui.agents.builtin.sketch import Sketch
from jamtui.agents.situation import Situation
from jamtui.music.anatomy import anatomy_of
from jamtui.music.hearing import can_hear
from jamtui.music.idea import Idea
from jamtui.music.knobs import knob_setting
from jamtui.music.legality import knobs_for, slots_for, wrappers_for
from jamtui.music.moves import Move, Ramp
from jamtui.music.program import Line
from jamtui.music.rewrite import splice
from jamtui.music.roles import CHANNELS, ROLE_ON
from jamtui.pattern.mini import parse_mini, words

_AUDIBLE_TURN = 0.05
_OWN_IDEAS = 8


class Gesture(Struct, frozen=True, forbid_unknown_fields=True):
    do: Literal[
        "turn",
        "tempo",
        "mute",
        "unmute",
        "enter",
        "hook",
        "wrap",
        "unwrap",
        "thin",
        "fill",
        "vary",
        "any",
    ]
    why: str = ""
    """The card's words, with `{}` for the lines. Empty keeps the move's own."""
    names: tuple[str, ...] = ()
    """Knobs, or a word of each wrapper, the best first."""
    by: float = 0
    """A share of the knob's range, or BPM."""
    bars: int = 0
    """A knob gets there over so many bars."""
    lines: int = 1
    """How many lines it takes when the request names none."""
    parts: tuple[str, ...] = ()
    """The roles to try then, if not the rule's."""


def moves_for(gesture: Gesture, channel: str, situation: Situation, rng: Random) -> Iterator[Move]:
    """Ways to carry it out, the best first. They may not be legal."""
    scene = situation.scene
    line = scene.lines.get(channel)
    if gesture.do == "tempo" and scene.track:
        yield Move("tempo", value=scene.track.bpm + gesture.by)
    elif gesture.do == "enter":
        yield from entries(channel, situation, rng)
    elif gesture.do in ("mute", "unmute"):
        yield Move(gesture.do, channel)
    elif line and gesture.do in ("vary", "any"):
        own = own_moves(channel, situation, rng)
        yield from (move for move in own if gesture.do == "any" or move.op == "set_pattern")
    elif line and can_hear(line.code):
        yield from _on_a_line(gesture, channel, line, situation)


def entries(channel: str, situation: Situation, rng: Random) -> Iterator[Move]:
    """Brings a line back, or in with the plan's block."""
    if channel in situation.scene.lines:
        yield Move("unmute", channel)
    elif channel in ROLE_ON:
        sketch = Sketch(situation, Idea((), ""), rng)
        if sketch.enter(ROLE_ON[channel].name, ""):
            yield sketch.moves[0]


def own_moves(channel: str, situation: Situation, rng: Random) -> Iterator[Move]:
    """What the built-in performer would do if this were the only line that it could touch."""
    scene = situation.scene
    others = tuple({*CHANNELS, *scene.lines} - {channel})
    # It would otherwise hold back from a line that it has just changed, or has not heard enough.
    progress = replace(scene.progress, recent=(), moves=max(2, scene.progress.moves))
    desk = replace(scene.desk, locked=scene.desk.locked + others)
    alone = dataclasses.replace(situation, scene=replace(scene, desk=desk, progress=progress))
    for preview in islice(Performer(alone, rng).ideas(), _OWN_IDEAS):
        if len(preview.idea.moves) == 1 and preview.idea.channels == (channel,):
            yield preview.idea.moves[0]


def _on_a_line(gesture: Gesture, channel: str, line: Line, situation: Situation) -> Iterator[Move]:
    style, plan = situation.style, situation.scene.plan
    match gesture.do:
        case "turn":
            yield from _turns(gesture, channel, line, situation)
        case "wrap":
            allowed = wrappers_for(line, style)
            for name in (name for word in gesture.names for name in allowed if word in name):
                yield Move("wrap", channel, name)
        case "unwrap":
            for wrapper in anatomy_of(line.code).wrappers:
                if any(word in wrapper.text for word in gesture.names or [""]):
                    yield Move("unwrap", channel, wrapper.text)
        case "hook" if plan and plan.hook and line.role == style.hook_role:
            yield Move("set_pattern", channel, "notes", plan.hook)
        case "thin" | "fill":
            for slot in islice(slots_for(line, style).values(), 1):
                text = slot.string.text
                found = words(parse_mini(text))
                for chosen in (found[1::2], found[2::3], found[-1:]):
                    edits = (
                        (w.start, w.end, "~" if gesture.do == "thin" else f"[{w.text} {w.text}]")
                        for w in chosen
                    )
                    yield Move("set_pattern", channel, slot.name, splice(text, *edits))


def _turns(gesture: Gesture, channel: str, line: Line, situation: Situation) -> Iterator[Move]:
    knobs = knobs_for(line, situation.style)
    for name in gesture.names:
        if name in knobs and (now := knob_setting(line.code, name)) is not None:
            knob = knobs[name]
            goal = knob.at(knob.place(now) + gesture.by)
            turned = knob.place(goal) - knob.place(now)
            if turned * gesture.by > 0 and abs(turned) >= _AUDIBLE_TURN:
                start = knob.at(knob.place(now))
                value = Ramp(start, goal, gesture.bars) if gesture.bars else goal
                yield Move("set_fx", channel, name, value)
