"""Learns the performer's taste from what they do, for the built-in judge and the prompts."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from jamtui.agents.memory import LONGEST_REMARK, Memory
from jamtui.music.anatomy import anatomy_of
from jamtui.music.hearing import can_hear
from jamtui.music.idea import Idea
from jamtui.music.moves import Move, Op
from jamtui.music.program import Line, Scene
from jamtui.music.roles import ROLE_ON
from jamtui.music.vocabulary import vocabulary
from jamtui.music.wording import verb_of
from jamtui.text import one_line

Taste = Callable[[Move], float]
"""How the performer has liked such moves before, from -1 to 1."""

# The share of the way to -1 or 1 that one act moves a liking.
_FIRM, _MILD = 0.4, 0.2
_ON_THIS_ROLE, _ON_ANY_ROLE = 0.7, 0.3
_REPLACES_A_LINE: tuple[Op, ...] = ("set_pattern", "remove", "mute", "sound")


def taste_in(memory: Memory, scene: Scene) -> Taste:
    thumbs = {remark.about: remark.kind for remark in memory.remarks}

    def taste(move: Move) -> float:
        here, anywhere = (memory.likings.get(kind, 0.0) for kind in _kinds(move))
        liking = _ON_THIS_ROLE * here + _ON_ANY_ROLE * anywhere
        line = scene.lines.get(move.channel)
        if line and move.op in _REPLACES_A_LINE:
            liking += {"liked": -1, "disliked": 1}.get(thumbs.get(_named(line), ""), 0)
        return max(-1.0, min(1.0, liking))

    return taste


def after_rejection(memory: Memory, idea: Idea) -> Memory:
    if idea.plan:
        return memory.with_remark("rejected", f"a track in {idea.plan.subgenre}, {idea.plan.mood}")
    if idea.structural:
        # Putting off a step of the arc is about its timing, and says nothing of its moves.
        return (
            memory.with_remark("rejected", f"surprise {idea.surprise}") if idea.surprise else memory
        )
    if idea.moves:
        memory = memory.with_remark("rejected", _told(idea.moves[0]))
    return _nudged(memory, idea.moves, -_FIRM)


def after_choice(memory: Memory, chosen: Idea, favourite: Idea) -> Memory:
    """The performer overruled the judge. Agreeing teaches nothing, and would feed on itself."""
    return _nudged(_nudged(memory, chosen.moves, _MILD), favourite.moves, -_MILD / 2)


def after_edit(memory: Memory, idea: Idea, channel: str, offered: str, written: str) -> Memory:
    old, new = _difference(offered.split(), written.split())
    if old == new:
        return memory
    about = f"{_role(channel)}, `{one_line(old, 60)}` to `{one_line(new, 60)}`"
    moves = [move for move in idea.moves if move.channel == channel]
    return _nudged(memory.with_remark("edited", about), moves, -_MILD / 2)


def after_thumb(memory: Memory, scene: Scene, channel: str | None, *, up: bool) -> Memory:
    """On a line it is about what the line is made of; on the track, about the latest moves."""
    if channel and (line := scene.lines.get(channel)):
        about, moves, step = _named(line), _made_of(channel, line), _FIRM
    elif track := scene.track:
        about = f"the {scene.phase} of a {track.subgenre or track.style} track at {track.bpm:g} bpm"
        moves, step = [past.move for past in scene.progress.recent], _MILD
    else:
        return memory
    memory = memory.with_remark("liked" if up else "disliked", about)
    return _nudged(memory, moves, step if up else -step)


def _role(channel: str) -> str:
    return f"the {ROLE_ON[channel].name}" if channel in ROLE_ON else "the track"


def _named(line: Line) -> str:
    return one_line(f"the {line.role or 'line'} {line.code}", LONGEST_REMARK)


def _told(move: Move) -> str:
    pattern = f' "{move.value}"' if move.op == "set_pattern" else ""
    return f"on {_role(move.channel)}, {verb_of(move)}{pattern}"


def _kinds(move: Move) -> tuple[str, str]:
    kind = move.name if move.op in ("set_fx", "set_pf") else verb_of(move)
    kind = f"a change of {move.op}" if move.op in ("tempo", "key", "sound") else kind
    return f"{kind} on {_role(move.channel)}", kind


def _made_of(channel: str, line: Line) -> list[Move]:
    if not can_hear(line.code):
        return []
    anatomy, known = anatomy_of(line.code), vocabulary()
    return [
        *([Move("add", channel, line.block)] if line.block else []),
        *(Move("wrap", channel, w.text) for w in anatomy.wrappers if w.text in known.wrappers),
        *(Move("set_fx", channel, c.name) for c in anatomy.controls if c.name in known.knobs),
    ]


def _nudged(memory: Memory, moves: Iterable[Move], step: float) -> Memory:
    likings = dict(memory.likings)
    for kind in dict.fromkeys(kind for move in moves for kind in _kinds(move)):
        likings[kind] = round(likings.get(kind, 0.0) * (1 - abs(step)) + step, 3)
    return replace(memory, likings=likings)


def _difference(old: Sequence[str], new: Sequence[str]) -> tuple[str, str]:
    """What differs, with a word of what is shared on either side."""
    for _ in range(2):
        shared = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
        cut = max(0, (min(len(old), len(new)) if shared is None else shared) - 1)
        old, new = old[cut:][::-1], new[cut:][::-1]
    return " ".join(old), " ".join(new)
