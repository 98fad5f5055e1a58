"""Turns a cue into an idea: a complete one as written, an open one by the built-in rules."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from jamtui.agents import steering
from jamtui.agents.gestures import entries, own_moves
from jamtui.agents.notation import read_value
from jamtui.agents.phrases import clauses
from jamtui.agents.situation import Situation
from jamtui.music.idea import Idea
from jamtui.music.moves import KNOB_OPS, Move
from jamtui.music.plan import Cue
from jamtui.music.refusal import Refusal
from jamtui.music.roles import ROLES
from jamtui.text import one_line

LONGEST_SAYING = 120

_OPS = {
    "pattern": {"set_pattern"},
    "knob": KNOB_OPS,
    "sound": {"sound"},
    "wrap": {"wrap"},
    "tempo": {"tempo"},
}


def is_open(cue: Cue) -> bool:
    """It says what is wanted, and leaves the exact values to the performer agent."""
    match cue.do:
        case "pattern" | "tempo":
            return cue.value is None
        case "knob":
            return cue.value is None or not cue.name
        case "sound" | "wrap":
            return not (cue.name or cue.value)
    return False


def channel_of(cue: Cue) -> str:
    part = cue.part.strip().lower()
    return "" if cue.do == "tempo" else ROLES[part].channel if part in ROLES else part


def carries_out(move: Move, cue: Cue) -> bool:
    return move.channel == channel_of(cue) and move.op in _OPS.get(cue.do, ())


def saying(cue: Cue) -> str:
    return one_line(cue.say, LONGEST_SAYING) or one_line(f"{cue.do} {cue.part}", LONGEST_SAYING)


def idea_for(cue: Cue, index: int, situation: Situation, rng: Random) -> Idea:
    """Raises Refusal, saying why the cue cannot be played now."""
    channel, scene = channel_of(cue), situation.scene
    line = scene.lines.get(channel)
    if line and line.owner == "performer":
        raise Refusal(f"{channel} is your own line")
    if cue.do not in ("start", "bring_back", "tempo") and not scene.is_heard(channel):
        raise Refusal(f"the {one_line(cue.part, 20)} is not playing")
    refusal = Refusal("no move was found that does it")
    for move in (_filled if is_open(cue) else _as_written)(cue, situation, rng):
        idea = Idea((replace(move, reason=saying(cue)),), saying(cue), "cue", cue=index)
        try:
            if any(map(situation.check(idea).idea.moves[0].same_as, situation.rejected)):
                raise Refusal("you have rejected that move")
        except Refusal as why:
            refusal = why
        else:
            return idea
    raise refusal


def _as_written(cue: Cue, situation: Situation, rng: Random) -> Iterator[Move]:
    channel, scene = channel_of(cue), situation.scene
    match cue.do:
        case "start" if channel not in scene.lines and (cue.name or cue.value):
            planned = scene.plan.blocks.get(cue.part, "") if scene.plan else ""
            yield Move("add", channel, cue.name or planned, cue.value)
        case "start" | "bring_back" if scene.is_heard(channel):
            raise Refusal(f"the {one_line(cue.part, 20)} is playing already")
        case "start" | "bring_back":
            yield from entries(channel, situation, rng)
        case "stop":
            yield Move("remove" if scene.phase == "outro" else "mute", channel)
        case "pattern":
            yield Move("set_pattern", channel, cue.name, cue.value)
        case "knob":
            yield Move("set_fx", channel, cue.name, read_value(cue.value))
        case "sound":
            yield Move("sound", channel, value=cue.value or cue.name)
        case "wrap":
            yield Move("wrap", channel, cue.name or str(cue.value))
        case "tempo":
            yield Move("tempo", value=read_value(cue.value))


def _filled(cue: Cue, situation: Situation, rng: Random) -> Iterator[Move]:
    """By the cue's own words if a rule knows them; else any move of the kind that it names."""
    channel = channel_of(cue)
    found = (steering.rule_for(words, names_a_part=bool(channel)) for words in clauses(cue.say))
    known = [rule for rule in found if rule]
    by_rule = [
        move
        for rule in known[: steering.MOST_CLAUSES]
        for idea in steering.ways(steering.Wish(rule, (channel,)), situation, rng)
        for move in idea.moves
        if carries_out(move, cue)
    ]
    yield from sorted(by_rule, key=lambda move: move.name != cue.name)
    # A free choice could go against words that were understood, such as `darker`.
    if any(map(steering.can_be_gone_against, known)):
        return
    if cue.do == "sound":
        kit = situation.style.kit.get(situation.scene.lines[channel].role or "", ())
        yield from (Move("sound", channel, value=sound) for sound in rng.sample(kit, len(kit)))
    elif channel:
        for move in own_moves(channel, situation, rng):
            if carries_out(move, cue) and (cue.do != "knob" or cue.name in ("", move.name)):
                yield move
