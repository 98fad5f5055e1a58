"""Arithmetic on numbers, controls and patterns, and the `#` and `|+` family."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from jamtui.pattern.core import Pattern, fmap
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import Merge, from_both, from_left, from_right
from jamtui.pattern.library.registry import Convert, define
from jamtui.pattern.limits import steps, too_many_digits

_LARGEST_EXACT = 10**120
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "/=": operator.ne,
}


@dataclass(frozen=True, slots=True)
class Comparison:
    """`(>= 8)`, kept readable so that `filterWhen` can skip the time that it shuts out."""

    sign: str
    bound: Any

    def __call__(self, value: Any) -> bool:
        return bool(_COMPARISONS[self.sign](value, self.bound))


def section(name: str, function: Callable[[Any], Any], right: Any) -> Callable[[Any], Any]:
    if name in _COMPARISONS:
        return Comparison(name, right)
    return lambda left: function(left)(right)


def _on_values(operation: Merge) -> Merge:
    """Extend an operation on numbers to controls, where it meets those of the same name."""

    def merge(left: Any, right: Any) -> Any:
        if type(left) is float:
            return operation(left, right)
        if type(left) is not dict:
            result = operation(left, right)
            if abs(result.numerator) > _LARGEST_EXACT or result.denominator > _LARGEST_EXACT:
                raise too_many_digits()
            return result
        merged = left | right
        for name, other in right.items():
            if name in left:
                own = left[name]
                # Tidal adds nothing to a word, nor a bare whole number to a note.
                apart = type(own) is not type(other) and (name == "n" or type(other) is str)
                merged[name] = own if apart or type(own) is str else merge(own, other)
        return merged

    return merge


def _everywhere(operation: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def change(value: Any) -> Any:
        if isinstance(value, Pattern):
            return fmap(change, value)
        if type(value) is dict:
            return {name: v if type(v) is str else operation(v) for name, v in value.items()}
        return operation(value)

    return change


def _lifted(merge: Merge) -> Merge:
    def lifted(left: Any, right: Any) -> Any:
        return from_both(lifted, left, right) if isinstance(left, Pattern) else merge(left, right)

    return lifted


add = _on_values(operator.add)
multiply = _on_values(operator.mul)
negate = define("negate", "n -> n")(_everywhere(operator.neg))
recip = define("recip", "x -> x")(_everywhere(lambda v: v if type(v) is int else 1 / v))
plus = define("+", "n -> n -> n")(_lifted(add))
times = define("*", "n -> n -> n")(_lifted(multiply))


def subtract(left: Any, right: Any) -> Any:
    return add(left, negate(right)) if type(left) is dict else left - right


@define("/", "x -> x -> x")
def divide(left: Any, right: Any) -> Any:
    return left / right if type(left) is float else times(left, recip(right))


def override(left: Any, right: Any) -> Any:
    return left | right if type(left) is dict else right


def underride(left: Any, right: Any) -> Any:
    return right | left if type(left) is dict else left


_FAMILY: dict[str, tuple[str, Merge]] = {
    "+": ("n", add),
    "-": ("n", subtract),
    "*": ("n", multiply),
    "/": ("x", divide),
    "%": ("n", _on_values(operator.mod)),
    "**": ("x", math.pow),
    "++": ("String", operator.add),
    ">": ("a", override),
    "<": ("a", underride),
}
for _sign, (_held, _merge) in _FAMILY.items():
    for _name, _join in (("|{}|", from_both), ("|{}", from_left), ("{}|", from_right)):
        define(_name.format(_sign), f"P {_held} -> P {_held} -> P {_held}")(partial(_join, _merge))
define("#", "P a -> P a -> P a")(partial(from_left, override))

for _sign, _compare in _COMPARISONS.items():
    define(_sign, "a -> a -> Bool")(_compare)
for _name in ("sqrt", "exp", "log", "sin", "cos", "tan"):
    define(_name, "x -> x")(_everywhere(getattr(math, _name)))
for _name, _whole in (("floor", math.floor), ("ceiling", math.ceil), ("round", round)):
    define(_name, "x -> i")(_whole)

define("-", "n -> n -> n")(_lifted(subtract))
define("subtract", "n -> n -> n")(_lifted(lambda left, right: subtract(right, left)))
define("**", "x -> x -> x")(_lifted(math.pow))
define("abs", "n -> n")(_everywhere(abs))
define("min", "n -> n -> n")(_lifted(min))
define("max", "n -> n -> n")(_lifted(max))
define("div", "i -> i -> i")(_lifted(operator.floordiv))
define("mod", "i -> i -> i")(_lifted(operator.mod))
define("%", "Int -> Int -> Time")(Fraction)
define("pi", "x", makes="x")(lambda convert: convert(math.pi))
define("fromIntegral", "Int -> n", makes="n")(lambda convert, number: convert(number))
define("realToFrac", "n -> x", makes="x")(lambda convert, number: convert(Fraction(number)))
define("toRational", "n -> Time")(Fraction)


@define("^", "n -> Int -> n", makes="n")
def _power(convert: Convert, base: Any, exponent: int) -> Any:
    result = convert(1)
    for _ in steps(exponent):
        result = times(result, base)
    return result


@define("range", "P n -> P n -> P n -> P n")
def _range(low: Pattern, high: Pattern, source: Pattern) -> Pattern:
    bounds = from_right(lambda a, b: (a, subtract(b, a)), low, high)
    if bounds.constant and source.smooth and type(bounds.value[0]) is float:
        start, width = bounds.value
        return fmap(lambda value: value * width + start, source)
    return from_right(lambda ends, value: add(multiply(value, ends[1]), ends[0]), bounds, source)


@define("rangex", "x -> x -> P x -> P x")
def _rangex(low: float, high: float, source: Pattern) -> Pattern:
    start, width = math.log(low), math.log(high) - math.log(low)
    return fmap(lambda value: math.exp(value * width + start), source)


@define("quantise", "x -> P x -> P x")
def _quantise(parts: float, source: Pattern) -> Pattern:
    return fmap(lambda value: round(value * parts) / parts, source)
