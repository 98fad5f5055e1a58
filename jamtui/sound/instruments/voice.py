"""What every recipe starts from, and the parts that several of them share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import nanosynth.ugens
from nanosynth.envelopes import Envelope, EnvGen

# nanosynth makes its `ar` and `kr` methods at run time, where no type checker sees them.
ugens: Any = nanosynth.ugens
Signal: TypeAlias = Any
"""A node of the graph, a list of them (left and right), or a number."""

_HIGHEST = 17_000.0


@dataclass(frozen=True)
class Voice:
    """One event, as its synth sees it."""

    freq: Signal
    """A constant, so that sums on it cost nothing."""
    pitch: Signal
    """`freq` as `accelerate` bends it, for oscillators."""
    speed: Signal
    """The factor by which a drum is tuned. It is already part of `freq`."""
    bend: Signal
    held: Signal
    tone: Signal
    acid: Signal

    def by_tone(self, dark: float, bright: float) -> Signal:
        """From `dark` to `bright` in equal ratios, so the default is their geometric mean."""
        return self.tone.linexp(0, 1, dark, bright)


def envelope(
    levels: Sequence[Signal], times: Sequence[Signal], curves: Sequence[float | str]
) -> Signal:
    generator: Any = EnvGen
    return generator.ar(envelope=Envelope(levels, times, curves))


def fall(seconds: Signal) -> Signal:
    """From 1, down 60 dB in this time."""
    return ugens.XLine.ar(start=1, stop=1e-5, duration=seconds * (5 / 3))


def slow_fall(seconds: Signal) -> Signal:
    """`fall` at control rate: cheaper, for filters and long decays."""
    return ugens.XLine.kr(start=1, stop=1e-5, duration=seconds * (5 / 3))


def audible(hertz: Signal) -> Signal:
    """A frequency at which a filter is stable, whatever the note and the sample rate."""
    return (ugens.SampleRate.ir() * 0.42).min_(_HIGHEST).min_(hertz).max_(20)


def cents(amount: float) -> float:
    return math.pow(2, amount / 1200)


def chance(low: float, high: float) -> Signal:
    """A number drawn afresh for each note."""
    return ugens.Rand.ir(minimum=low, maximum=high)


def sine(hertz: Signal, phase: Signal = 0.0) -> Signal:
    return ugens.SinOsc.ar(frequency=hertz, phase=phase)


def wave(hertz: Signal) -> Signal:
    """A slow sine, from anywhere in its cycle."""
    return ugens.SinOsc.kr(frequency=hertz, phase=chance(0, math.tau))


def noise() -> Signal:
    return ugens.WhiteNoise.ar()


def saw(hertz: Signal) -> Signal:
    return ugens.Saw.ar(frequency=hertz)


def dark_saws(hertz: Signal, parts: Sequence[tuple[float, Signal, float]]) -> Signal:
    """The sum of a saw for each (cents, starting phase from -1 to 1, level), to go under a filter.

    They are differentiated parabolas: far cheaper than `saw`, and as clean below a few kilohertz.
    """
    first, *others = (
        ugens.LFSaw.ar(frequency=hertz * cents(detune), initial_phase=phase).squared() * level
        for detune, phase, level in parts
    )
    return ugens.HPZ1.ar(source=sum(others, first)) * (ugens.SampleRate.ir() / 4 / hertz)


def free_saws(hertz: Signal, detunes: Sequence[float]) -> list[Signal]:
    """Saws so many cents apart and out of step, as if they had been running before the note.

    The band-limited saw has no phase input, so each is hurried on during its first block.
    """
    hurry = ugens.Impulse.kr(frequency=0) * ugens.ControlRate.ir()
    return [saw(hertz * cents(detune) + hurry * chance(0, 1)) for detune in detunes]


def low_pass(source: Signal, hertz: Signal) -> Signal:
    return ugens.LPF.ar(source=source, frequency=audible(hertz))


def high_pass(source: Signal, hertz: Signal) -> Signal:
    return ugens.HPF.ar(source=source, frequency=audible(hertz))


def band_pass(source: Signal, hertz: Signal, width: Signal) -> Signal:
    return ugens.BPF.ar(source=source, frequency=audible(hertz), reciprocal_of_q=width)


def resonant(source: Signal, hertz: Signal, width: Signal) -> Signal:
    """A low-pass whose peak grows as `width` (1/Q) shrinks."""
    return ugens.RLPF.ar(source=source, frequency=audible(hertz), reciprocal_of_q=width)
