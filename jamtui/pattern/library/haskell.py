"""The plain Haskell that patterns are glued together with."""

import operator
from collections.abc import Callable
from math import floor
from typing import Any

from jamtui.pattern.core import Pattern, fmap, pure, silence
from jamtui.pattern.library.registry import define
from jamtui.pattern.limits import spend, steps

Function = Callable[[Any], Any]

define("id", "a -> a")(lambda value: value)
define("const", "a -> b -> a")(lambda value, _: value)
define("flip", "(a -> b -> c) -> b -> a -> c")(lambda function, b, a: function(a)(b))
define("$", "(a -> b) -> a -> b")(lambda function, value: function(value))
define("silence", "P a")(silence)
define("pure return", "a -> P a")(pure)
define("fmap <$>", "(a -> b) -> P a -> P b")(fmap)
define("True", "Bool")(lambda: True)
define("False", "Bool")(lambda: False)
define("not", "Bool -> Bool")(operator.not_)
define("&&", "Bool -> Bool -> Bool")(operator.and_)
define("||", "Bool -> Bool -> Bool")(operator.or_)
define("even", "Int -> Bool")(lambda number: number % 2 == 0)
define("odd", "Int -> Bool")(lambda number: number % 2 == 1)
define("reverse", "[a] -> [a]")(lambda items: items[::-1])
define("take", "Int -> [a] -> [a]")(lambda count, items: items[: max(count, 0)])
define("replicate", "Int -> a -> [a]")(lambda count, item: [item for _ in steps(count)])


@define(".", "(b -> c) -> (a -> b) -> a -> c")
def _compose(outer: Function, inner: Function, value: Any) -> Any:
    spend(1)
    return outer(inner(value))


@define("map", "(a -> b) -> [a] -> [b]")
def _map(function: Function, items: list[Any]) -> list[Any]:
    return [function(items[index]) for index in steps(len(items))]


@define("++", "[a] -> [a] -> [a]")
def _append(first: list[Any], second: list[Any]) -> list[Any]:
    steps(len(first) + len(second))
    return first + second


def enumerate_from(ends: list[Any]) -> list[Any]:
    """`[first .. last]` or `[first, second .. last]`."""
    first, last = ends[0], ends[-1]
    if isinstance(first, Pattern):
        raise TypeError("a range of patterns")
    step = ends[1] - first if len(ends) == 3 else 1
    # A range of fractions runs up to half a step past its end.
    count = floor((last - first) / step + (0 if isinstance(first, int) else 0.5)) + 1
    return [first + step * index for index in steps(count)]
