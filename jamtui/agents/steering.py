"""Answers a request in words with ideas, by the keyword rules in steering.toml."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents.gestures import Gesture, moves_for
from jamtui.agents.phrases import clauses, is_negated, mentions, plain
from jamtui.agents.situation import Situation
from jamtui.config.files import read_toml
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.roles import CHANNELS, ROLES

MOST_CARDS = 3
MOST_CLAUSES = 4
MOST_NAMED = 2
EXAMPLES = "darker, busier hats, drop the kick, more bass, more space, faster, or d3"

# A `but` or a comma starts a new request, unless it is one of these, which narrow the last.
_EXCEPT = re.compile(
    r"(?i)\b(?:everything|all),? +but(?: +not)?\b|(?:, *)?\b(?:except\b|but +not(?= +the\b))"
)
_ONLY = re.compile(r"(?i)(?:, *)?\bbut +(?:only|just)\b|, *(?:only|just(?= +the\b))")


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    says: tuple[str, ...]
    does: tuple[Gesture, ...] = ()
    """Each gives one card."""
    opposite: str = ""
    """The rule that `less`, `too`, `no` or `not` turns it into."""
    can_be_cut: bool = False
    """It is about a thing, such as reverb, so `cut`, `off` and `down` turn it round as well."""
    parts: tuple[str, ...] = ()
    """The roles to try when the request names none. Without any, it must name one."""
    moves_on: bool = False
    """It asks for the next phase, and only when it names no part."""
    on_a_part: str = ""
    """The rule that it turns into when the request names a part."""
    on_the_others: bool = False
    """It is done to the lines that the request does not name."""
    instead: str = ""
    """What to tell the performer, for words that no card answers."""


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    says: tuple[str, ...]
    sounds: tuple[str, ...] = ()
    """What gives it away in a line of the performer's, which has no role."""


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    parts: dict[str, Part]
    rules: dict[str, Rule]
    """The first that fits is taken."""


class Wish(NamedTuple):
    rule: Rule
    channels: tuple[str, ...]
    spared: tuple[str, ...] = ()

    def with_more(self, channels: tuple[str, ...], spared: tuple[str, ...]) -> "Wish":
        """Parts named after an `and` join whichever list came last."""
        if self.spared:
            return self._replace(spared=self.spared + channels + spared)
        return Wish(self.rule, self.channels + channels, spared)


@cache
def rules() -> Rules:
    return read_toml(Path(__file__).with_suffix(".toml"), Rules)


def wishes_in(text: str, situation: Situation) -> list[Wish]:
    """Empty if no rule knows the words."""
    known = rules().rules
    wishes: list[Wish] = []
    waiting: tuple[str, ...] = ()
    for words in clauses(_ONLY.sub(" ", _EXCEPT.sub(" except ", text))):
        wanted, _, unwanted = words.partition(" except ")
        channels, spared = (_channels_in(plain(part), situation) for part in (wanted, unwanted))
        if rule := rule_for(words, names_a_part=bool(channels or spared or waiting)):
            named, waiting = waiting + channels, ()
            wishes.append(
                Wish(rule, (), named) if rule.on_the_others else Wish(rule, named, spared)
            )
        elif spared and not wishes:  # "everything but the kick"
            wishes.append(Wish(known["out"], spared))
        elif wishes:  # "drop the kick and the bass"
            wishes[-1] = wishes[-1].with_more(channels, spared)
        else:  # "kick and bass out"
            waiting += channels
    if waiting:
        return [Wish(known["anything"], waiting)]
    return [_aimed(wish, situation) for wish in wishes[:MOST_CLAUSES]]


def _aimed(wish: Wish, situation: Situation) -> Wish:
    if not wish.spared:
        return wish
    others = tuple(c for c in wish.channels or situation.scene.lines if c not in wish.spared)
    return Wish(wish.rule, others) if others else Wish(Rule((), instead="no other line plays"), ())


def rule_for(words: str, *, names_a_part: bool) -> Rule | None:
    known = rules().rules
    for rule in known.values():
        stands_alone = bool(rule.parts or rule.moves_on or rule.instead)
        if (not rule.moves_on if names_a_part else stands_alone) and mentions(words, rule.says):
            rest = words
            for phrase in rule.says:
                rest = rest.replace(f" {phrase} ", " ")
            is_cut = rule.can_be_cut and mentions(rest, known["out"].says + known["less"].says)
            meant = known[rule.opposite] if rule.opposite and (is_cut or is_negated(rest)) else rule
            return known[meant.on_a_part] if names_a_part and meant.on_a_part else meant
    return None


def can_be_gone_against(rule: Rule) -> bool:
    """Some move would do the opposite of what it asks of a line."""
    return bool(rule.parts and rule.opposite and rules().rules[rule.opposite].does)


def answers(wishes: Sequence[Wish], situation: Situation, rng: Random) -> list[Idea]:
    """Legal ideas, the best first. Several wishes are answered together, then one by one."""
    each = [list(islice(ways(wish, situation, rng), MOST_CARDS)) for wish in wishes]
    firsts = [ideas[0] for ideas in each if ideas]
    if len(firsts) < 2:
        return [idea for ideas in each for idea in ideas]
    moves = tuple(move for idea in firsts for move in idea.moves)
    together = Idea(moves, ", ".join(idea.words for idea in firsts), asked_for=True)
    return [idea for idea in (together, *firsts) if situation.legal(idea)][:MOST_CARDS]


def ways(wish: Wish, situation: Situation, rng: Random) -> Iterator[Idea]:
    """One idea for each of the rule's gestures that can be played."""
    used: list[Move] = []
    for gesture in wish.rule.does:
        usual = _usual_channels(gesture.parts or wish.rule.parts, situation)
        usual.sort(key=lambda channel: any(move.channel == channel for move in used))
        found = (
            move
            for channel in (
                [""] if gesture.do == "tempo" else dict.fromkeys(wish.channels or usual)
            )
            if (move := _first_legal(gesture, channel, situation, rng, used))
        )
        if moves := list(islice(found, len(wish.channels) or gesture.lines)):
            used += moves
            names = [_called(move.channel, situation) for move in moves]
            called = " and ".join(names) if len(names) <= MOST_NAMED else f"{len(names)} lines"
            words = gesture.why.format(called) or moves[0].reason
            yield Idea(tuple(replace(move, reason=words) for move in moves), words, asked_for=True)


def _first_legal(
    gesture: Gesture, channel: str, situation: Situation, rng: Random, used: Sequence[Move]
) -> Move | None:
    for move in moves_for(gesture, channel, situation, rng):
        if not any(map(move.same_as, used)) and situation.legal(Idea((move,), "", asked_for=True)):
            return move
    return None


def _called(channel: str, situation: Situation) -> str:
    line = situation.scene.lines.get(channel)
    roles = [line.role] if line else [name for name in ROLES if ROLES[name].channel == channel]
    return f"the {roles[0]}" if roles and roles[0] else channel


def _usual_channels(parts: Sequence[str], situation: Situation) -> list[str]:
    own = [channel for channel, line in situation.scene.heard().items() if line.role is None]
    return [channel for part in parts for channel in _channels_of(part, situation)] + own


def _channels_in(words: str, situation: Situation) -> tuple[str, ...]:
    parts = [name for name, part in rules().parts.items() if mentions(words, part.says)]
    named = [c for c in (*CHANNELS, *situation.scene.extra_channels()) if plain(c) in words]
    named += [channel for part in parts for channel in _channels_of(part, situation)]
    return tuple(named or (situation.scene.lines if mentions(words, ["everything"]) else ()))


def _channels_of(part: str, situation: Situation) -> list[str]:
    """Where a role plays, or else where it would enter."""
    role = situation.style.hook_role or "lead" if part == "hook" else part
    lines, sounds = situation.scene.lines, rules().parts[role].sounds
    playing = [
        channel
        for channel, line in lines.items()
        if line.role == role or (line.role is None and mentions(plain(line.code), sounds))
    ]
    return playing or [channel for channel in [ROLES[role].channel] if channel not in lines]


def why_not(wish: Wish, situation: Situation) -> str:
    """For a wish that has no answers."""
    scene = situation.scene
    if wish.rule.instead:
        return wish.rule.instead
    if wish.rule.moves_on:
        return "the arc cannot move on while the phase is held or the Director is off"
    if any(gesture.do == "tempo" for gesture in wish.rule.does):
        fixed = not situation.tempo_is_free
        return f"the tempo is {'fixed' if fixed else 'at the limit of the style'}; set it yourself"
    for channel in wish.channels:
        if channel in scene.desk.locked:
            return f"{channel} is locked, or is not jamtui's to write"
        if not scene.desk.passes(channel):
            return f"{channel} is silenced by your own mute or solo"
        if not scene.is_heard(channel):
            return f"{_called(channel, situation)} is not playing"
        if wish.rule == rules().rules["in"]:
            return f"{_called(channel, situation)} is playing already"
    return "that is as far as it goes with what is playing; name another part, or edit a line"
