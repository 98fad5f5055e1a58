"""From a timeline of scenes to what each channel is sent.

Real Tidal, the built-in scheduler and export all play these expressions. Every switch is a gate on
a numbered cycle inside the expression, so no timer decides when a change is heard.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from jamtui.music.mixer import FADE_DEPTH_DB, Mix, gain_for, mix_of
from jamtui.music.program import Fade, Line, Scene
from jamtui.music.rewrite import number

Timeline = Sequence[tuple[float, Scene]]
"""Scenes in order, each with the position from which it sounds."""


class Voice(NamedTuple):
    """One line as it is to sound. Bars are the set's own."""

    code: str
    origin: int | None = None
    mix: Mix = Mix()
    fade_in: Fade | None = None
    fade_out: Fade | None = None


def voice_of(scene: Scene, channel: str) -> Voice | None:
    return _voice(scene, scene.lines[channel], None) if scene.is_heard(channel) else None


def _tail_of(scene: Scene, channel: str) -> Voice | None:
    gone = scene.leaving.get(channel)
    return _voice(scene, gone.line, gone.fade) if gone and scene.desk.passes(channel) else None


def _voice(scene: Scene, line: Line, fade_out: Fade | None) -> Voice:
    return Voice(line.code, line.origin, mix_of(scene, line), line.fade_in, fade_out)


def expressions(timeline: Timeline, cycle_offset: int = 0) -> dict[str, str]:
    """The expression for each channel that sounds at some point of the timeline."""
    found = {}
    for channel in dict.fromkeys(
        c for _, scene in timeline for c in (*scene.lines, *scene.leaving)
    ):
        layers = (
            [(at, of(scene, channel)) for at, scene in timeline] for of in (_tail_of, voice_of)
        )
        if expression := stacked([part for layer in layers for part in gated(layer, cycle_offset)]):
            found[channel] = expression
    return found


def stacked(parts: Sequence[str]) -> str | None:
    if len(parts) > 1:
        return f"stack [{', '.join(parts)}]"
    return parts[0] if parts else None


def gated(voices: Iterable[tuple[float, Voice | None]], cycle_offset: int = 0) -> list[str]:
    """Each voice that sounds, gated from its position until the next one's."""
    turns = [next(same) for _, same in groupby(voices, key=lambda turn: turn[1])]
    ends = [*(start for start, _ in turns[1:]), math.inf]
    parts = []
    for (start, voice), end in zip(turns, ends, strict=True):
        if voice is None:
            continue
        if voice.fade_out:
            end = min(end, voice.fade_out.end)
        gates = [
            f"filterWhen ({test} {number(position + cycle_offset)}) $ "
            for test, position in (("<", end), (">=", start))
            if math.isfinite(position)
        ]
        parts.append("".join(gates) + _sounding(voice, cycle_offset))
    return parts


def _sounding(voice: Voice, cycle_offset: int) -> str:
    # A comment at the end of the performer's code must not swallow the closing bracket.
    code = f"({voice.code}\n  )" if "--" in voice.code.rpartition("\n")[2] else f"({voice.code})"
    if voice.origin is not None:
        code = f"(rotR {number(voice.origin + cycle_offset)} {code})"
    if voice.mix.decibels:
        code += f" |* gain {number(gain_for(voice.mix.decibels))}"
    for fade, shape in ((voice.fade_in, "envL"), (voice.fade_out, "envLR")):
        if fade:
            # `rangex` is exponential, which makes the fade even in decibels.
            envelope = f"rotR {number(fade.bar + cycle_offset)} $ slow {fade.bars} {shape}"
            code += f" |* gain (rangex {number(gain_for(FADE_DEPTH_DB))} 1 $ {envelope})"
    if voice.mix.duck:
        code += f' # pF "duck" {number(voice.mix.duck)}'
    return code + "".join(f" |< {name} {number(value)}" for name, value in voice.mix.defaults)


def tempo_changes(timeline: Timeline) -> list[tuple[float, float]]:
    """The position and cycles per second of the first tempo, and of each change to it."""
    tempos = [(position, scene.track.cps) for position, scene in timeline if scene.track]
    return [next(same) for _, same in groupby(tempos, key=lambda tempo: tempo[1])]
