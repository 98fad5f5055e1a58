"""The end of the signal path: each orbit's way out, the master limiter and the meters."""

import functools
import math
from typing import Any

from nanodirt.ugens import dirt_gate_cut_group, dirt_pause
from nanosynth.synthdef import SynthDef, SynthDefBuilder, control

from jamtui.sound.embedded.protocol import MASTER_LOOKAHEAD, METERS_A_SECOND, ORBIT_LOOKAHEAD
from jamtui.sound.instruments.voice import Signal, ugens

_CEILING = 10 ** (-1.7 / 20)
_TAPS = 8
_CUT_SECONDS = 0.006
_FREE_GROUP = 14


def master_synthdefs() -> list[SynthDef]:
    return [_seed(), _gate(), _orbit_output(), _master()]


def _seed() -> SynthDef:
    """Makes the noise, and so the whole render, the same each time."""
    with SynthDefBuilder() as graph:
        once = ugens.Impulse.kr(frequency=0)
        ugens.RandSeed.ir(trigger=1, seed=1956)
        ugens.FreeSelf.kr(trigger=once)
    return graph.build(name="seed")


def _gate() -> SynthDef:
    """SuperDirt's gate less its fades, which our instruments have no need of."""
    fixed = {name: control(0, "ir") for name in ("in", "out", "sustain", "gain", "overgain", "amp")}
    graph: Any = SynthDefBuilder(cut_gate=1, **fixed)
    with graph:
        ugens.Line.kr(duration=graph["sustain"] + _CUT_SECONDS, done_action=_FREE_GROUP)
        level = graph["amp"] * (graph["gain"].min_(2) + graph["overgain"]) ** 4
        level *= dirt_gate_cut_group(graph["cut_gate"], _CUT_SECONDS, done_action=_FREE_GROUP)
        sound = ugens.In.ar(bus=graph["in"], channel_count=2)
        ugens.OffsetOut.ar(bus=graph["out"], source=sound * level)
        ugens.ReplaceOut.ar(bus=graph["in"], source=[ugens.DC.ar(source=0)] * 2)
    synthdef: SynthDef = graph.build(name="instrument_gate")
    return synthdef


def _orbit_output() -> SynthDef:
    """SuperDirt's monitor, less its choice of limiters, which it computes all at once."""
    buses = {name: control(0, "ir") for name in ("dryBus", "effectBus", "outBus")}
    graph: Any = SynthDefBuilder(dirt_resumed=control(0, "tr"), **buses)
    with graph:
        dry, wet = (ugens.In.ar(bus=graph[bus], channel_count=2) for bus in ("dryBus", "effectBus"))
        sound = ugens.Limiter.ar(
            source=ugens.Sanitize.ar(source=dry + wet), duration=ORBIT_LOOKAHEAD / 2
        )
        dirt_pause(sound, graph["dirt_resumed"], grace_time=4)
        ugens.Out.ar(bus=graph["outBus"], source=sound)
    synthdef: SynthDef = graph.build(name="dirt_monitor2")
    return synthdef


def _master() -> SynthDef:
    """A look-ahead limiter that turns both sides down together, and never clips."""
    with SynthDefBuilder() as graph:
        orbits, source_file = (ugens.In.ar(bus=bus, channel_count=2) for bus in (0, 2))
        mix = ugens.LPF.ar(source=orbits + source_file, frequency=ugens.SampleRate.ir() * 0.41)
        peak = _true_peak(mix[0]).max_(_true_peak(mix[1]))
        held = ugens.PeakFollower.ar(source=peak, decay=0.99992).max_(_CEILING)
        cut = ugens.Lag.ar(source=1 - _CEILING / held, lag_time=MASTER_LOOKAHEAD * 0.8)
        late = ugens.DelayN.ar(source=mix, maximum_delay_time=0.01, delay_time=MASTER_LOOKAHEAD)
        sound = late * (1 - cut)
        ugens.ReplaceOut.ar(bus=0, source=sound)
        ugens.SendPeakRMS.kr(
            source=sound, reply_rate=METERS_A_SECOND, peak_lag=0, command_name="/meters"
        )
    return graph.build(name="master")


def _true_peak(side: Signal) -> Signal:
    """The largest of a sample and three points on the way to the next, by windowed sinc."""
    history = [side]
    while len(history) < _TAPS:
        history.append(ugens.Delay1.ar(source=history[-1]))
    middle = _TAPS // 2 - 1
    between: list[Signal] = [
        sum(sample * _sinc(age - middle - step) for age, sample in enumerate(history))
        for step in (0.25, 0.5, 0.75)
    ]
    return functools.reduce(
        lambda peak, point: peak.max_(abs(point)), between, abs(history[middle])
    )


def _sinc(offset: float) -> float:
    angle = math.pi * offset
    return math.sin(angle) / angle * math.cos(angle / (_TAPS + 1))
