"""Which moves a line allows, and the repair of one that is nearly right.

Nothing leaves here that is not a listed name, a number in range or a pattern printed from its
tree, so no string of a model's ever reaches a statement.
"""

import math
import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from jamtui.music.anatomy import Slot, SlotKind, anatomy_of
from jamtui.music.effects import SONG_PART, block_code, sound_of
from jamtui.music.harmony import is_pitched
from jamtui.music.moves import Move, Ramp, Value, Wave
from jamtui.music.program import Line, Scene
from jamtui.music.refusal import Refusal
from jamtui.music.roles import ROLE_ON
from jamtui.music.style import Style
from jamtui.music.theory import parse_key
from jamtui.music.vocabulary import PERFORMERS_LINE, Knob, WrapperKind, vocabulary
from jamtui.pattern.errors import PatternError
from jamtui.pattern.mini import parse_mini, print_mini, words
from jamtui.text import one_line

MAX_WRAPPERS = 3
MAX_PATTERN_LENGTH = 400
MAX_PATTERN_DEPTH = 5
MAX_TEMPO_STEP = 4
SWEEP_BARS = (2, 64)

Repaired = Callable[[str], None]

_WORDS: dict[SlotKind, tuple[str, str]] = {
    "degrees": (r"-?[0-9]{1,2}", "whole scale degrees such as 0, 4 or -1"),
    "notes": (r"-?[0-9]{1,2}", "whole numbers of semitones"),
    "rhythm": (r"[tf01]", "t and f"),
    "numbers": (r"-?[0-9]{1,5}(\.[0-9]{1,4})?", "plain numbers"),
    "sound": (r"[A-Za-z0-9_]+(:[0-9]{1,3})?", "names of sounds"),
}


def knobs_for(line: Line, style: Style) -> dict[str, Knob]:
    role, sound = line.role or PERFORMERS_LINE, sound_of(line.code)
    return {
        name: knob
        for name, knob in vocabulary().knobs.items()
        if role in knob.roles
        and name not in style.without
        and sound.startswith(knob.only_on or "")
        and (name != "gain" or line.level is not None)
    }


def wrappers_for(line: Line, style: Style) -> dict[str, WrapperKind]:
    """The wrappers that could go round the line now."""
    anatomy, known = anatomy_of(line.code), vocabulary().wrappers
    if len(anatomy.wrappers) >= MAX_WRAPPERS:
        return {}
    taken = {known[w.text].family for w in anatomy.wrappers if w.text in known}
    return {
        name: kind
        for name, kind in known.items()
        if (line.role or PERFORMERS_LINE) in kind.roles
        and name not in style.without
        and kind.family not in taken
        and (anatomy.frame or not kind.needs_degrees)
    }


def slots_for(line: Line, style: Style) -> dict[str, Slot]:
    """The slots that an agent may rewrite: not a synth's name, nor a knob out of its reach."""
    slots = anatomy_of(line.code).slots
    pitched = any(slot.kind in ("degrees", "notes") for slot in slots)
    return {
        slot.name: slot
        for slot in slots
        if not (slot.kind == "sound" and pitched)
        and (
            slot.kind != "numbers" or (slot.name != "gain" and slot.name in knobs_for(line, style))
        )
    }


def legalised(move: Move, scene: Scene, style: Style, repaired: Repaired) -> Move:
    """The move as it may be applied; raises Refusal if there is no such move."""
    if move.op == "tempo":
        return replace(move, channel="", name="", value=_tempo(move.value, scene, style, repaired))
    if move.op == "key":
        return replace(move, channel="", name="", value=str(parse_key(str(move.value))))
    if move.channel in scene.desk.locked:
        raise Refusal(f"{move.channel} is locked; choose another line")
    if move.op == "add":
        return _entry(move, scene, style)
    line = scene.lines.get(move.channel)
    if line is None:
        _choose("line", move.channel, scene.lines)
    assert line
    match move.op:
        case "remove" | "mute" | "unmute":
            if move.op != "remove" and line.muted == (move.op == "mute"):
                raise Refusal(f"{move.channel} is {'' if line.muted else 'not '}muted already")
            return replace(move, name="", value=None)
        case "set_pattern":
            slots = slots_for(line, style)
            slot = slots[_choose("slot", move.name or next(iter(slots), ""), slots)]
            return replace(move, name=slot.name, value=_pattern(move.value, slot, line, style))
        case "set_fx" | "set_pf":
            knobs = knobs_for(line, style)
            name = _choose("control", move.name, knobs)
            if isinstance(move.value, Ramp) and line.origin is None:
                raise Refusal(f"{move.channel} counts its own cycles; give it a number or a wave")
            value = _knob_value(name, move.value, knobs[name], repaired)
            return replace(
                move, op="set_pf" if knobs[name].own else "set_fx", name=name, value=value
            )
        case "remove_fx":
            used = [name for name in knobs_for(line, style) if anatomy_of(line.code).control(name)]
            return replace(move, name=_choose("effect", move.name, used), value=None)
        case "wrap":
            name = _choose("wrapper", move.name, wrappers_for(line, style))
            return replace(move, name=name, value=None)
        case "unwrap":
            used = [
                w.text for w in anatomy_of(line.code).wrappers if w.text in vocabulary().wrappers
            ]
            return replace(move, name=_choose("wrapper", move.name, used), value=None)
        case "sound":
            kit = style.kit.get(line.role or "", ())
            return replace(move, name="", value=_choose("sound", str(move.value), kit))
    raise Refusal(f"only the performer can {move.op.replace('_', ' ')}")


def _choose(what: str, wanted: str, allowed: Iterable[str]) -> str:
    by_spelling = {name.lower(): name for name in allowed}
    if found := by_spelling.get(one_line(wanted).lower()):
        return found
    choices = f"choose from {'; '.join(by_spelling.values())}" if by_spelling else "there is none"
    raise Refusal(f"`{one_line(wanted, 60)}` is no {what} that can be used here: {choices}")


def _entry(move: Move, scene: Scene, style: Style) -> Move:
    track = scene.track
    assert track
    role = ROLE_ON[_choose("channel", move.channel, ROLE_ON)].name
    if move.channel in scene.lines:
        raise Refusal(f"{move.channel} is in use; change that line, or add on an empty channel")
    if scene.plan and move.name == SONG_PART and role in scene.plan.parts:
        return replace(move, value=None)
    suitable = style.blocks_for(role, track.subgenre, "groove", "hook", "rise", "drop")
    blocks = {block.name: block for block in suitable if track.key or not is_pitched(block.code)}
    block = blocks[_choose(f"{role} block", move.name, blocks)]
    pattern = move.value or (scene.plan.hook if scene.plan and block.use == "hook" else None)
    if pattern and pattern not in block.variants:
        line = Line(block_code(block, track, None, None), role)
        pattern = _pattern(pattern, anatomy_of(line.code).slots[0], line, style)
    return replace(move, name=block.name, value=pattern or None)


def _pattern(value: Value, slot: Slot, line: Line, style: Style) -> str:
    text = f"{value:g}" if isinstance(value, int | float) else value
    if not isinstance(text, str) or not text.strip():
        raise Refusal("a pattern is mini-notation, such as `0 ~ 2 4`")
    limit = max(MAX_PATTERN_LENGTH, 2 * len(slot.string.text))
    if len(text) > limit:
        raise Refusal(f"the pattern has {len(text)} characters, and the limit is {limit}")
    depth = 0
    for sign in text:
        depth += (sign in "[<{(") - (sign in "]>})")
        if depth > MAX_PATTERN_DEPTH:
            raise Refusal(f"the pattern is nested deeper than the limit of {MAX_PATTERN_DEPTH}")
    try:
        tree = parse_mini(text)
        printed = print_mini(tree)
    except PatternError as error:
        raise Refusal(f"the pattern does not parse: {error}") from error
    if not re.fullmatch(r"[\w ~\[\]<>{}(),.*/!@?|:%-]*", printed, re.ASCII):
        raise Refusal("the pattern holds signs that are not plain mini-notation")
    for word in words(tree):
        _check_word(word.text, word.start + 1, slot, line, style)
    return printed


def _check_word(word: str, column: int, slot: Slot, line: Line, style: Style) -> None:
    present = {old.text for old in words(parse_mini(slot.string.text))}
    spelling, wanted = _WORDS[slot.kind]
    if word in present:
        return
    if slot.kind == "sound":
        kit = [*style.kit.get(line.role or "", ()), *sorted(present)]
        if word not in kit:
            raise Refusal(f"column {column}: `{one_line(word, 30)}` is not one of {', '.join(kit)}")
    elif not re.fullmatch(spelling, word):
        raise Refusal(f"column {column}: `{one_line(word, 30)}` does not fit; use {wanted}")
    elif slot.kind == "numbers":
        knob = vocabulary().knobs[slot.name]
        if not knob.low <= float(word) <= knob.high:
            raise Refusal(f"column {column}: {slot.name} runs from {knob.low:g} to {knob.high:g}")


def _clamped(name: str, value: Value, low: float, high: float, repaired: Repaired) -> float:
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise Refusal(f"{name} needs a number from {low:g} to {high:g}")
    clamped = round(float(min(high, max(low, value))), 3)
    if not low <= value <= high:
        repaired(f"{name} {value:g} is out of range, so it became {clamped:g}")
    return clamped


def _knob_value(name: str, value: Value, knob: Knob, repaired: Repaired) -> Value:
    def within(number: Value) -> float:
        return _clamped(name, number, knob.low, knob.high, repaired)

    if not isinstance(value, Wave | Ramp):
        return within(value)
    bars = round(_clamped("a sweep's length", value.bars, *SWEEP_BARS, repaired))
    if isinstance(value, Wave):
        low, high = sorted((within(value.low), within(value.high)))
        return low if low == high else Wave(low, high, bars)
    return Ramp(within(value.start), within(value.end), bars)


def _tempo(value: Value, scene: Scene, style: Style, repaired: Repaired) -> float:
    assert scene.track
    now, (slowest, fastest) = scene.track.bpm, style.tempo_range
    low = min(now, max(slowest, now - MAX_TEMPO_STEP))
    high = max(now, min(fastest, now + MAX_TEMPO_STEP))
    return _clamped("the tempo", value, low, high, repaired)
