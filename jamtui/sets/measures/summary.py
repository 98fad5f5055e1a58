"""Every measure of a set and of each of its tracks, split by source."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from jamtui.music.moves import AGENT_OPS, Source
from jamtui.music.roles import ROLES
from jamtui.sets import records as r
from jamtui.sets.measures.figures import Mean, Rate, entropy, mean, rate
from jamtui.sets.measures.marking import Mark, Marker
from jamtui.sets.measures.preference import (
    Preference,
    agreement,
    human_preference,
    judge_preference,
)
from jamtui.sets.recording import Recording
from jamtui.sets.step import Step, title_of
from jamtui.text import one_line

SOURCES: tuple[Source, ...] = get_args(Source)
OUTCOMES = ("late", "invalid", "repaired", "failed")


class MoveMeasures(Struct, frozen=True):
    moves: int
    operations: dict[str, int]
    operation_entropy: float | None
    novel_material: Rate
    self_repetition: Rate
    phase_fit: Rate
    motivic_development: Mean
    reason_consistency: Rate
    breadth: dict[str, int]


class Usage(Struct, frozen=True):
    calls: int
    replies: dict[str, Rate]
    """By outcome."""
    tokens_in: int
    tokens_cached: int
    tokens_out: int
    cost: float


class Measures(Struct, frozen=True):
    """Of a set, or of one track."""

    title: str
    bars: int
    seconds: float
    all: MoveMeasures
    by_source: dict[Source, MoveMeasures]
    judge_preference: Preference
    human_preference: Preference
    agreement_with_judge: Rate
    decisions: dict[Source, Rate]
    usage: Usage


class Summary(Struct, frozen=True):
    path: str
    set: Measures
    tracks: list[Measures]


def summarise(recording: Recording) -> Summary:
    marker = Marker()
    marks = [marker.marks(step) for step in recording.steps]
    tracks = [recording.track(number + 1) for number in range(len(recording.track_starts))]
    return Summary(
        str(recording.path),
        _measures(recording, one_line(recording.path.stem, 60), recording.steps, marks),
        [_measures(recording, title_of(steps), steps, marks) for steps in tracks],
    )


def _measures(
    recording: Recording, title: str, steps: Sequence[Step], every_mark: Sequence[list[Mark]]
) -> Measures:
    marks = [mark for step in steps for mark in every_mark[step.index]]
    offers = [step.offer for step in steps if step.offer]
    # A card is one decision, however many moves it holds and however many bars it takes.
    decided = {step.changes[0].card: step.source for step in steps if _is_decision(step)}
    written = [record for step in steps for record in step.during]
    if not steps or steps[0].index == 0:
        written += recording.prelude
    end = recording.end_of(steps[-1]) if steps else 0
    return Measures(
        title=title,
        bars=round(end - steps[0].position) if steps else 0,
        seconds=round(steps[-1].seconds_at(end) - steps[0].seconds, 1) if steps else 0,
        all=_move_measures(marks),
        by_source={
            source: _move_measures(own)
            for source in SOURCES
            if (own := [mark for mark in marks if mark.move.source == source])
        },
        judge_preference=judge_preference(offers),
        human_preference=human_preference(offers),
        agreement_with_judge=agreement(offers),
        decisions={s: rate(source == s for source in decided.values()) for s in SOURCES},
        usage=_usage([record for record in written if isinstance(record, r.Exchanged)]),
    )


def _is_decision(step: Step) -> bool:
    """Not what jamtui sets up by itself for the performer's first line."""
    return not step.is_mishap and bool(step.card or step.channels or step.before.track)


def _move_measures(marks: Sequence[Mark]) -> MoveMeasures:
    operations = Counter[str](mark.move.op for mark in marks)
    roles = Counter(mark.move.role or "no role" for mark in marks if mark.move.channel)
    return MoveMeasures(
        moves=len(marks),
        operations={**dict.fromkeys(AGENT_OPS, 0), **operations},
        operation_entropy=entropy(operations[op] for op in AGENT_OPS),
        novel_material=rate(novel for mark in marks for novel in mark.novel),
        self_repetition=rate(mark.repeats for mark in marks),
        phase_fit=rate(mark.fits for mark in marks),
        motivic_development=mean(distance for mark in marks for distance in mark.distances),
        reason_consistency=rate(mark.consistent for mark in marks),
        breadth={**dict.fromkeys(ROLES, 0), **roles},
    )


def _usage(exchanges: Sequence[r.Exchanged]) -> Usage:
    return Usage(
        calls=len(exchanges),
        replies={outcome: rate(e.outcome == outcome for e in exchanges) for outcome in OUTCOMES},
        tokens_in=sum(exchange.tokens_in for exchange in exchanges),
        tokens_cached=sum(exchange.tokens_cached for exchange in exchanges),
        tokens_out=sum(exchange.tokens_out for exchange in exchanges),
        cost=round(sum(exchange.cost for exchange in exchanges), 6),
    )
