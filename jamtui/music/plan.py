"""The plan of one track, as the Director writes it and as `plan.json` holds it."""

from typing import Literal

from msgspec import Struct

from jamtui.music.moves import Value
from jamtui.music.theory import Chord

Phase = Literal["build", "groove", "breakdown", "rebuild", "groove2", "outro"]
CueAction = Literal["start", "stop", "bring_back", "pattern", "knob", "sound", "wrap", "tempo"]

SURPRISES = {
    "fake_drop": "eight bars of peak, a short second breakdown, then the real drop",
    "kickless_drop": "the drop arrives without the kick, which follows one move later",
    "silent_bar": "every line rests for the bar before the drop",
    "key_lift": "the last peak is a whole step higher",
    "solo_breakdown": "one line plays the breakdown alone",
    "stripped_peak": "the drop has only kick, bass, hats and hook; the others return one by one",
    "tempo_lift": "up 2 BPM, then 4, through the rebuild",
    "three_note_hook": "the hook keeps to three pitches",
}


class Cue(Struct, frozen=True, omit_defaults=True):
    """One instruction for a phase. Without exact values it is open, for the performer to fill."""

    do: CueAction
    part: str
    say: str
    name: str = ""
    """The block, slot, knob or wrapper."""
    value: Value = None


class Section(Struct, frozen=True, omit_defaults=True):
    """One phase of the arc, with its budget of bars and of moves."""

    phase: Phase
    bars: int
    moves: int
    cues: tuple[Cue, ...] = ()
    detour: bool = False
    """Part of a surprise, and passed over if the performer rejects it."""


class Plan(Struct, frozen=True, omit_defaults=True, kw_only=True):
    title: str
    mood: str = ""
    style: str
    subgenre: str
    key: str
    bpm: float
    meter: str = "4/4"
    progression: tuple[int, ...]
    """Chord roots as scale degrees from 0, one for each of `chords`, or one a bar without them."""
    chords: tuple[Chord, ...] = ()
    hook: str = ""
    """Mini-notation, in degrees from the tonic."""
    blocks: dict[str, str] = {}
    """The block that each role enters with."""
    sounds: dict[str, str] = {}
    """A sound for a role, in place of its block's own."""
    parts: dict[str, str] = {}
    """A composed song's parts: a whole Tidal expression for a role, in place of a block."""
    arc: tuple[Section, ...] = ()
    """Empty for the style's usual arc."""
    surprise: str | None = None
    spark: str = ""
    source: Literal["builtin", "model", "file"] = "builtin"
