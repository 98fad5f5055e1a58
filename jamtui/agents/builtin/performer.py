"""The built-in performer's own ideas: small moves that develop what is already playing."""

from collections.abc import Callable, Iterator
from random import Random

from jamtui.agents.builtin import motifs
from jamtui.agents.builtin.sketch import Sketch
from jamtui.agents.situation import Situation
from jamtui.music.anatomy import anatomy_of
from jamtui.music.complexity import TOLERANCE, moves_by_itself, shortfall
from jamtui.music.idea import Idea
from jamtui.music.knobs import knob_setting
from jamtui.music.legality import knobs_for, slots_for, wrappers_for
from jamtui.music.moves import Move, Op, Ramp, Value, Wave
from jamtui.music.plan import Phase
from jamtui.music.program import Line
from jamtui.music.roles import ROLES
from jamtui.music.validator import Preview
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.errors import PatternError

TRIES = 40

# How much attention each role gets; the performer's own lines count as a melody.
_ATTENTION = {"beat": 0.3, "bass": 0.8, "chords": 0.8, "texture": 0.3, "perc": 1.0}
_MELODY_ATTENTION = 1.5
_KNOBS_TO_RIDE = {
    "beat": (),
    "bass": ("tone", "legato", "acid"),
    "chords": ("lpf", "tone", "room"),
    "texture": ("pan", "room"),
    "perc": ("tone", "room", "pan"),
    "acid": ("acid", "acid", "delay", "legato"),
    None: ("lpf", "lpf", "room", "pan", "hpf"),
}
_MELODY_KNOBS = ("lpf", "tone", "delay", "room", "legato", "pan")
_AUDIBLE_TURN = 0.15


class Performer:
    def __init__(self, situation: Situation, rng: Random) -> None:
        self.situation, self.scene, self.style = situation, situation.scene, situation.style
        self.rng = rng
        self.lines = situation.open_lines()
        self.shortfall = shortfall(self.scene)

    def ideas(self) -> Iterator[Preview]:
        """Legal ideas, each on a line of its own for as long as that is possible."""
        gestures, weights = zip(*self._gestures().items(), strict=True)
        offered: list[Move] = []
        for attempt in range(TRIES):
            taken = {move.channel for move in offered} if attempt < TRIES // 2 else set()
            channel = self._line_to_work_on(taken)
            try:
                move = (
                    self.rng.choices(gestures, weights)[0](channel) if channel else self._enter("")
                )
            except PatternError:
                continue
            if move is None or move.channel in taken or any(map(move.same_as, offered)):
                continue
            if preview := self.situation.legal(Idea((move,), move.reason)):
                offered.append(move)
                yield preview

    def _gestures(self) -> dict[Callable[[str], Move | None], float]:
        phase: Phase = self.scene.phase
        grooving = phase in ("groove", "groove2")
        wants_more, wants_less = self.shortfall > 0.75, self.shortfall < -0.75
        return {
            self._vary: 4 if phase != "outro" else 0,
            self._switch_variant: 1.2 if phase != "outro" else 0,
            self._turn: 2.5 if grooving else 4,
            self._wrap: (0.3 if wants_less else 3 if wants_more else 1.5) if grooving else 0.2,
            self._unwrap: 2 if wants_less else 0.4,
            self._enter: 3 if self.shortfall > TOLERANCE * 0.75 and phase != "outro" else 0,
            self._rest: 3 if self.shortfall < -TOLERANCE else 0,
        }

    def _line_to_work_on(self, taken: set[str]) -> str | None:
        lately = [past.move.channel for past in self.scene.progress.recent[-2:]]
        weights = {
            channel: _ATTENTION.get(line.role or "", _MELODY_ATTENTION)
            / (1 + lately.count(channel))
            for channel, line in self.lines.items()
            if channel not in taken
        }
        return self.rng.choices(list(weights), list(weights.values()))[0] if weights else None

    def _move(self, op: Op, channel: str, words: str, name: str = "", value: Value = None) -> Move:
        line = self.lines[channel]
        called = f"the {line.role}" if line.role else channel
        return Move(op, channel, name, value, words.format(called))

    def _is_hook(self, line: Line) -> bool:
        block = self.style.block(line.role or "", line.block)
        return block is not None and block.use == "hook"

    def _vary(self, channel: str) -> Move | None:
        line, plan = self.lines[channel], self.scene.plan
        slots = [slot for slot in slots_for(line, self.style).values() if slot.kind != "numbers"]
        if not slots or line.role in ("beat", "chords", "texture"):
            return None
        slot, frame = slots[0], anatomy_of(line.code).frame
        if plan and plan.hook and self._is_hook(line):
            # A hook has to be heard before it is changed, and never drifts far from itself.
            if self.scene.progress.moves < 2 and self.scene.phase != "breakdown":
                return None
            if slot.string.text != plan.hook and self.rng.random() < 0.6:
                return self._move("set_pattern", channel, "restate the hook", slot.name, plan.hook)
        on_chords = frame is not None and frame.harmony is not None
        varied = motifs.vary(slot, line.role, self.rng, on_chords=on_chords)
        return varied and self._move(
            "set_pattern", channel, varied.words, slot.name, varied.pattern
        )

    def _switch_variant(self, channel: str) -> Move | None:
        line = self.lines[channel]
        block, slots = self.style.block(line.role or "", line.block), anatomy_of(line.code).slots
        if block is None or not block.variants or block.use != "groove" or not slots:
            return None
        pattern = self.rng.choice(block.variants)
        return self._move("set_pattern", channel, "give {} a new figure", slots[0].name, pattern)

    def _turn(self, channel: str) -> Move | None:
        line = self.lines[channel]
        knobs = knobs_for(line, self.style)
        names = [name for name in _KNOBS_TO_RIDE.get(line.role, _MELODY_KNOBS) if name in knobs]
        if not names or (now := knob_setting(line.code, name := self.rng.choice(names))) is None:
            return None
        knob, control = knobs[name], anatomy_of(line.code).control(name)
        low, high = map(knob.place, knob.usual)
        sweeps = name in ("lpf", "hpf", "tone", "acid")
        moving = control is not None and moves_by_itself(control.value)
        if name == "pan" or (sweeps and not moving and self.rng.random() < 0.5):
            start = self.rng.uniform(low, low + (high - low) / 4)
            wave = Wave(knob.at(start), knob.at(high), self.rng.choice((8, 16, 16, 32)))
            words = "let {} drift across the room" if name == "pan" else "let {} swell and ebb"
            return self._move("set_fx", channel, words, name, wave)
        place = self.rng.uniform(low, high)
        if abs(place - knob.place(now)) < _AUDIBLE_TURN:
            return None
        verb, goal = knob.up if knob.at(place) > now else knob.down, knob.at(place)
        if sweeps:
            bars = self.rng.choice((8, 16))
            ramp = Ramp(knob.at(knob.place(now)), goal, bars)
            return self._move("set_fx", channel, f"{verb} {{}} over {bars} bars", name, ramp)
        return self._move("set_fx", channel, f"{verb} {{}}", name, goal)

    def _wrap(self, channel: str) -> Move | None:
        wrappers = list(wrappers_for(self.lines[channel], self.style).items())
        if not wrappers or len(anatomy_of(self.lines[channel].code).wrappers) >= 2:
            return None
        name, kind = self.rng.choice(wrappers)
        return self._move("wrap", channel, kind.verb, name)

    def _unwrap(self, channel: str) -> Move | None:
        wrappers = anatomy_of(self.lines[channel].code).wrappers
        names = [wrapper.text for wrapper in wrappers if wrapper.text in vocabulary().wrappers]
        return self._move("unwrap", channel, "simplify {}", names[0]) if names else None

    def _enter(self, _channel: str) -> Move | None:
        sketch = Sketch(self.situation, Idea((), ""), self.rng)
        roles = sketch.missing()
        if self.scene.phase in ("breakdown", "rebuild"):
            roles = [role for role in roles if role not in ("beat", "bass", "perc")]
        elif self.scene.plan is None:
            # Over the performer's own music, hats are a likelier wish than a second kick.
            roles.sort(key=lambda role: role == "beat")
        if self.scene.track and self.scene.track.key is None:
            roles = [role for role in roles if ROLES[role].register is None]
        if roles and sketch.enter(role := self.rng.choice(roles[:2]), f"bring in the {role}"):
            return sketch.moves[0]
        return None

    def _rest(self, channel: str) -> Move | None:
        line = self.lines[channel]
        needed = line.role in ("beat", "bass") or self._is_hook(line) or len(self.lines) == 1
        return (
            None if needed or line.owner == "performer" else self._move("mute", channel, "rest {}")
        )
