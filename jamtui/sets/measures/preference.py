"""Whose ideas the judge and the performer prefer, where neither knew whose they were."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from jamtui.sets.measures.figures import Mean, Rate, mean, rate
from jamtui.sets.records import Candidate, Offered

Verdict = tuple[Sequence[Candidate], Candidate]
"""A pool, and its winner."""


class Preference(Struct, frozen=True):
    """Over the verdicts whose pool held both the model's ideas and others."""

    won: Rate
    """By one of the model's ideas."""
    pool_share: float | None
    """The model's mean share of the pool, which is what chance would win."""
    preference: float | None
    """The first less the second."""
    probability: Mean
    """That the judge gave each of the model's ideas."""


def pool_of(offer: Offered) -> list[Candidate]:
    return [candidate for candidate in offer.candidates if candidate.judged]


def judge_preference(offers: Iterable[Offered]) -> Preference:
    """A tie between one of the model's ideas and another's is no verdict."""
    verdicts = []
    for pool in map(pool_of, offers):
        best = _favourites(pool)
        if len({candidate.source == "model" for candidate in best}) == 1:
            verdicts.append((pool, best[0]))
    return _preference(verdicts)


def human_preference(offers: Iterable[Offered]) -> Preference:
    return _preference(_blind_verdicts(offers))


def agreement(offers: Iterable[Offered]) -> Rate:
    """How often the performer's blind choice was the judge's favourite."""
    return rate(chosen in _favourites(pool) for pool, chosen in _blind_verdicts(offers))


def is_blind_choice(offer: Offered) -> bool:
    return offer.blind and offer.decision != "auto"


def _favourites(pool: Sequence[Candidate]) -> list[Candidate]:
    best = max((candidate.odds for candidate in pool), default=0)
    return [candidate for candidate in pool if candidate.odds == best]


def _blind_verdicts(offers: Iterable[Offered]) -> list[Verdict]:
    pools = ((offer.chosen, pool_of(offer)) for offer in offers if is_blind_choice(offer))
    return [
        (pool, candidate)
        for chosen, pool in pools
        for candidate in pool
        if candidate.card == chosen and len(pool) > 1
    ]


def _preference(verdicts: Iterable[Verdict]) -> Preference:
    contests = [
        (pool, winner, models)
        for pool, winner in verdicts
        if 0 < len(models := [c for c in pool if c.source == "model"]) < len(pool)
    ]
    won = rate(winner.source == "model" for _, winner, _ in contests)
    share = mean(len(models) / len(pool) for pool, _, models in contests).mean
    lead = None if won.share is None or share is None else round(won.share - share, 4)
    odds = mean(candidate.odds for _, _, models in contests for candidate in models)
    return Preference(won, share, lead, odds)
