"""The tree of mini-notation. `text[node.start : node.end]` is the text of a node.

The parser always gives a `Sequence`, unless the text has a `,` or `|` outside all brackets. The
parts of a `Stack`, `Choice`, `Alternation` and `Polymeter` are sequences.
"""

from msgspec import Struct

from jamtui.pattern.fraction import Fraction


class MiniNode(Struct, frozen=True):
    start: int
    end: int


class Word(MiniNode, frozen=True):
    """`bd:3`, `-7`, `0.5`, `fs4`, `c'maj'4` or `t`."""

    text: str


class Rest(MiniNode, frozen=True):
    """`~`."""


class Variable(MiniNode, frozen=True):
    """`^name`: a value sent to Tidal from outside."""

    name: str


class Sequence(MiniNode, frozen=True):
    """`a b c`, `[a b c]`, or one side of a `.`: steps that share a span of time."""

    steps: tuple[MiniNode, ...]


class Stack(MiniNode, frozen=True):
    """`[a, b]`: all at once."""

    parts: tuple[Sequence, ...]


class Choice(MiniNode, frozen=True):
    """`[a | b]`: one of them each cycle, by chance."""

    parts: tuple[Sequence, ...]


class Alternation(MiniNode, frozen=True):
    """`<a b>`: one step each cycle."""

    parts: tuple[Sequence, ...]


class Polymeter(MiniNode, frozen=True):
    """`{a b c, d e}%4`: steps of one length. Without a rate, the first part fills a cycle."""

    parts: tuple[Sequence, ...]
    rate: MiniNode | None


class Range(MiniNode, frozen=True):
    """`0 .. 7`."""

    first: MiniNode
    last: MiniNode


class Modified(MiniNode, frozen=True):
    """A step with a sign after it."""

    inner: MiniNode


class Fast(Modified, frozen=True):
    """`a*2`."""

    factor: MiniNode


class Slow(Modified, frozen=True):
    """`a/2`."""

    factor: MiniNode


class Euclid(Modified, frozen=True):
    """`a(3,8)` or `a(3,8,2)`."""

    hits: Sequence
    steps: Sequence
    rotation: Sequence | None


class Degrade(Modified, frozen=True):
    """`a?` or `a?0.2`: dropped with this chance."""

    chance: float


class Repeat(Modified, frozen=True):
    """`a!3` or `a ! !`: this many steps."""

    count: int


class Elongate(Modified, frozen=True):
    """`a@3` or `a _ _`: one step of this weight."""

    weight: Fraction


class Chord(Modified, frozen=True):
    """`<c e>'<maj min>'i`: a chord with a pattern in it, which Tidal reads from 1.9."""

    name: MiniNode
    modifiers: tuple[MiniNode, ...]
