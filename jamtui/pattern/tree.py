"""The tree of a Tidal expression.

Every node holds the span of source that it came from, so `source[node.start : node.end]` is its
text, and a change to a line is an edit to a span.
"""

from __future__ import annotations

from msgspec import Struct


class Node(Struct, frozen=True):
    start: int
    end: int


class Name(Node, frozen=True):
    name: str


class Number(Node, frozen=True):
    text: str


class String(Node, frozen=True):
    """A string literal. The span includes the quotes; `text` does not."""

    text: str


class Call(Node, frozen=True):
    function: Node
    arguments: tuple[Node, ...]


class Infix(Node, frozen=True):
    """`left op right`, grouped by Tidal's fixities. `$`, `.` and `#` are operators too."""

    operator: str
    left: Node
    right: Node


class Negation(Node, frozen=True):
    operand: Node


class Section(Node, frozen=True):
    """`(|+ n 12)`, `(2 *)` or a bare `(#)`. The span includes the brackets."""

    operator: str
    left: Node | None
    right: Node | None


class Brackets(Node, frozen=True):
    inner: Node


class ListOf(Node, frozen=True):
    items: tuple[Node, ...]


class TupleOf(Node, frozen=True):
    items: tuple[Node, ...]


class Opaque(Node, frozen=True):
    """Haskell that the parser does not know, kept as it was written."""


class Lambda(Node, frozen=True):
    """`\\x y -> body`."""

    parameters: tuple[str, ...]
    body: Node


class Enumeration(Node, frozen=True):
    """`[first .. last]` or `[first, second .. last]`."""

    first: Node
    second: Node | None
    last: Node
