"""Just enough of Haskell's types to tell what each literal means.

`2` is a speed to `fast`, a pattern to `n` and a list length to `take`; "e" is a note or a vowel.
A type is a `Variable`, the name of a plain type, or a tuple such as `("P", "Int")`.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from jamtui.pattern.limits import spend

Type = Any

NUMERIC, FRACTIONAL, INTEGRAL, QUOTED = 1, 2, 4, 8

# In a signature, these letters stand for numbers; any other letter stands for any type.
_NEEDS = {"n": NUMERIC, "m": NUMERIC, "x": NUMERIC | FRACTIONAL, "i": NUMERIC | INTEGRAL}
_MEETS = {
    "Int": NUMERIC | INTEGRAL,
    "String": QUOTED,
    **dict.fromkeys(("Double", "Note", "Time", "Controls"), NUMERIC | FRACTIONAL),
}


class MismatchError(Exception):
    """Two types that cannot be the same."""


class Variable:
    __slots__ = ("bound", "needs")

    def __init__(self, needs: int = 0) -> None:
        self.bound: Type = None
        self.needs = needs


def resolve(type_: Type) -> Type:
    while type(type_) is Variable and type_.bound is not None:
        type_ = type_.bound
    return type_


def unify(one: Type, other: Type) -> None:
    one, other = resolve(one), resolve(other)
    if one is other:
        return
    if type(one) is Variable:
        _bind(one, other)
    elif type(other) is Variable:
        _bind(other, one)
    elif type(one) is type(other) is tuple and one[0] == other[0] and len(one) == len(other):
        spend(1)
        for index in range(1, len(one)):
            unify(one[index], other[index])
    elif one != other:
        raise MismatchError


def _bind(variable: Variable, type_: Type) -> None:
    if type(type_) is tuple and _occurs(variable, type_):
        raise MismatchError
    if variable.needs:
        require(type_, variable.needs)
    variable.bound = type_


def _occurs(variable: Variable, type_: Type) -> bool:
    spend(1)
    for part in type_[1:]:
        part = resolve(part)
        if part is variable or (type(part) is tuple and _occurs(variable, part)):
            return True
    return False


def require(type_: Type, needs: int) -> None:
    """Hold a type to being a number, or to being something that a string can spell."""
    type_ = resolve(type_)
    if type(type_) is Variable:
        type_.needs |= needs
    elif type(type_) is tuple and type_[0] == "P":
        require(type_[1], needs & ~QUOTED)
    elif needs and (type(type_) is tuple or needs & ~_MEETS.get(type_, 0)):
        raise MismatchError


@cache
def read_signature(text: str) -> Type:
    """`P Int -> (P a -> P a) -> [(Time, P a)] -> C`, where C is a pattern of controls."""
    words = iter([*re.findall(r"\w+|->|\S", text), ""])
    return _function(words)[0]


def _function(words: Iterator[str]) -> tuple[Type, str]:
    """A type, and the word that ended it."""
    argument = _simple(words)
    if (after := next(words)) != "->":
        return argument, after
    result, after = _function(words)
    return ("->", argument, result), after


def _simple(words: Iterator[str]) -> Type:
    match word := next(words):
        case "P":
            return ("P", _simple(words))
        case "C":
            return ("P", "Controls")
        case "[":
            return ("[]", _function(words)[0])
        case "(":
            parts, after = [], ","
            while after == ",":
                part, after = _function(words)
                parts.append(part)
            return parts[0] if len(parts) == 1 else ("()", *parts)
    return word


def instantiate(signature: Type, variables: dict[str, Variable]) -> Type:
    """The signature with a fresh variable for each letter."""
    if type(signature) is tuple:
        return (signature[0], *[instantiate(part, variables) for part in signature[1:]])
    if len(signature) > 1:
        return signature
    if signature not in variables:
        variables[signature] = Variable(_NEEDS.get(signature, 0))
    return variables[signature]


def arity(signature: Type) -> int:
    return 1 + arity(signature[2]) if type(signature) is tuple and signature[0] == "->" else 0


def in_words(type_: Type) -> str:
    type_ = resolve(type_)
    if type(type_) is Variable:
        return "a string" if type_.needs & QUOTED else "a number" if type_.needs else "a value"
    if type(type_) is str:
        return {"Int": "a whole number", "String": "a name"}.get(type_, "a plain value")
    if type_[0] != "P":
        return {"->": "a function", "[]": "a list", "()": "a pair"}[type_[0]]
    held = resolve(type_[1])
    things = {"Controls": "sounds", "Int": "whole numbers", "String": "names", "Bool": "truths"}
    return f"a pattern of {things.get(held, 'numbers')}" if type(held) is str else "a pattern"
