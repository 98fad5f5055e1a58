"""The built-in judge. It is blind: it hears what a move does, not who made it or why."""

import math
from collections.abc import Sequence

from jamtui.agents.taste import Taste
from jamtui.music.clashes import clashes
from jamtui.music.complexity import TOLERANCE, shortfall
from jamtui.music.fit import suits
from jamtui.music.program import Scene
from jamtui.music.validator import Preview

_NOTICED = {"set_pattern": 0.5, "add": 0.4, "wrap": 0.3}
"""A listener notices new notes more than a knob."""


def odds(previews: Sequence[Preview], taste: Taste) -> list[float]:
    weights = [math.exp(_score(preview, taste)) for preview in previews]
    return [weight / sum(weights) for weight in weights]


def added_clashes(preview: Preview) -> int:
    return _clash_count(preview.after) - _clash_count(preview.before)


def _clash_count(scene: Scene) -> int:
    return sum(clashes(scene.track, scene.heard()).values()) if scene.track else 0


def _score(preview: Preview, taste: Taste) -> float:
    scene, moves = preview.before, preview.idea.moves
    off_before, off_after = abs(shortfall(scene)), abs(shortfall(preview.after))
    urgency = 1.5 if max(off_before, off_after) > TOLERANCE else 0.3
    score = urgency * max(-2.0, min(2.0, off_before - off_after))
    score -= max(-0.5, min(1.5, 0.05 * added_clashes(preview)))
    lately = [past.move for past in scene.progress.recent[-3:]]
    for move in moves:
        sameness = sum((past.channel == move.channel) + (past.op == move.op) for past in lately)
        worth = suits(scene.phase, move) + _NOTICED.get(move.op, 0) - 0.3 * sameness + taste(move)
        score += worth / len(moves)
    return score
