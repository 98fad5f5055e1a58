"""Reads a `plan.json`, and fills in what a composed song leaves to the style."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace

from jamtui.agents.shaping import shaped_arc
from jamtui.agents.wishes import Wishes
from jamtui.config.files import read_text
from jamtui.errors import JamError
from jamtui.music.library import load_style
from jamtui.music.plan import SURPRISES, Plan
from jamtui.music.roles import ROLES
from jamtui.music.theory import QUALITIES, parse_key
from jamtui.pattern.errors import PatternError
from jamtui.pattern.parser import parse


def read_plan(path: Path, bars_per_move: int | None = None) -> Plan:
    try:
        plan = msgspec.json.decode(text := read_text(path), type=Plan)
    except (msgspec.DecodeError, RecursionError) as error:
        raise JamError(f"{path} is not a plan: {str(error).replace('`$.', '`')}") from error
    for field, fault in _faults(plan):
        raise JamError(f"{path}: {fault} - at `{field}`")
    style, wishes = load_style(plan.style.lower()), Wishes(bars_per_move=bars_per_move)
    arc = plan.arc or shaped_arc((), style, wishes, Random(text), lambda _repair: None)
    return replace(plan, style=style.name, arc=arc, source="file")


def _faults(plan: Plan) -> Iterator[tuple[str, str]]:
    try:
        parse_key(plan.key)
    except JamError as error:
        yield "key", str(error)
    if not 20 <= plan.bpm <= 400:
        yield "bpm", "the tempo is from 20 to 400"
    if not re.fullmatch(r"([1-9]|1[0-6])/(1|2|4|8|16)", plan.meter):
        yield "meter", "a meter is written like 3/4"
    if not plan.progression or len(plan.chords) not in (0, len(plan.progression)):
        yield "progression", "it needs one root for each chord"
    for index, chord in enumerate(plan.chords):
        if not re.fullmatch("[A-G][#b]?", chord.root) or chord.quality not in QUALITIES:
            yield (
                f"chords[{index}]",
                f"a root is like F#, and a quality one of {', '.join(QUALITIES)}",
            )
        if not 0 < chord.beats <= 256:
            yield f"chords[{index}].beats", "a chord lasts up to 256 beats"
    if plan.surprise not in (None, *SURPRISES):
        yield "surprise", f"the surprises are {', '.join(SURPRISES)}"
    if any(section.bars < 1 for section in plan.arc):
        yield "arc", "a section lasts at least one bar"
    for role, part in plan.parts.items():
        if role not in ROLES:
            yield f"parts.{role}", f"the roles are {', '.join(ROLES)}"
        try:
            parse(part)
        except PatternError as error:
            yield f"parts.{role}", str(error)
