"""The table of known names, each with its Haskell type and its meaning."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from jamtui.pattern.core import pure
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.inference import FRACTIONAL, Type, Variable, resolve
from jamtui.pattern.joins import varied
from jamtui.pattern.limits import spend

Convert = Callable[[Any], Any]
F = TypeVar("F", bound=Callable[..., Any])

# The commonest types: a change to any pattern, and to a pattern of controls.
CHANGE = "P a -> P a"
EFFECT = "C -> C"


class Entry(NamedTuple):
    signature: str
    function: Callable[..., Any]
    makes: str


LIBRARY: dict[str, Entry] = {}


def define(names: str, signature: str, *, patterned: int = 0, makes: str = "") -> Callable[[F], F]:
    """Add a function under these names.

    Its first `patterned` arguments are patterns to Tidal, and reach it as one value at a time.
    If it `makes` numbers of the type with that letter, it is first given a converter to that type.
    """

    def register(function: F) -> F:
        def over_patterns(*arguments: Any) -> Any:
            rest = arguments[patterned:]
            return varied(lambda *values: function(*values, *rest), arguments[:patterned])

        for name in names.split():
            LIBRARY[name] = Entry(signature, over_patterns if patterned else function, makes)
        return function

    return register


def curried(function: Callable[..., Any], count: int) -> Any:
    """The function taking its arguments one at a time; with none to take, its value."""
    if count == 0:
        return function()
    spend(1)
    if count == 1:
        return function
    return lambda argument: curried(partial(function, argument), count - 1)


def converter(type_: Type) -> Convert:
    """Turns a Python number into a value of this type."""
    type_ = resolve(type_)
    if type(type_) is tuple:
        inner = converter(type_[1])
        return lambda number: pure(inner(number))
    if type(type_) is Variable:
        return float if type_.needs & FRACTIONAL else int
    return _CONVERTERS.get(type_, float)


def _as_controls(number: float) -> dict[str, float]:
    return {"n": number} if isinstance(number, int) else {"speed": float(number)}


_CONVERTERS: dict[str, Convert] = {"Int": int, "Time": Fraction, "Controls": _as_controls}
