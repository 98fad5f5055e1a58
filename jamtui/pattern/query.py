"""Asking a line what it plays."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import ceil, floor
from operator import itemgetter
from typing import Any, NamedTuple

from jamtui.pattern.core import Pattern
from jamtui.pattern.errors import LimitError, PatternError, Unsupported
from jamtui.pattern.evaluator import evaluate
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.limits import MAX_CYCLES, MAX_WORK, allowance, check_events, too_deep
from jamtui.pattern.purity import is_pure

__all__ = ["Event", "is_pure", "onsets", "period", "unknown_names"]


class Event(NamedTuple):
    """A note or hit. `value` is shared with later queries: copy it before changing it."""

    begin: Fraction
    end: Fraction
    value: Any
    uncertain: bool = False


def onsets(source: str, begin: Any, end: Any, *, every_chance: bool = False) -> list[Event]:
    """The events that start from cycle `begin` up to `end` (whole numbers or fractions), in order.

    With `every_chance`, what chance may drop is kept, and `[a|b]` and `randcat` give every option.
    Each cycle is worked out whole, so the answer does not depend on how time is sliced.
    """
    _compiled(source)
    first, last = floor(begin), ceil(end)
    if last - first > MAX_CYCLES:
        raise LimitError(f"over the limit of {MAX_CYCLES:,} cycles at once; ask for fewer")
    events: list[Event] = []
    for cycle in range(first, last):
        events += _cycle(source, cycle, every_chance)
    if begin == first and end == last:
        return events
    begin, end = Fraction(begin), Fraction(end)
    return [event for event in events if begin <= event.begin < end]


def period(source: str, limit: int = 32) -> int:
    """Cycles (up to `limit`) after which onsets, notes and sounds repeat, but for chance."""
    return min(_compiled(source).period, limit)


def unknown_names(source: str) -> list[str]:
    """What stops a line from being queried, if anything. Broken code raises `PatternError`."""
    try:
        _compiled(source)
    except Unsupported as error:
        return error.names
    return []


@contextmanager
def _working_on(source: str, every_chance: bool = False) -> Iterator[None]:
    allowance.work, allowance.every_chance = MAX_WORK, every_chance
    try:
        yield
    except PatternError as error:
        raise error if error.source else error.inside(source, 0) from None
    except RecursionError:
        raise too_deep(0, source) from None
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError) as error:
        # Haskell is lazy, has infinities, and has classes that the types here do not check.
        what = (
            "a division by zero" if isinstance(error, ZeroDivisionError) else "an undefined value"
        )
        raise Unsupported(f"this leads to {what}; check its numbers", 0, source, [what]) from error


@lru_cache(maxsize=96)
def _compiled(source: str) -> Pattern:
    with _working_on(source):
        return evaluate(source)


@lru_cache(maxsize=256)
def _cycle(source: str, cycle: int, every_chance: bool) -> tuple[Event, ...]:
    pattern = _compiled(source)
    make = tuple.__new__
    with _working_on(source, every_chance):
        events = [
            make(Event, (wb, we, value, chancy))
            for wb, we, b, _, value, chancy in pattern.onset_query(
                Fraction(cycle), Fraction(cycle + 1)
            )
            if wb is b or wb == b
        ]
        check_events(len(events))
    events.sort(key=itemgetter(0))
    return tuple(events)
