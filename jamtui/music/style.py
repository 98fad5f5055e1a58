"""A style: the tempo, harmony, kit, arc and starting lines of one kind of music."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from jamtui.music.plan import Phase

Bpm = Annotated[int, Meta(ge=40, le=240)]
Degree = Annotated[int, Meta(ge=0, le=6)]
Progression = Annotated[tuple[Degree, ...], Meta(min_length=1, max_length=16)]
Words = Annotated[tuple[str, ...], Meta(min_length=1)]
HookRhythm = Annotated[str, Meta(pattern=r"^(?=.*x)[x.][x._]{15}$")]
Use = Literal["groove", "hook", "rise", "drop"]


class Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Block(Table, frozen=True):
    """A starting line."""

    name: str
    role: str
    code: str
    variants: tuple[str, ...] = ()
    """Other patterns for its first slot."""
    sounds: tuple[str, ...] = ()
    """Other sounds that it may enter with."""
    octave: Annotated[int, Meta(ge=-3, le=3)] = 0
    louder: Annotated[float, Meta(ge=-18, le=18)] = 0.0
    """Decibels above its role's target."""
    use: Use = "groove"
    """`hook` plays the plan's hook; `rise` is for the end of a rebuild, and `drop` follows it."""
    subgenres: tuple[str, ...] = ()
    """Empty for all of them."""


class Subgenre(Table, frozen=True):
    bpm: tuple[Bpm, Bpm]
    order: Words
    """The order in which roles enter."""
    modes: Words


class Budget(Table, frozen=True):
    bars: Annotated[int, Meta(ge=1, le=512)]
    moves: tuple[Annotated[int, Meta(ge=0, le=64)], Annotated[int, Meta(ge=0, le=64)]]
    """The fewest and the most."""


class Hook(Table, frozen=True):
    rhythms: Annotated[tuple[HookRhythm, ...], Meta(min_length=1)]
    """Sixteen steps each: `x` starts a note, `_` holds it and `.` rests."""
    endings: Annotated[tuple[HookRhythm, ...], Meta(min_length=1)]
    """Rhythms for the last bar of a phrase."""


class Titles(Table, frozen=True):
    first: Words
    second: Words


class Style(Table, frozen=True, kw_only=True):
    description: str
    moods: Words
    club: bool = False
    """The kick stays on the grid."""
    sevenths: bool = False
    phrase: Annotated[int, Meta(ge=1, le=32)] = 8
    ceiling: Annotated[float, Meta(gt=0)]
    duck: Annotated[float, Meta(ge=0, le=1)] = 0.0
    opening: Annotated[int, Meta(ge=1, le=9)] = 2
    """How many roles the first card brings in."""
    without: tuple[str, ...] = ()
    """Effects and wrappers that do not suit it."""
    loudness: dict[str, float] = {}
    """Targets in LUFS that differ from the roles' own."""
    titles: Titles
    subgenres: Annotated[dict[str, Subgenre], Meta(min_length=1)]
    progressions: dict[str, Annotated[tuple[Progression, ...], Meta(min_length=1)]]
    """By mode."""
    arc: dict[Phase, Budget]
    hook: Hook
    kit: dict[str, Words]
    """The sounds that each role may use."""
    blocks: tuple[Block, ...]
    name: str = ""
    """The name of its file."""
    measured: dict[str, float] = {}
    """From the loudness.json beside it: its blocks' and variants' corrections, in dB."""

    @property
    def tempo_range(self) -> tuple[int, int]:
        lows, highs = zip(*(subgenre.bpm for subgenre in self.subgenres.values()), strict=True)
        return min(lows), max(highs)

    @property
    def bar_seconds(self) -> float:
        """At the middle of its tempo range."""
        return 480 / sum(self.tempo_range)

    @property
    def hook_role(self) -> str | None:
        return next((block.role for block in self.blocks if block.use == "hook"), None)

    def subgenre(self, name: str) -> Subgenre:
        """A composed song may name none; it gets the first."""
        return self.subgenres.get(name) or next(iter(self.subgenres.values()))

    def block(self, role: str, name: str) -> Block | None:
        return next((b for b in self.blocks if (b.role, b.name) == (role, name)), None)

    def blocks_for(self, role: str, subgenre: str, *uses: Use) -> list[Block]:
        suits = [b for b in self.blocks if b.role == role and b.use in uses]
        if subgenre not in self.subgenres:
            return suits
        return [block for block in suits if not block.subgenres or subgenre in block.subgenres]
