"""SuperDirt's event model, by nanodirt, with our instruments and master. Live and offline alike."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nanodirt.dirt import Dirt, Event, Orbit
from nanosynth.osc import OscMessage

from jamtui.config.folders import typed_path
from jamtui.sound.embedded.aliases import on_our_instruments
from jamtui.sound.embedded.protocol import SAMPLE_RATE, Controls, Tell, Trouble, Unplayable
from jamtui.sound.embedded.synthdefs import Compiled
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from jamtui.text import one_line

Send = Callable[[Sequence[OscMessage], float | None], None]
"""Takes messages for the synthesis server, and their time. None is at once."""

_ORBITS = 16
SERVER_OPTIONS = {
    "block_size": 128,
    "max_nodes": 16_384,
    "num_buffers": 8192,
    "realtime_memory_size": 131_072,
}
_VOICES_PER_ORBIT = 64
_MOST_REPORTS = 200


class _Server:
    """The little that nanodirt asks of a server."""

    default_group_id = 0

    def __init__(self, send: Send) -> None:
        self._send = send
        self._nodes = itertools.count(1000)
        self._audio_buses = itertools.count(4, 2)
        self._control_buses = itertools.count()
        self._buffers = itertools.count()

    def send_bundle(self, contents: Sequence[OscMessage], timestamp: float | None = None) -> None:
        self._send(contents, timestamp)

    def send_synthdef(self, synthdef: Any) -> None:
        self._send([OscMessage("/d_recv", synthdef.code)], None)

    def next_node_id(self) -> int:
        return next(self._nodes)

    def audio_bus(self, _channels: int) -> int:
        return next(self._audio_buses)

    def control_bus(self, _channels: int) -> int:
        return next(self._control_buses)

    def read_buffer(self, path: str) -> int:
        buffer = next(self._buffers)
        self._send([OscMessage("/b_allocRead", buffer, path)], None)
        return buffer


class Rack(Dirt):  # type: ignore[misc]
    """Call `load`, wait until the server has the SynthDefs, call `wire`, then `perform` events."""

    def __init__(
        self, send: Send, tell: Tell, compiled: dict[str, Compiled], samples: Iterable[str]
    ) -> None:
        super().__init__(_Server(send), 2, _ORBITS, sample_rate=SAMPLE_RATE, late_threshold=None)
        self._tell = tell
        self._told: set[str] = set()
        self._sounding: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
        self._compiled = compiled
        for folder in samples:
            self._add_samples(folder)

    def load(self) -> None:
        for synthdef in self._compiled.values():
            self.server.send_synthdef(synthdef)

    def wire(self, *, mastered: bool = True) -> None:
        # With no SynthDefs at all, nanodirt would compile its own.
        self.synthdefs = {"seed": self._compiled["seed"]}
        self.start()
        self.synthdefs = {name: self._compiled[name] for name in INSTRUMENTS}
        # The seed goes ahead of the reverbs, which draw their delays as they start.
        self.server.send_bundle([OscMessage("/s_new", "seed", -1, 0, 0)])
        if mastered:
            self.server.send_bundle([OscMessage("/s_new", "master", -1, 1, 0)])
        for orbit in self.orbits:
            # Either default would keep an effect awake that no event has asked for.
            del orbit.defaults["dry"]
            orbit.global_effects[0].active = False

    def perform(self, controls: Controls, when: float) -> None:
        """Play one `/dirt/play` event. One that cannot be played is told of, once."""
        sound = str(controls.get("s", ""))
        if "bank" in controls:
            sound = f"{controls['bank']}_{sound}"
        if sound == "superpanic":
            self._panic()
        elif sound:
            try:
                self._perform({**controls, "s": sound, "bank": None}, when)  # type: ignore[dict-item]
            except (ArithmeticError, TypeError, ValueError):
                self._trouble(f"An event of {sound} has a control that is not a usable number.")

    def forget_effects(self) -> None:
        """After bundles were dropped unplayed: set each orbit's effects afresh."""
        self._sounding.clear()
        self.flotsam.clear()
        for orbit in self.orbits:
            for effect in orbit.global_effects:
                effect.state = dict.fromkeys(effect.state, math.nan)

    def msg_func_args(self, instrument: str, e: Event) -> list[Any]:
        values = ((name, e[name]) for name in self._compiled[instrument].controls)
        return [part for pair in values if pair[1] is not None for part in pair]

    def _gate_message(self, orbit: Orbit, e: Event, group: int) -> OscMessage:
        message: OscMessage = super()._gate_message(orbit, e, group)
        if e["instrument"] in INSTRUMENTS:
            return OscMessage("/s_new", "instrument_gate", *message.contents[1:])
        return message

    def _perform(self, controls: Controls, when: float) -> None:
        if any(
            isinstance(value, float) and not math.isfinite(value) for value in controls.values()
        ):
            raise ValueError
        if controls["s"] not in self.library.banks:
            controls = on_our_instruments(controls)
        orbit = self.orbits[int(controls.get("orbit", 0)) % _ORBITS]
        event = Event({**controls, "timeStamp": when}, orbit.defaults)
        if not self._merge_sound_event(event):
            self._once(Unplayable(event["s"]))
        elif self._has_room(orbit, when):
            self._give_time_to_ring(event)
            orbit.global_effects[0].active |= "delay" in event
            if self._play_event(orbit, event, when):
                group = next(reversed(self.flotsam)) if event["cut"] else 0
                heapq.heappush(self._sounding[orbit.index], (when + event["sustain"], group))

    def _give_time_to_ring(self, event: Event) -> None:
        instrument = INSTRUMENTS.get(event["instrument"])
        if instrument and "sustain" not in event:
            held = event["held"] = instrument.held(event["delta"], event["legato"])
            event["sustain"] = held + instrument.release if held > 0 else 0

    def _has_room(self, orbit: Orbit, when: float) -> bool:
        """Forget the notes that have ended, and keep one runaway line from stalling the rest."""
        sounding = self._sounding[orbit.index]
        while sounding and sounding[0][0] < when:
            self.flotsam.pop(heapq.heappop(sounding)[1], None)
        if len(sounding) < _VOICES_PER_ORBIT:
            return True
        self._trouble(
            f"Orbit {orbit.index} has over {_VOICES_PER_ORBIT} notes at once, so some are left "
            "out. Play fewer or shorter notes."
        )
        return False

    def _panic(self) -> None:
        """Start every orbit again, which also empties its reverb and its delay."""
        self.server.send_bundle([OscMessage("/g_freeAll", self.group)])
        self.forget_effects()
        for orbit in self.orbits:
            for effect in orbit.global_effects:
                effect.state.clear()
            self.server.send_bundle(self._node_tree(orbit)[1:])

    def _add_samples(self, folder: str) -> None:
        before = dict(self.library.banks)
        try:
            self.add_samples([typed_path(folder).absolute()])
        except OSError as error:
            self._trouble(f"Cannot read the samples in {folder}: {error.strerror}.")
        else:
            if self.library.banks == before:
                self._trouble(f"No new WAV or AIFF files in {folder}. Check `samples` in [dirt].")

    def _trouble(self, text: str) -> None:
        self._once(Trouble(one_line(text)))

    def _once(self, message: Trouble | Unplayable) -> None:
        if repr(message) not in self._told and len(self._told) < _MOST_REPORTS:
            self._told.add(repr(message))
            self._tell(message)
