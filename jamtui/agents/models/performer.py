"""The Performer on a model: what it is told, and the reading of its three proposals."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents import cues
from jamtui.agents.memory import Remark
from jamtui.agents.models import legal_moves, telling
from jamtui.agents.notation import read_value, write_value
from jamtui.agents.prompts import load_prompt
from jamtui.agents.providers import Gateway, InvalidReply, Outcome, Request, read_json
from jamtui.agents.providers.schemas import TEXT, list_of, one_of, record_of, short_list, short_text
from jamtui.agents.situation import Situation
from jamtui.music.complexity import complexity, target
from jamtui.music.idea import Idea
from jamtui.music.legality import slots_for
from jamtui.music.moves import AGENT_OPS, KNOB_OPS, Move
from jamtui.music.refusal import Refusal
from jamtui.music.rewrite import statement
from jamtui.music.roles import ROLE_ON, ROLES
from jamtui.music.validator import Preview
from jamtui.music.wording import verb_of
from jamtui.pattern.errors import PatternError
from jamtui.text import one_line

PROPOSALS = 3
MAX_TOKENS = 600

_LONGEST_LINE = 420
_LONGEST_COMPACT_LINE = 110
_LONGEST_VALUE = 1000
_SCHEMA = record_of(
    hears=TEXT,
    proposals=list_of(
        record_of(op=one_of(*AGENT_OPS), channel=TEXT, name=TEXT, value=TEXT, reason=TEXT)
    )
    | {"minItems": 1},
)


class _Proposal(Struct):
    op: str
    channel: str | None = None
    name: str | None = None
    value: str | float | None = None
    reason: str = ""


class _Reply(Struct):
    proposals: list[_Proposal]
    hears: str = ""


@dataclass(frozen=True)
class Question:
    situation: Situation
    remarks: Sequence[Remark] = ()
    brief: str = ""
    cue: int | None = None
    """The section's open cue, if one is waiting."""
    request: str = ""
    """What the performer has just asked for."""


class Refused(NamedTuple):
    move: Move
    why: str


class Proposed(NamedTuple):
    hears: str
    previews: list[Preview]
    """Legal, and all different."""


async def propose(
    gateway: Gateway, question: Question, refused: list[Refused], seconds: float
) -> Outcome[Proposed]:
    """Adds to `refused` what the validator would not pass, whatever the outcome."""
    return await gateway.ask(
        request_for(question), lambda text: read_reply(text, question, refused), seconds
    )


def request_for(question: Question) -> Request:
    legal = legal_moves.options(question.situation)
    fixed, fresh = load_prompt("performer").fill(**_fields(question, legal, _LONGEST_LINE))
    short = load_prompt("performer-compact").fill(**_fields(question, legal, _LONGEST_COMPACT_LINE))
    live = record_of(
        hears=short_text(legal_moves.LONGEST_REASON),
        proposals=short_list(legal_moves.schema_of(legal), PROPOSALS, PROPOSALS),
    )
    return Request("performer", fixed, fresh, _SCHEMA, live if legal else None, short, MAX_TOKENS)


def read_reply(text: str, question: Question, refused: list[Refused]) -> Proposed:
    reply = read_json(text, _Reply)
    previews: list[Preview] = []
    faults: list[Refused] = []
    for move in [_move(proposal) for proposal in reply.proposals[:PROPOSALS]]:
        try:
            preview = question.situation.check(_idea(move, question))
        except Refusal as why:
            if not any(move.same_as(fault.move) for fault in faults):
                faults.append(Refused(move, one_line(str(why))))
        else:
            if not any(preview.idea.moves[0].same_as(other.idea.moves[0]) for other in previews):
                previews.append(preview)
    refused += faults
    if not previews:
        whys = [f"{move.op} on {move.channel}: {one_line(why, 200)}" for move, why in faults]
        raise InvalidReply(f"nothing can be played. {'. '.join(whys) or 'Propose three moves'}")
    return Proposed(one_line(reply.hears, 200), previews)


def _move(proposal: _Proposal) -> Move:
    op, channel = proposal.op.strip().lower(), one_line(proposal.channel or "", 20).lower()
    if op not in AGENT_OPS:
        raise InvalidReply(f"`{one_line(op, 30)}` is no move; choose from {', '.join(AGENT_OPS)}")
    value = proposal.value
    value = one_line(value, _LONGEST_VALUE) or None if isinstance(value, str) else value
    return Move(
        op,
        ROLES[channel].channel if channel in ROLES else channel,
        one_line(proposal.name or "", 80),
        read_value(value) if op in KNOB_OPS or op == "tempo" else value,
        one_line(proposal.reason, 160),
    )


def _idea(move: Move, question: Question) -> Idea:
    idea = Idea((move,), move.reason or verb_of(move), "model", asked_for=bool(question.request))
    section = question.situation.scene.section
    if section and question.cue is not None and cues.carries_out(move, section.cues[question.cue]):
        return replace(idea, source="cue", cue=question.cue)
    return idea


def _fields(
    question: Question, legal: Sequence[legal_moves.Option], longest: int
) -> dict[str, object]:
    situation = question.situation
    scene, style = situation.scene, situation.style
    entries = (
        f"{option.channel} {ROLE_ON[option.channel].name}: {' '.join(option.names)}"
        for option in legal
        if option.op == "add"
    )
    section = scene.section
    return {
        "style": f"{style.name}: {style.description}",
        "tempos": "{} to {}".format(*style.tempo_range),
        "knobs": telling.knob_table(style),
        "wrappers": telling.wrapper_table(style),
        "drums": "; ".join(
            f"{role}: {' '.join(sounds)}"
            for role, sounds in style.kit.items()
            if not ROLES[role].register
        ),
        "brief": one_line(question.brief) or "none",
        "track": telling.track_line(scene),
        "human": telling.remarks_told(question.remarks),
        "program": "\n".join(_program(situation, longest)),
        "entries": "; ".join(entries) or "nothing",
        "recent": telling.listed(_told(past.move) for past in scene.progress.recent),
        "phase": scene.phase
        + (f", {scene.progress.moves} of {section.moves} moves made" if section else ""),
        "complexity": f"{complexity(scene):g} of {target(scene):.3g}, {telling.fullness(scene)}",
        "now": "\n".join(_demands(question)) or "The choice is yours.",
    }


def _program(situation: Situation, longest: int) -> Iterator[str]:
    scene = situation.scene
    for channel, line in sorted(scene.lines.items()):
        notes = [line.role or "own"]
        if channel in scene.desk.locked or not scene.desk.passes(channel):
            notes.append("locked")
        with suppress(PatternError):
            slots = list(slots_for(line, situation.style))
            notes += [f"slots {' '.join(slots)}"] if slots not in (["notes"], ["sound"]) else []
        if line.muted:
            yield f"-- {channel} {notes[0]} is muted"
        else:
            yield f"{statement(channel, one_line(line.code, longest))} -- {', '.join(notes)}"


def _told(move: Move) -> str:
    value = "" if move.op in ("add", "set_pattern", "write") else write_value(move.value)
    what = one_line(f"{move.op} {move.channel} {move.name} {value}", 60)
    return f"{what}: {one_line(move.reason, 60)}" if move.reason else what


def _demands(question: Question) -> Iterator[str]:
    situation = question.situation
    if not situation.tempo_is_free:
        yield "The tempo is fixed."
    if question.request:
        yield f'The human asks for "{question.request}". All three proposals must answer that.'
    elif question.cue is not None and situation.scene.section:
        cue = situation.scene.section.cues[question.cue]
        about = one_line(f"{cue.do} {cues.channel_of(cue)} {cue.name}", 60)
        yield f'Cue ({about}): "{cues.saying(cue)}". Your first proposal carries it out.'
    if legal_moves.must_change_the_music(situation) and not question.request:
        yield "The last two moves turned knobs, so your own must change notes, rhythm or lines."
