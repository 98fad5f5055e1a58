"""Pattern events as SuperDirt takes them."""

from collections.abc import Mapping
from typing import Protocol, SupportsFloat

from pythonosc.parsing import osc_types

from jamtui.sound.player import orbit_of

Control = str | int | float
Controls = dict[str, Control]

_BUNDLE = b"#bundle\0"
_PLAY = osc_types.write_string("/dirt/play")
_WRITERS = {"s": osc_types.write_string, "i": osc_types.write_int, "f": osc_types.write_float}


class Onset(Protocol):
    @property
    def begin(self) -> SupportsFloat: ...
    @property
    def end(self) -> SupportsFloat: ...
    @property
    def value(self) -> object: ...


def play_controls(event: Onset, channel: str | None, cps: float) -> Controls | None:
    """The arguments of `/dirt/play` as Tidal sends them, or None for an event with no sound.

    The event is due at its `begin`, plus its `nudge` in seconds. `once` has no channel.
    """
    if not isinstance(event.value, Mapping) or "s" not in event.value:
        return None
    begin, cps = float(event.begin), float(cps)
    controls: Controls = {"cps": cps, "cycle": begin, "delta": (float(event.end) - begin) / cps}
    orbit = orbit_of(channel or "")
    if orbit is not None:
        controls |= {"orbit": orbit, "_id_": str(orbit + 1)}
    elif channel:
        controls["_id_"] = channel
    for name, value in event.value.items():
        controls[name] = value if isinstance(value, str | int) else float(value)
    return controls


def play_bundle(time: float, controls: Controls) -> bytes:
    """One event, stamped with a `time.time()`. The builders would parse each one back again."""
    tags, arguments = ",", []
    for name, value in sorted(controls.items()):
        tag = "s" if isinstance(value, str) else "i" if isinstance(value, int) else "f"
        tags += f"s{tag}"
        arguments += [osc_types.write_string(name), _WRITERS[tag](value)]  # type: ignore[operator]
    message = b"".join([_PLAY, osc_types.write_string(tags), *arguments])
    return _BUNDLE + osc_types.write_date(time) + osc_types.write_blob(message)
