"""A uniform random-but-legal policy: the baseline that measurements compare against."""

from collections.abc import Iterator
from random import Random

from jamtui.agents.situation import Situation
from jamtui.music.anatomy import anatomy_of
from jamtui.music.idea import Idea
from jamtui.music.legality import MAX_TEMPO_STEP, knobs_for, slots_for, wrappers_for
from jamtui.music.moves import AGENT_OPS, Move, Value
from jamtui.music.roles import CHANNELS, ROLE_ON
from jamtui.music.validator import Preview
from jamtui.pattern.errors import PatternError
from jamtui.pattern.mini import parse_mini, words

TRIES = 200


def random_ideas(situation: Situation, rng: Random) -> Iterator[Preview]:
    for _ in range(TRIES):
        try:
            move = _random_move(situation, rng)
        except PatternError:
            continue
        if move and (preview := situation.legal(Idea((move,), move.reason))):
            yield preview


def _random_move(situation: Situation, rng: Random) -> Move | None:
    scene, style = situation.scene, situation.style
    op, channel = rng.choice(AGENT_OPS), rng.choice(CHANNELS)
    line = scene.lines.get(channel)
    options: list[tuple[str, Value]] = [("", None)]
    if op == "tempo" and scene.track:
        options = [("", scene.track.bpm + rng.randint(-MAX_TEMPO_STEP, MAX_TEMPO_STEP))]
    elif op == "add":
        options = [(b.name, None) for b in style.blocks if b.role == ROLE_ON[channel].name]
    elif line is None:
        return None
    elif op == "set_pattern":
        options = []
        for name, slot in slots_for(line, style).items():
            present = [word.text for word in words(parse_mini(slot.string.text))]
            pool = ["0", "2", "4", "7"] if slot.kind == "degrees" else present
            options.append((name, " ".join(rng.choices([*pool, "~"], k=rng.choice((4, 8, 16))))))
    elif op in ("set_fx", "set_pf", "remove_fx"):
        knobs = knobs_for(line, style).items()
        options = [(name, k.at(rng.random())) for name, k in knobs if k.own == (op == "set_pf")]
    elif op == "wrap":
        options = [(name, None) for name in wrappers_for(line, style)]
    elif op == "unwrap":
        options = [(wrapper.text, None) for wrapper in anatomy_of(line.code).wrappers]
    return Move(op, channel, *rng.choice(options), "chosen by chance") if options else None
