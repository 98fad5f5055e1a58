"""The moves that are legal right now: as a list to read, and as a grammar for a local model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jamtui.agents.providers.schemas import TEXT, one_of, record_of, short_text
from jamtui.agents.providers.values import Schema
from jamtui.agents.situation import Situation
from jamtui.music.anatomy import Slot, anatomy_of
from jamtui.music.effects import SONG_PART
from jamtui.music.harmony import is_pitched
from jamtui.music.legality import MAX_TEMPO_STEP, knobs_for, slots_for, wrappers_for
from jamtui.music.moves import KNOB_OPS, AgentOp
from jamtui.music.program import Line
from jamtui.music.roles import ROLES
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.errors import PatternError
from jamtui.pattern.mini import parse_mini, words

LONGEST_REASON = 60

_NOTHING = one_of("")
_NUMBER = r"[0-9]{1,5}(\.[0-9]{1,2})?"
_KNOB_VALUE = TEXT | {"pattern": f"^({_NUMBER}|(wave|ramp) {_NUMBER} {_NUMBER} (4|8|16|32))$"}


class Option(NamedTuple):
    op: AgentOp
    channel: str
    names: Sequence[str] = ("",)
    value: Schema = _NOTHING


def options(situation: Situation) -> list[Option]:
    scene = situation.scene
    found = [*_entries(situation), *_tempos(situation)]
    for channel, line in scene.lines.items():
        if line.muted and channel not in scene.desk.locked:
            found.append(Option("unmute", channel))
    for channel, line in situation.open_lines().items():
        found += [Option("mute", channel), Option("remove", channel)]
        try:
            found += _changes(channel, line, situation)
        except PatternError:
            continue
    barred = KNOB_OPS if must_change_the_music(situation) else ()
    return [option for option in found if option.names and option.op not in barred]


def must_change_the_music(situation: Situation) -> bool:
    last_two = [past.move.op for past in situation.scene.progress.recent[-2:]]
    return len(last_two) == 2 and KNOB_OPS.issuperset(last_two)


def schema_of(legal: Sequence[Option]) -> Schema:
    return {
        "anyOf": [
            record_of(
                op=one_of(option.op),
                channel=one_of(option.channel),
                name=one_of(*option.names),
                value=option.value,
                reason=short_text(LONGEST_REASON),
            )
            for option in legal
        ]
    }


def _entries(situation: Situation) -> Iterator[Option]:
    track, plan = situation.scene.track, situation.scene.plan
    assert track
    for role in ROLES.values():
        if situation.is_free(role.channel):
            blocks = situation.style.blocks_for(role.name, track.subgenre, "groove", "hook")
            names = [block.name for block in blocks if track.key or not is_pitched(block.code)]
            in_song = plan is not None and role.name in plan.parts
            yield Option("add", role.channel, [SONG_PART] if in_song else names)


def _tempos(situation: Situation) -> Iterator[Option]:
    assert situation.scene.track
    now, (slowest, fastest) = round(situation.scene.track.bpm), situation.style.tempo_range
    near = range(max(slowest, now - MAX_TEMPO_STEP), min(fastest, now + MAX_TEMPO_STEP) + 1)
    if situation.tempo_is_free and (others := [str(bpm) for bpm in near if bpm != now]):
        yield Option("tempo", "", value=one_of(*others))


def _changes(channel: str, line: Line, situation: Situation) -> Iterator[Option]:
    style, anatomy = situation.style, anatomy_of(line.code)
    knobs = knobs_for(line, style)
    for slot in slots_for(line, style).values():
        if slot.kind != "numbers":
            yield Option("set_pattern", channel, [slot.name], _pattern(slot, line, situation))
    yield Option("set_fx", channel, [name for name in knobs if not knobs[name].own], _KNOB_VALUE)
    yield Option("set_pf", channel, [name for name in knobs if knobs[name].own], _KNOB_VALUE)
    yield Option("remove_fx", channel, [name for name in knobs if anatomy.control(name)])
    yield Option("wrap", channel, list(wrappers_for(line, style)))
    known = vocabulary().wrappers
    yield Option("unwrap", channel, [w.text for w in anatomy.wrappers if w.text in known])


def _pattern(slot: Slot, line: Line, situation: Situation) -> Schema:
    """Steps, pairs of steps and repeats, for one bar or for up to four in turn."""
    word = "t|f" if slot.kind == "rhythm" else "-?[0-9]"
    if slot.kind == "sound":
        present = [found.text for found in words(parse_mini(slot.string.text))]
        sounds = dict.fromkeys((*situation.style.kit.get(line.role or "", ()), *present))
        word = "|".join(name for name in sounds if name.replace("_", "").isalnum()) or "~"
    step = f"(~|{word})"
    group = rf"({step}|\[{step}( {step}){{1,3}}\])(\*[248]|@[23])?"
    bar = f"{group}( {group}){{0,7}}"
    return TEXT | {"pattern": rf"^({bar}|<\[{bar}\]( \[{bar}\]){{1,3}}>)$"}
