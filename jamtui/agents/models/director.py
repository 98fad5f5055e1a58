"""The Director on a model: it is asked for a draft, which review then makes a plan of."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, get_args

from msgspec import Struct, field

from jamtui.agents.brief import leaning_of
from jamtui.agents.cues import LONGEST_SAYING
from jamtui.agents.memory import Remark
from jamtui.agents.models import telling
from jamtui.agents.novelty import WINDOW
from jamtui.agents.prompts import load_prompt
from jamtui.agents.providers import Gateway, InvalidReply, Outcome, Request, read_json
from jamtui.agents.providers import schemas as s
from jamtui.agents.providers.values import Schema
from jamtui.agents.review import Draft, suggested_root, surprise_is_due
from jamtui.agents.shaping import MAX_SECTIONS
from jamtui.agents.sparks import draw_spark
from jamtui.agents.wishes import Wishes
from jamtui.music.effects import sound_of
from jamtui.music.plan import SURPRISES, Cue, CueAction, Phase, Plan, Section
from jamtui.music.roles import ROLE_ON, ROLES
from jamtui.music.style import Style
from jamtui.music.theory import NOTE_NAMES, Key
from jamtui.text import one_line

MAX_TOKENS = 2400

_PHASES: dict[str, Phase] = {phase: phase for phase in get_args(Phase)}
_ACTIONS: dict[str, CueAction] = {action: action for action in get_args(CueAction)}
_LONGEST_PATTERN = 1000


class _Cue(Struct):
    do: str
    part: str = ""
    name: str = ""
    value: str | float | None = None
    say: str = ""


class _Section(Struct):
    phase: str
    cues: list[_Cue] = field(default_factory=list)


class _Part(Struct):
    part: str
    block: str = ""
    sound: str = ""


class _Reply(Struct):
    title: str
    mood: str = ""
    subgenre: str = ""
    key: str = ""
    bpm: float = 0
    progression: tuple[int, ...] = ()
    hook: str = ""
    parts: list[_Part] = field(default_factory=list)
    surprise: str | None = None
    arc: list[_Section] = field(default_factory=list)


class Commission(NamedTuple):
    style: Style
    history: Sequence[Plan]
    wishes: Wishes
    remarks: Sequence[Remark]
    rng: Random


async def draft(gateway: Gateway, commission: Commission, seconds: float) -> Outcome[Draft]:
    style, history, wishes, _, rng = commission
    spark = draw_spark(history, leaning_of(wishes.brief, style).density, rng)
    fields = _fields(commission, spark)
    fixed, fresh = load_prompt("director").fill(**fields)
    compact = load_prompt("director-compact").fill(**fields)
    request = Request(
        "director", fixed, fresh, _schema(None), _schema(style), compact, MAX_TOKENS, "plan"
    )
    return await gateway.ask(request, lambda text: read_reply(text, spark), seconds)


def read_reply(text: str, spark: str) -> Draft:
    reply = read_json(text, _Reply)
    parts = {_word(part.part): part for part in reply.parts}
    return Draft(
        title=one_line(reply.title, 80),
        mood=one_line(reply.mood, 80),
        subgenre=_word(reply.subgenre),
        key=one_line(reply.key, 40),
        bpm=round(reply.bpm),
        progression=reply.progression[:32],
        hook=one_line(reply.hook, _LONGEST_PATTERN),
        blocks={role: _word(part.block) for role, part in parts.items() if part.block},
        sounds={role: _word(part.sound) for role, part in parts.items() if part.sound},
        arc=tuple(map(_section, reply.arc[: MAX_SECTIONS + 1])),
        surprise=_word(reply.surprise or ""),
        spark=spark,
        source="model",
    )


def _word(text: str) -> str:
    return one_line(text, 40).lower()


def _section(section: _Section) -> Section:
    if (phase := _PHASES.get(_word(section.phase))) is None:
        raise InvalidReply(f"`{_word(section.phase)}` is no phase; use {', '.join(_PHASES)}")
    return Section(phase, 0, 0, tuple(map(_cue, section.cues)))


def _cue(cue: _Cue) -> Cue:
    if (action := _ACTIONS.get(_word(cue.do))) is None:
        raise InvalidReply(f"a cue cannot `{_word(cue.do)}`; use {', '.join(_ACTIONS)}")
    part, value = _word(cue.part), cue.value
    return Cue(
        action,
        ROLE_ON[part].name if part in ROLE_ON else part,
        one_line(cue.say, LONGEST_SAYING),
        one_line(cue.name, 80),
        one_line(value, _LONGEST_PATTERN) or None if isinstance(value, str) else value,
    )


def _schema(style: Style | None) -> Schema:
    """With a style, the live schema, whose bounds keep a small model from rambling."""

    def text(longest: int) -> Schema:
        return s.short_text(longest) if style else s.TEXT

    def many(item: Schema, fewest: int, most: int) -> Schema:
        return s.short_list(item, fewest, most) if style else s.list_of(item)

    modes = style.progressions if style else ()
    keys = [f"{root} {mode}" for root in NOTE_NAMES for mode in modes]
    part = s.one_of(*ROLES)
    cue = s.record_of(
        do=s.one_of(*_ACTIONS), part=part, name=text(48), value=text(80), say=text(60)
    )
    return s.record_of(
        title=text(30),
        mood=text(40),
        subgenre=s.one_of(*style.subgenres) if style else s.TEXT,
        key=s.one_of(*keys) if style else s.TEXT,
        bpm=s.one_of(*range(style.tempo_range[0], style.tempo_range[1] + 1)) if style else s.WHOLE,
        progression=many(s.one_of(*range(7)), 4, 4),
        hook=text(200),
        parts=many(s.record_of(part=part, block=text(20), sound=text(20)), 0, len(ROLES)),
        surprise=s.one_of("none", *SURPRISES),
        arc=many(s.record_of(phase=s.one_of(*_PHASES), cues=many(cue, 0, 2)), 3, MAX_SECTIONS),
    )


def _fields(commission: Commission, spark: str) -> dict[str, object]:
    style, history, wishes, remarks, rng = commission
    modes = leaning_of(wishes.brief, style).among_modes(list(style.progressions))
    fixed = {"subgenre": wishes.subgenre, "key": wishes.key, "bpm": wishes.bpm}
    return {
        "style": f"{style.name}: {style.description}",
        "subgenres": telling.listed(
            f"{name}: {sub.bpm[0]} to {sub.bpm[1]} bpm, {' or '.join(sub.modes)}; "
            f"parts enter as {' '.join(sub.order)}"
            for name, sub in style.subgenres.items()
        ),
        "blocks": telling.listed(
            f"{block.role} `{block.name}`: {' '.join((sound_of(block.code), *block.sounds))}"
            + (f" (only in {', '.join(block.subgenres)})" if block.subgenres else "")
            for block in style.blocks
            if block.use == ("hook" if block.role == style.hook_role else "groove")
        ),
        "hook_part": style.hook_role or "lead",
        "knobs": telling.knob_table(style),
        "wrappers": telling.wrapper_table(style),
        "surprises": telling.listed(f"{name}: {what}" for name, what in SURPRISES.items()),
        "brief": one_line(wishes.brief) or "none",
        "fixed": ", ".join(f"{name} {value}" for name, value in fixed.items() if value)
        or "nothing",
        "history": telling.listed(map(_told, history[-WINDOW:]), "none yet"),
        "human": telling.remarks_told(remarks),
        "spark": spark,
        "key": wishes.key or Key(suggested_root(history, rng), rng.choice(modes)),
        "surprise": "choose one" if surprise_is_due(history) else "none this time",
    }


def _told(plan: Plan) -> str:
    return one_line(
        f"{plan.title}: {plan.subgenre}, {plan.key}, {plan.bpm:g} bpm, "
        f"{list(plan.progression)}, surprise {plan.surprise or 'none'}, hook {plan.hook[:48]}"
    )
