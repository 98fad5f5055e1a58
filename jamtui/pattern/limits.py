"""How large a pattern may be, and the work that one query may do."""

import threading
from decimal import Decimal

from jamtui.pattern.errors import LimitError
from jamtui.pattern.fraction import Fraction

MAX_LENGTH = 20_000
MAX_BRACKETS = 48
MAX_DEPTH = 200
MAX_EVENTS = 10_000
MAX_STEPS = 4_096
MAX_CHORD_NOTES = 128
MAX_DIGITS = 40
MAX_WORK = 250_000
MAX_CYCLES = 100_000


class _Allowance(threading.local):
    """The state of the query that this thread is running."""

    work = MAX_WORK
    every_chance = False


allowance = _Allowance()


def spend(work: int) -> None:
    """Count work whose size could not be known before the query."""
    left = allowance.work = allowance.work - work
    if left < 0:
        raise LimitError(f"over the limit of {MAX_WORK:,} steps of work a cycle; simplify it")


def steps(count: int) -> range:
    """`range(count)`, for a count that a pattern chose."""
    if count > MAX_STEPS:
        raise LimitError(f"over the limit of {MAX_STEPS:,} steps; use a smaller number")
    spend(max(count, 0))
    return range(count)


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        message = f"over the limit of {MAX_LENGTH:,} characters; split it between channels"
        raise LimitError(message, MAX_LENGTH, text)


def too_many_brackets(offset: int, text: str) -> LimitError:
    message = f"over the limit of {MAX_BRACKETS} brackets inside one another; flatten it"
    return LimitError(message, offset, text)


def too_deep(offset: int = 0, text: str = "") -> LimitError:
    message = f"over the limit of {MAX_DEPTH} operations inside one another; shorten it"
    return LimitError(message, offset, text)


def too_many_digits() -> LimitError:
    return LimitError(f"a number is over the limit of {MAX_DIGITS} digits; use a shorter one")


def exact(numeral: str) -> Fraction:
    """The value of a decimal numeral, refused before it is expanded if it is vast."""
    exponent = numeral.lower().partition("e")[2]
    if len(numeral) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        raise too_many_digits()
    # Not from the string: quicktions 1.24 corrupts memory when it reads one of a single character.
    return Fraction(*Decimal(numeral).as_integer_ratio())


def check_events(per_cycle: float) -> None:
    if per_cycle > MAX_EVENTS:
        raise LimitError(f"over the limit of {MAX_EVENTS:,} events a cycle; thin it out")
