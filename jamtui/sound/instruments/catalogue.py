"""What each instrument is, for those who write music for it."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["kick", "drum", "bass", "lead", "keys", "pad", "effect"]

CONTROL_DEFAULTS = {"tone": 0.5, "duck": 0.0, "acid": 0.5}
"""The instruments' own controls, set with `pF`. Each runs from 0 to 1."""


@dataclass(frozen=True)
class Instrument:
    name: str
    kind: Kind
    release: float
    """Seconds that it sounds on after it is let go."""
    ring: float | None = None
    """Seconds that a one-shot lasts, whatever its step. None where the event's length decides."""
    register: tuple[int, int] | None = None
    """The lowest and highest MIDI note that suit it, if it follows `note` (0 is MIDI 60)."""
    program: int | None = None
    """General MIDI program, from 0."""
    drum_note: int | None = None
    """General MIDI percussion key."""
    extra_controls: tuple[str, ...] = ()

    @property
    def pitched(self) -> bool:
        """Whether it plays notes of the key. A tom follows `note`, but is a drum."""
        return self.kind in ("bass", "lead", "keys", "pad")

    @property
    def controls(self) -> tuple[str, ...]:
        return ("tone",) if self.kind == "kick" else ("tone", "duck", *self.extra_controls)

    def held(self, delta: float, legato: float | None) -> float:
        """Seconds until it is let go. `instruments.scd` holds the same rule for SuperDirt."""
        if self.ring is None:
            return delta * (1.0 if legato is None else legato)
        return self.ring if legato is None else min(self.ring, delta * legato)


def _drum(name: str, ring: float, drum_note: int, kind: Kind = "drum") -> Instrument:
    return Instrument(name, kind, release=0.03, ring=ring, drum_note=drum_note)


INSTRUMENTS = {
    instrument.name: instrument
    for instrument in (
        _drum("jam_kick", 0.28, 36, "kick"),
        _drum("jam_kick_hard", 0.28, 36, "kick"),
        _drum("jam_kick_dist", 0.3, 36, "kick"),
        _drum("jam_kick_soft", 0.3, 35, "kick"),
        _drum("jam_hat", 0.09, 42),
        _drum("jam_openhat", 0.34, 46),
        _drum("jam_ride", 0.8, 51),
        _drum("jam_crash", 2.6, 49),
        _drum("jam_clap", 0.32, 39),
        _drum("jam_snare", 0.26, 38),
        _drum("jam_rim", 0.08, 37),
        _drum("jam_shaker", 0.11, 70),
        Instrument("jam_tom", "drum", 0.03, ring=0.42, register=(40, 64), drum_note=45),
        Instrument("jam_sub", "bass", 0.05, register=(26, 55), program=38),
        Instrument("jam_reese", "bass", 0.08, register=(26, 55), program=39),
        Instrument("jam_roll", "bass", 0.025, register=(28, 57), program=38),
        Instrument("jam_acid", "bass", 0.025, None, (31, 72), 87, extra_controls=("acid",)),
        Instrument("jam_supersaw", "lead", 0.16, register=(48, 91), program=81),
        Instrument("jam_pluck", "lead", 0.25, register=(48, 91), program=84),
        Instrument("jam_lead", "lead", 0.12, register=(52, 91), program=80),
        Instrument("jam_softlead", "lead", 0.25, register=(52, 91), program=73),
        Instrument("jam_epiano", "keys", 0.35, register=(40, 88), program=4),
        Instrument("jam_piano", "keys", 0.5, register=(31, 96), program=0),
        Instrument("jam_bell", "keys", 1.5, register=(60, 96), program=11),
        Instrument("jam_pad", "pad", 1.0, register=(43, 84), program=89),
        Instrument("jam_glasspad", "pad", 1.3, register=(52, 91), program=92),
        Instrument("jam_riser", "effect", 0.12, program=119),
        Instrument("jam_impact", "effect", 0.1, ring=3.0, drum_note=57),
        Instrument("jam_wind", "effect", 1.4, program=122),
        Instrument("jam_vinyl", "effect", 0.08, program=121),
    )
}
