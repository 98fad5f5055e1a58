"""The tree of mini-notation. `text[node.start : node.end]` is the text of a node.

The parser always gives a `Sequence`, unless the text has a `,` or `|` outside all brackets. The
parts of a `Stack`, `Choice`, `Alternation` and `Polymeter` are sequences.
"""

from dataclasses import dataclass

from jamtui.pattern.fraction import Fraction


@dataclass(frozen=True, slots=True)
class MiniNode:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Word(MiniNode):
    """`bd:3`, `-7`, `0.5`, `fs4`, `c'maj'4` or `t`."""

    text: str


@dataclass(frozen=True, slots=True)
class Rest(MiniNode):
    """`~`."""


@dataclass(frozen=True, slots=True)
class Variable(MiniNode):
    """`^name`: a value sent to Tidal from outside."""

    name: str


@dataclass(frozen=True, slots=True)
class Sequence(MiniNode):
    """`a b c`, `[a b c]`, or one side of a `.`: steps that share a span of time."""

    steps: tuple[MiniNode, ...]


@dataclass(frozen=True, slots=True)
class Stack(MiniNode):
    """`[a, b]`: all at once."""

    parts: tuple[Sequence, ...]


@dataclass(frozen=True, slots=True)
class Choice(MiniNode):
    """`[a | b]`: one of them each cycle, by chance."""

    parts: tuple[Sequence, ...]


@dataclass(frozen=True, slots=True)
class Alternation(MiniNode):
    """`<a b>`: one step each cycle."""

    parts: tuple[Sequence, ...]


@dataclass(frozen=True, slots=True)
class Polymeter(MiniNode):
    """`{a b c, d e}%4`: steps of one length. Without a rate, the first part fills a cycle."""

    parts: tuple[Sequence, ...]
    rate: MiniNode | None


@dataclass(frozen=True, slots=True)
class Range(MiniNode):
    """`0 .. 7`."""

    first: MiniNode
    last: MiniNode


@dataclass(frozen=True, slots=True)
class Modified(MiniNode):
    """A step with a sign after it."""

    inner: MiniNode


@dataclass(frozen=True, slots=True)
class Fast(Modified):
    """`a*2`."""

    factor: MiniNode


@dataclass(frozen=True, slots=True)
class Slow(Modified):
    """`a/2`."""

    factor: MiniNode


@dataclass(frozen=True, slots=True)
class Euclid(Modified):
    """`a(3,8)` or `a(3,8,2)`."""

    hits: Sequence
    steps: Sequence
    rotation: Sequence | None


@dataclass(frozen=True, slots=True)
class Degrade(Modified):
    """`a?` or `a?0.2`: dropped with this chance."""

    chance: float


@dataclass(frozen=True, slots=True)
class Repeat(Modified):
    """`a!3` or `a ! !`: this many steps."""

    count: int


@dataclass(frozen=True, slots=True)
class Elongate(Modified):
    """`a@3` or `a _ _`: one step of this weight."""

    weight: Fraction


@dataclass(frozen=True, slots=True)
class Chord(Modified):
    """`<c e>'<maj min>'i`: a chord with a pattern in it, which Tidal reads from 1.9."""

    name: MiniNode
    modifiers: tuple[MiniNode, ...]
