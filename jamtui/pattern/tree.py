"""The tree of a Tidal expression.

Every node holds the span of source that it came from, so `source[node.start : node.end]` is its
text, and a change to a line is an edit to a span.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Node:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Name(Node):
    name: str


@dataclass(frozen=True, slots=True)
class Number(Node):
    text: str


@dataclass(frozen=True, slots=True)
class String(Node):
    """A string literal. The span includes the quotes; `text` does not."""

    text: str


@dataclass(frozen=True, slots=True)
class Call(Node):
    function: Node
    arguments: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Infix(Node):
    """`left op right`, grouped by Tidal's fixities. `$`, `.` and `#` are operators too."""

    operator: str
    left: Node
    right: Node


@dataclass(frozen=True, slots=True)
class Negation(Node):
    operand: Node


@dataclass(frozen=True, slots=True)
class Section(Node):
    """`(|+ n 12)`, `(2 *)` or a bare `(#)`. The span includes the brackets."""

    operator: str
    left: Node | None
    right: Node | None


@dataclass(frozen=True, slots=True)
class Brackets(Node):
    inner: Node


@dataclass(frozen=True, slots=True)
class ListOf(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class TupleOf(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Opaque(Node):
    """Haskell that the parser does not know, kept as it was written."""


@dataclass(frozen=True, slots=True)
class Lambda(Node):
    """`\\x y -> body`."""

    parameters: tuple[str, ...]
    body: Node


@dataclass(frozen=True, slots=True)
class Enumeration(Node):
    """`[first .. last]` or `[first, second .. last]`."""

    first: Node
    second: Node | None
    last: Node
