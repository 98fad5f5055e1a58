"""The Judge on Jev or a chat model. It is told what each card does, never whose it is or why."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from string import ascii_lowercase

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents.builtin.judge import added_clashes
from jamtui.agents.models import telling
from jamtui.agents.prompts import load_prompt
from jamtui.agents.providers import Gateway, InvalidReply, Jev, Outcome, Request, read_json
from jamtui.agents.providers import schemas as s
from jamtui.music.complexity import complexity
from jamtui.music.hearing import can_hear, hear_whole, period_of
from jamtui.music.knobs import knob_setting, settles_at
from jamtui.music.moves import Move, Ramp, Wave
from jamtui.music.program import Scene
from jamtui.music.roles import ROLE_ON
from jamtui.music.validator import Preview
from jamtui.music.vocabulary import vocabulary
from jamtui.text import one_line

MAX_TOKENS = 400
LABELS = ascii_lowercase

_SCHEMA = s.record_of(odds=s.list_of(s.record_of(option=s.TEXT, percent=s.NUMBER)))
_A_LITTLE, _A_LOT = 0.2, 0.45


class _Odds(Struct):
    option: str
    percent: float


class _Reply(Struct):
    odds: list[_Odds]


async def weigh(
    judge: Gateway | Jev, previews: Sequence[Preview], rng: Random, seconds: float
) -> Outcome[list[float]]:
    """A probability for each preview, in their order."""
    order = rng.sample(range(len(previews)), len(previews))
    options = [describe(previews[index]) for index in order]
    state = _state(previews[0].before)
    if isinstance(judge, Jev):
        instructions, told = load_prompt("judge-jev").fill(**state)
        outcome = await judge.weigh(told, instructions, options, seconds)
    else:
        labels = LABELS[: len(options)]
        lettered = "\n".join(
            f"{label}: {text}" for label, text in zip(labels, options, strict=True)
        )
        fixed, fresh = load_prompt("judge").fill(**state, options=lettered)
        row = s.record_of(option=s.one_of(*labels), percent=s.one_of(*range(0, 101, 5)))
        live = s.record_of(odds=s.short_list(row, len(labels), len(labels)))
        request = Request("judge", fixed, fresh, _SCHEMA, live, max_tokens=MAX_TOKENS)
        outcome = await judge.ask(request, lambda text: read_reply(text, labels), seconds)
    if outcome.value is None:
        return outcome
    return replace(
        outcome, value=[odds for _, odds in sorted(zip(order, outcome.value, strict=True))]
    )


def read_reply(text: str, labels: str) -> list[float]:
    shares = dict.fromkeys(labels, 0.0)
    for row in read_json(text, _Reply).odds:
        if (label := row.option.strip().lower()) not in shares:
            raise InvalidReply(
                f"the judge chose `{one_line(label, 20)}`, which was not offered; "
                f"the options are {', '.join(labels)}"
            )
        shares[label] = min(100.0, max(0.0, row.percent))
    if not (total := sum(shares.values())):
        raise InvalidReply("every option got nothing; share out 100 percent")
    return [share / total for share in shares.values()]


def describe(preview: Preview) -> str:
    """The one template, in words, since judges are weak with numbers."""
    before, after = preview.before, preview.after
    does = "; ".join(_does(move, before, after) for move in preview.idea.moves)
    fuller = _compared(complexity(after), complexity(before), "fuller", "barer", "as full")
    harmony = _compared(added_clashes(preview), 0, "more", "fewer", "no more")
    return one_line(f"{does}. The music is then {fuller}, with {harmony} clashes.")


def _state(scene: Scene) -> dict[str, str]:
    assert scene.track
    return {
        "style": f"{scene.track.style} {scene.track.subgenre}".strip(),
        "phase": scene.phase,
        "playing": ", ".join(_called(channel, scene) for channel in scene.heard()) or "nothing",
        "fullness": telling.fullness(scene),
        "recent": ", ".join(
            f"{past.move.op.replace('_', ' ')} on {_called(past.move.channel, scene)}"
            for past in scene.progress.recent[-3:]
        )
        or "none",
    }


def _called(channel: str, scene: Scene) -> str:
    line = scene.lines.get(channel)
    if line and line.role is None:
        return "a line of the human's"
    return f"the {ROLE_ON[channel].name}" if channel in ROLE_ON else "the track"


def _compared(new: float, old: float, more: str, less: str, same: str) -> str:
    return more if new > old else less if new < old else same


def _does(move: Move, before: Scene, after: Scene) -> str:
    line, known = _called(move.channel, before), vocabulary()
    match move.op:
        case "add" | "unmute":
            return f"Bring {line} {'in' if move.op == 'add' else 'back'}"
        case "remove" | "mute":
            return f"{'End' if move.op == 'remove' else 'Rest'} {line}"
        case "wrap" | "unwrap":
            gives = f"Give {line}" if move.op == "wrap" else f"Take from {line}"
            return f"{gives} this treatment: {known.wrappers[move.name].sounds_like}"
        case "set_fx" | "set_pf":
            return _turn(move, line, before.lines[move.channel].code)
        case "remove_fx":
            return f"Take from {line} this effect: {known.knobs[move.name].sounds_like}"
        case "set_pattern":
            old, new = (scene.lines[move.channel].code for scene in (before, after))
            return f"Give {line} a new pattern{_difference(old, new)}"
        case "tempo" if before.track and after.track:
            return _compared(after.track.bpm, before.track.bpm, "Speed up", "Slow down", "Go on")
    return f"Change the {move.op} of {line}"


def _turn(move: Move, line: str, code: str) -> str:
    knob = vocabulary().knobs[move.name]
    if isinstance(move.value, Wave):
        return f"Let this sweep up and down on {line}: {knob.sounds_like}"
    now, goal = knob_setting(code, move.name), settles_at(move.value)
    turned = knob.place(goal or 0) - knob.place(knob.rest if now is None else now)
    much = "a little" if abs(turned) < _A_LITTLE else "clearly" if abs(turned) < _A_LOT else "a lot"
    pace = "gradually" if isinstance(move.value, Ramp) else "at once"
    verb = knob.up if turned > 0 else knob.down
    return f"{verb.capitalize()} {line} {much}, {pace} ({knob.sounds_like.partition(':')[0]})"


def _difference(old: str, new: str) -> str:
    if not (can_hear(old) and can_hear(new)):
        return ""
    was, now = ({(n.begin % 1, n.pitch, n.name) for n in hear_whole(code)} for code in (old, new))
    kin = "close to the old one" if 2 * len(was & now) >= len(was | now) else "unlike the old one"
    busy_now, busy_before = (len(hear_whole(code)) / period_of(code) for code in (new, old))
    told = [kin, _compared(busy_now, busy_before, "busier", "sparser", "as busy")]
    pitches = [[pitch for _, pitch, _ in heard if pitch is not None] for heard in (now, was)]
    if all(pitches):
        high_now, high_before = (round(fmean(each)) for each in pitches)
        told.append(_compared(high_now, high_before, "higher", "lower", "as high"))
    return f", {', '.join(told)}"
