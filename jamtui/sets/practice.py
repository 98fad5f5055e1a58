"""The drill, and the report card that ends a drill or a set played blind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from jamtui.music.fit import suits
from jamtui.music.moves import AGENT_OPS
from jamtui.music.roles import ROLE_ON
from jamtui.sets.cursor import Filter
from jamtui.sets.measures.figures import Rate, rate
from jamtui.sets.measures.preference import agreement, human_preference, is_blind_choice
from jamtui.sets.recording import Recording
from jamtui.sets.records import Candidate, Offered
from jamtui.sets.step import Step
from jamtui.text import counted

Report = list[tuple[str, str]]
"""Each line's label and its finding."""

FEW_CHOICES = 20
_HABITS = {
    "add": "bringing lines in",
    "unmute": "bringing lines in",
    "remove": "taking lines out",
    "mute": "taking lines out",
    "set_pattern": "changing patterns",
    "wrap": "wrapping lines",
    "unwrap": "simplifying",
    "tempo": "changing the tempo",
}


def _is_question(step: Step) -> bool:
    # The cards that start a track cannot be compared without its plan.
    return step.offer is not None and len(step.offer.candidates) > 1 and not step.starts_track


QUESTIONS = Filter("questions", _is_question)


class Answer(NamedTuple):
    step: Step
    offer: Offered
    """The step's offer, with the card that the person practising chose."""

    @property
    def picked(self) -> list[Candidate]:
        return [card for card in self.offer.candidates if card.card == self.offer.chosen]

    @property
    def matches(self) -> bool:
        return self.offer.chosen == self.step.changes[0].card


def answer(step: Step, card: int) -> Answer:
    assert step.offer
    return Answer(step, replace(step.offer, chosen=card, decision="accepted", blind=True))


def shuffled(offer: Offered) -> list[Candidate]:
    """The order on the table would give the judge's verdict away."""
    return Random(offer.chosen).sample(offer.candidates, len(offer.candidates))


def drill_report(answers: Sequence[Answer]) -> Report:
    if not answers:
        return []
    same = ("As the set went", _told(rate(given.matches for given in answers)))
    return [("Choices", str(len(answers))), same, *_findings(answers)]


def blind_report(journal: Path) -> Report:
    """Empty unless the performer chose blind in this set."""
    answers = [
        Answer(step, step.offer)
        for step in Recording(journal).steps
        if step.offer and is_blind_choice(step.offer)
    ]
    return [("Blind choices", str(len(answers))), *_findings(answers)] if answers else []


def report_text(report: Report) -> str:
    return "\n".join(["Report card", *(f"  {label:<20}{finding}" for label, finding in report)])


def _findings(answers: Sequence[Answer]) -> Iterator[tuple[str, str]]:
    offers = [given.offer for given in answers]
    if (agreed := agreement(offers)).of:
        yield "With the judge", _told(agreed)
    if (liking := human_preference(offers)).won.of:
        yield "The model's ideas", f"{_told(liking.won)}; chance gives {liking.pool_share:.0%}"
    # A card with several moves is a step of the arc, which answers to the phase that it opens.
    single = [(a.step, c.moves[0]) for a in answers for c in a.picked if len(c.moves) == 1]
    fits = rate(
        suits(step.before.phase, move)
        for step, move in single
        if step.before.plan and move.op in AGENT_OPS
    )
    if fits.of:
        yield "Suited the phase", _told(fits)
    habits = Counter(_HABITS.get(move.op, "turning knobs") for _, move in single)
    habits["letting it ride"] = sum(not card.moves for a in answers for card in a.picked)
    roles = Counter(ROLE_ON[move.channel].name for _, move in single if move.channel in ROLE_ON)
    for label, counts in (("You reach for", habits), ("Your busiest line", roles)):
        for name, count in counts.most_common(1):
            if count > 1:
                yield label, f"{name}, {counted(count, 'time')}"
    if len(answers) < FEW_CHOICES:
        yield "Bear in mind", f"under {FEW_CHOICES} choices, these figures are rough"


def _told(figure: Rate) -> str:
    return f"{figure.count} of {figure.of}, {figure.share:.0%} (likely {figure.interval})"
