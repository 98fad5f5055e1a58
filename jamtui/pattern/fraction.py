"""Exact time: a compiled `Fraction` that behaves, and is typed, as the standard one."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction
else:
    from quicktions import Fraction

__all__ = ["Fraction"]
