"""A set as training pairs: the Performer's prompt, and the move that was chosen as its reply."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from jamtui.agents.models.performer import Question, request_for
from jamtui.agents.notation import write_value
from jamtui.agents.situation import Situation
from jamtui.config.settings import MusicSettings
from jamtui.music.library import load_style, style_names
from jamtui.music.moves import Move
from jamtui.sets.recording import Recording
from jamtui.sets.records import Restored
from jamtui.sets.step import Step


def training_pairs(recording: Recording, steps: Sequence[Step]) -> Iterator[bytes]:
    """A line for each choice that stood. A rejection goes with the next such choice."""
    changes = (change for step in recording.steps for change in step.changes)
    undone = {change.undoes for change in changes if isinstance(change, Restored)}
    rejected: list[Move] = []
    for step in steps:
        if step.round is None:
            continue
        offer = step.round.offer
        rejected += (record.move() for record in step.round.rejected if record.by == "human")
        chosen = [move for c in offer.candidates if c.card == offer.chosen for move in c.moves]
        if chosen and step.before.track and not step.starts_track and offer.chosen not in undone:
            yield msgspec.json.encode(_pair(recording, step, chosen, rejected)) + b"\n"
            rejected = []


def _pair(
    recording: Recording, step: Step, chosen: Sequence[Move], rejected: Sequence[Move]
) -> dict[str, Any]:
    assert step.offer
    system, user = _prompt(recording, step)
    reply = {"hears": step.offer.heard, "proposals": list(map(_proposal, chosen))}
    return {
        "messages": [
            {"role": "system", "content": system},
            {"role": "user", "content": user},
            {"role": "assistant", "content": msgspec.json.encode(reply).decode()},
        ],
        "chosen": reply["proposals"],
        "rejected": list(map(_proposal, rejected)),
        "code": {c: code for played in step.played() for c, code in played.record.code.items()},
        "bar": step.bar,
        "source": step.source,
        "decision": step.offer.decision,
    }


def _prompt(recording: Recording, step: Step) -> tuple[str, str]:
    """The one that a model was given, or else the one that it would be given today."""
    for exchange in recording.exchanges_behind(step):
        if exchange.agent == "performer" and exchange.prompt in recording.prompts:
            return recording.prompts[exchange.prompt], exchange.fresh
    assert step.before.track
    name = step.before.track.style
    style = load_style(name if name in style_names() else MusicSettings().style)
    request = request_for(Question(Situation(step.before, style, step.bar)))
    return request.fixed, request.fresh


def _proposal(move: Move) -> dict[str, str]:
    where = {"op": move.op, "channel": move.channel, "name": move.name}
    return where | {"value": write_value(move.value), "reason": move.reason}
