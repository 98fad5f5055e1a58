"""Turns each recipe into a SynthDef that SuperDirt and the embedded engine play alike."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nanosynth.synthdef import SynthDef, SynthDefBuilder, UGenVector, control

from jamtui.sound.instruments import basses, drums, effects, keys, synths
from jamtui.sound.instruments.catalogue import CONTROL_DEFAULTS, INSTRUMENTS, Instrument
from jamtui.sound.instruments.voice import Signal, Voice, envelope, ugens


class _Recipe(NamedTuple):
    sound: Callable[[Voice], Signal]
    trim: float
    """Decibels that bring a typical line to its loudness; `benchmarks.audio` measures them."""
    attack: float = 0.0004
    freq: float = 261.626
    """The pitch of an event that names no note."""


_RECIPES = {
    "jam_kick": _Recipe(drums.kick, 1.0),
    "jam_kick_hard": _Recipe(drums.kick_hard, 0.3),
    "jam_kick_dist": _Recipe(drums.kick_dist, -5.4),
    "jam_kick_soft": _Recipe(drums.kick_soft, 2.1, 0.001),
    "jam_hat": _Recipe(drums.hat, -1.0),
    "jam_openhat": _Recipe(drums.openhat, -4.2, 0.001),
    "jam_ride": _Recipe(drums.ride, -7.2),
    "jam_crash": _Recipe(drums.crash, -6.6, 0.002),
    "jam_clap": _Recipe(drums.clap, 3.0),
    "jam_snare": _Recipe(drums.snare, 0.6),
    "jam_rim": _Recipe(drums.rim, -0.1),
    "jam_shaker": _Recipe(drums.shaker, -5.5),
    "jam_tom": _Recipe(drums.tom, 0.4, freq=110),
    "jam_sub": _Recipe(basses.sub, -2.6, 0.007, freq=65.406),
    "jam_reese": _Recipe(basses.reese, -3.4, 0.01, freq=65.406),
    "jam_roll": _Recipe(basses.roll, 1.0, 0.002, freq=65.406),
    "jam_acid": _Recipe(basses.acid, -5.7, 0.003, freq=65.406),
    "jam_supersaw": _Recipe(synths.supersaw, -5.3, 0.007),
    "jam_pluck": _Recipe(synths.pluck, -4.7, 0.003),
    "jam_lead": _Recipe(synths.lead, -4.7, 0.006),
    "jam_softlead": _Recipe(synths.softlead, -8.6, 0.03),
    "jam_epiano": _Recipe(keys.epiano, -9.0, 0.003),
    "jam_piano": _Recipe(keys.piano, -8.7, 0.002),
    "jam_bell": _Recipe(keys.bell, -6.8, 0.0015),
    "jam_pad": _Recipe(synths.pad, -8.9, 0.35),
    "jam_glasspad": _Recipe(synths.glasspad, -15.5, 0.45),
    "jam_riser": _Recipe(effects.riser, -2.6, 0.2),
    "jam_impact": _Recipe(effects.impact, -1.3, 0.002),
    "jam_wind": _Recipe(effects.wind, -3.3, 0.5),
    "jam_vinyl": _Recipe(effects.vinyl, 11.0, 0.03),
}

_EVENT_DEFAULTS = {"out": 0, "sustain": 1, "held": 0, "speed": 1, "accelerate": 0, "pan": 0}
_CLOCK_DEFAULTS = {"cycle": 0, "cps": 0.5625, "beats": 4}


def instrument_synthdefs() -> list[SynthDef]:
    return [_synthdef(instrument, _RECIPES[name]) for name, instrument in INSTRUMENTS.items()]


def _synthdef(instrument: Instrument, recipe: _Recipe) -> SynthDef:
    ducks = "duck" in instrument.controls
    own = {name: CONTROL_DEFAULTS[name] for name in instrument.controls}
    defaults = _EVENT_DEFAULTS | own | (_CLOCK_DEFAULTS if ducks else {}) | {"freq": recipe.freq}
    graph: Any = SynthDefBuilder(**{name: control(x, "ir") for name, x in defaults.items()})
    with graph:
        voice = _voice(graph, instrument)
        attack = voice.held.min_(recipe.attack * 2) / 2
        times = [attack, voice.held - attack, graph["sustain"] - voice.held]
        # A slow attack keeps the power even against the last note's release; a fast one is smooth.
        rise = "welch" if recipe.attack > 0.1 else "sine"
        shape = envelope([0, 1, 1, 0], times, [rise, 0, -3.5])
        level = 10 ** (recipe.trim / 20) * (_ducking(graph) if ducks else 1)
        sound = _panned(shape * recipe.sound(voice), graph["pan"].fold(-1, 1), level)
        ugens.Out.ar(bus=graph["out"], source=sound)
    synthdef: SynthDef = graph.build(name=instrument.name)
    return synthdef


def _voice(graph: Any, instrument: Instrument) -> Voice:
    sustain, speed = graph["sustain"], abs(graph["speed"])
    bend = ugens.Line.kr(start=1, stop=(graph["accelerate"] + 1).clip(0.1, 4), duration=sustain)
    freq = (graph["freq"] * speed).clip(16, 5000)
    # An event that sets its own `sustain` comes without `held`, and must fit its release in.
    fitted = sustain - (sustain * 0.4).min_(instrument.release)
    return Voice(
        freq=freq,
        pitch=freq * bend,
        speed=speed.clip(0.1, 4),
        bend=bend,
        held=graph["held"] + (graph["held"] <= 0) * fitted,
        tone=graph["tone"].clip(0, 1),
        acid=graph["acid"].clip(0, 1) if "acid" in instrument.controls else 0,
    )


def _ducking(graph: Any) -> Signal:
    """A compressor keyed by a kick on each beat: down just ahead of it, back 60% later."""
    sustain, beats = graph["sustain"], graph["beats"]
    first = (graph["cycle"] * beats).frac()
    last = first + sustain * graph["cps"] * beats
    phase = ugens.Line.kr(start=first, stop=last, duration=sustain).frac()
    depth = (1 - phase * (1 / 0.6)).max_((phase - 0.96) * 25).max_(0)
    return 1 - depth.squared() * (3 - depth * 2) * (graph["duck"].clip(0, 1) * 0.92)


def _panned(sound: Signal, position: Signal, level: Signal) -> Signal:
    if not isinstance(sound, UGenVector):
        return ugens.Pan2.ar(source=sound, position=position, level=level)
    return ugens.Balance2.ar(left=sound[0], right=sound[1], position=position, level=level)
