"""Counts, rates with their confidence intervals, and the arithmetic behind the measures."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean

from msgspec import Struct

_Z = NormalDist().inv_cdf(0.975)


class Rate(Struct, frozen=True):
    """`low` and `high` are Wilson's 95% interval. With nothing to count, the shares are None."""

    count: int
    of: int
    share: float | None = None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return f"{self.share:.0%} ({self.count}/{self.of})" if self.of else "–"

    @property
    def interval(self) -> str:
        return f"{100 * (self.low or 0):.0f}–{self.high:.0%}" if self.of else ""


class Mean(Struct, frozen=True):
    mean: float | None
    of: int


def rate(outcomes: Iterable[bool | None]) -> Rate:
    """None is an outcome to which no rule applies, and is not counted."""
    rated = [outcome for outcome in outcomes if outcome is not None]
    count, total = sum(rated), len(rated)
    if not total:
        return Rate(0, 0)
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    shares = (count / total, max(0.0, centre - reach), min(1.0, centre + reach))
    return Rate(count, total, *(round(share, 4) for share in shares))


def mean(values: Iterable[float]) -> Mean:
    listed = list(values)
    return Mean(round(fmean(listed), 4) if listed else None, len(listed))


def entropy(counts: Iterable[int]) -> float | None:
    """Shannon's, in bits."""
    seen = [count for count in counts if count]
    total = sum(seen)
    return round(sum(n / total * math.log2(total / n) for n in seen), 4) if seen else None


def edit_distance(one: Sequence[str], other: Sequence[str]) -> int:
    """Levenshtein's."""
    row = list(range(len(other) + 1))
    for index, token in enumerate(one, 1):
        above, row = row, [index]
        for column, counterpart in enumerate(other):
            replaced = above[column] + (token != counterpart)
            row.append(min(replaced, above[column + 1] + 1, row[column] + 1))
    return row[-1]
