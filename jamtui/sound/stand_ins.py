"""SuperDirt's stock synths in place of our instruments, where those are not loaded."""

import re
from typing import NamedTuple


class _StandIn(NamedTuple):
    synth: str
    gain: float
    """Makes a typical line as loud as on the instrument."""
    controls: dict[str, float]
    note: int | None = None
    """The instrument's pitch for an event that names none. A stock synth has no such default."""


def _kick(gain: float, hertz: float, sustain: float, beater: float) -> _StandIn:
    return _StandIn("soskick", gain, {"freq": hertz, "sustain": sustain, "pitch2": beater})


def _hat(gain: float, colour: float, sustain: float) -> _StandIn:
    return _StandIn("superhat", gain, {"n": colour, "sustain": sustain})


def _analogue(synth: str, gain: float, brightness: float, decay: float, note: int = 0) -> _StandIn:
    """These synths add another octave and a filter wobble unless they are told not to."""
    controls = {"semitone": 0, "lfo": 0, "pitch1": brightness, "decay": decay}
    return _StandIn(synth, gain, controls, note)


def _noise(gain: float, cutoff: float, slide: float) -> _StandIn:
    return _StandIn("supernoise", gain, {"freq": 260, "voice": 1, "pitch1": cutoff, "slide": slide})


_STAND_INS = {
    "jam_kick": _kick(1.063, 52, 0.4, 0.3),
    "jam_kick_hard": _kick(1.049, 54, 0.4, 0.7),
    "jam_kick_dist": _kick(1.049, 62, 0.4, 1),
    "jam_kick_soft": _kick(1.034, 52, 0.3, 0.05),
    "jam_hat": _hat(0.939, 4.9, 0.25),
    "jam_openhat": _hat(0.919, 4.9, 0.9),
    "jam_ride": _hat(0.729, 4, 2),
    "jam_crash": _hat(0.886, 2.5, 6),
    "jam_shaker": _hat(0.804, 4, 0.35),
    "jam_clap": _StandIn("superclap", 1.175, {"n": 0, "sustain": 0.5, "rate": 0.4}),
    "jam_snare": _StandIn("supersnare", 1.093, {"n": 4, "sustain": 0.4}),
    "jam_rim": _kick(0.943, 520, 0.07, 0.8),
    "jam_tom": _StandIn("soskick", 0.921, {"sustain": 0.42, "pitch2": 0.2}, -15),
    "jam_sub": _analogue("supersquare", 1.012, 0.2, 0, -24),
    "jam_reese": _StandIn("superreese", 1.008, {"detune": -0.3}, -24),
    "jam_roll": _analogue("supersaw", 1.018, 3, 0.4, -24),
    "jam_acid": _analogue("supersaw", 0.873, 3, 0.2, -24),
    "jam_supersaw": _analogue("supersaw", 0.907, 1.6, 0),
    "jam_pluck": _analogue("supersaw", 1.003, 1.5, 0.6),
    "jam_lead": _analogue("supersquare", 0.863, 0.8, 0),
    "jam_softlead": _analogue("supersquare", 0.878, 0.25, 0),
    "jam_epiano": _StandIn("superpiano", 1.430, {"velocity": 0.65}, 0),
    "jam_piano": _StandIn("superpiano", 1.197, {"velocity": 0.85}, 0),
    "jam_bell": _StandIn("supervibe", 1.300, {"velocity": 0.4, "modamp": 0.2}, 0),
    "jam_pad": _analogue("supersaw", 0.725, 1.2, 0),
    "jam_glasspad": _analogue("supersquare", 0.694, 0.25, 0),
    "jam_riser": _noise(0.958, 0.05, 20),
    "jam_impact": _kick(0.988, 40, 2.2, 1),
    "jam_wind": _noise(0.936, 0.22, 0),
    "jam_vinyl": _noise(0.697, 0.4, 0),
}

_NAME = re.compile(r"\bjam_\w+")


def with_stand_ins(expression: str) -> str:
    """The same pattern on stock synths. One that names none of ours comes back unchanged."""
    names = [name for name in dict.fromkeys(_NAME.findall(expression)) if name in _STAND_INS]
    if not names:
        return expression
    # Nested `fix`es would say the same, but Tidal's work doubles with each.
    swaps = [f'contrast ({_swap(_STAND_INS[name])}) (const silence) (s "{name}")' for name in names]
    others = f'contrast (const silence) id (s "[{", ".join(names)}]")'
    return f"layer [{', '.join([*swaps, others])}] $ {expression}"


def _swap(stand_in: _StandIn) -> str:
    steps = [f"|* gain {stand_in.gain}", f'# s "{stand_in.synth}"']
    if stand_in.note is not None:
        steps.append(f"|< n {_number(stand_in.note)}")
    for name, value in stand_in.controls.items():
        # Tidal keeps `n` as a note, not a plain number.
        steps.append(f"# n {value}" if name == "n" else f'# pF "{name}" {_number(value)}')
    return " . ".join(f"({step})" for step in steps)


def _number(value: float) -> str:
    return f"({value})" if value < 0 else str(value)
