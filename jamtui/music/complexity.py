"""How much is going on in a program, and how much its phase calls for."""

from collections import defaultdict
from functools import lru_cache

from jamtui.music.anatomy import anatomy_of
from jamtui.music.hearing import can_hear, hear_whole, period_of
from jamtui.music.plan import Phase
from jamtui.music.program import Scene
from jamtui.pattern.errors import PatternError
from jamtui.pattern.parser import walk
from jamtui.pattern.tree import Name, Node, String

SHARE_OF_CEILING: dict[Phase, float] = {
    "build": 0.5,
    "groove": 0.75,
    "breakdown": 0.4,
    "rebuild": 0.6,
    "groove2": 1.0,
    "outro": 0.3,
}
TOLERANCE = 2.0
"""Further than this from its target, the music is told which way to go."""
HURRY_BELOW = 4.0
"""Further below it than this in a groove, moves come twice as often."""

_SIGNALS = frozenset(
    {"sine", "cosine", "saw", "isaw", "tri", "square", "rand", "irand", "perlin", "envL", "envLR"}
)
_STREAM_ONSETS = 12


def target(scene: Scene) -> float:
    return scene.track.ceiling * SHARE_OF_CEILING[scene.phase] if scene.track else 0.0


def complexity(scene: Scene) -> float:
    return sum(line_complexity(line.code) for line in scene.heard().values())


def shortfall(scene: Scene) -> float:
    """Positive where the phase calls for more."""
    return target(scene) - complexity(scene)


@lru_cache(maxsize=512)
def line_complexity(code: str) -> float:
    try:
        anatomy = anatomy_of(code)
    except PatternError:
        return 1.0
    halves = len(anatomy.wrappers) + sum(moves_by_itself(c.value) for c in anatomy.controls)
    if can_hear(code):
        bars = defaultdict(list)
        for sound in hear_whole(code):
            bar, within = divmod(sound.begin, 1)
            bars[bar].append((round(within, 6), sound.pitch, sound.name))
        length = period_of(code)
        halves += len({frozenset(bars[bar]) for bar in range(length)}) > 1
        steps = sum(len({onset for onset, _, _ in bar}) for bar in bars.values())
        halves += steps >= _STREAM_ONSETS * length
    return 1 + halves / 2


def moves_by_itself(value: Node) -> bool:
    return any(
        (isinstance(node, Name) and node.name in _SIGNALS)
        or (isinstance(node, String) and "<" in node.text)
        for node in walk(value)
    )
