"""The built-in performer's own ideas: small moves that develop what is already playing."""

from collections.abc import Callable, Iterator
from random import Random

from jamtui.agents.builtin import motifs
from jamtui.agents.builtin.sketch import DRIVE, Sketch, fitting_wrappers, is_voiced, theme_of
from jamtui.agents.builtin.touches import touch
from jamtui.agents.situation import Situation
from jamtui.music.anatomy import Slot, anatomy_of
from jamtui.music.complexity import TOLERANCE, shortfall
from jamtui.music.effects import block_code, sound_of, with_sound
from jamtui.music.hooks import degrees_in
from jamtui.music.idea import Idea
from jamtui.music.legality import slots_for
from jamtui.music.moves import Move, Op, Value
from jamtui.music.program import Line
from jamtui.music.roles import ROLES
from jamtui.music.validator import Preview
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.errors import PatternError

TRIES = 40
HEARINGS_BEFORE_A_CHANGE = 2
"""Moves that a groove makes before the hook is varied."""

# How much attention each role gets; the performer's own lines count as a melody.
_ATTENTION = {"beat": 0.3, "bass": 0.6, "chords": 0.8, "texture": 0.2, "perc": 1.0}
_MELODY_ATTENTION = 1.5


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
            gesture = self.rng.choices(gestures, weights)[0] if channel else self._enter
            try:
                move = gesture(channel or "")
            except PatternError:
                continue
            if move is None or move.channel in taken or any(map(move.same_as, offered)):
                continue
            if preview := self.situation.legal(Idea((move,), move.reason)):
                offered.append(move)
                yield preview

    def _gestures(self) -> dict[Callable[[str], Move | None], float]:
        phase = self.scene.phase
        grooving = phase in ("groove", "groove2")
        wants_more, wants_less = self.shortfall > 0.75, self.shortfall < -0.75
        return {
            self._vary: 3 if grooving else 1.5,
            self._switch_variant: 2.5 if grooving else 0.5,
            self._turn: 3 if grooving else 6,
            self._wrap: (0.3 if wants_less else 3 if wants_more else 1.5) if grooving else 0.1,
            self._unwrap: 2 if wants_less else 0.3,
            self._enter: 3 if self.shortfall > TOLERANCE * 0.75 else 0,
            self._rest: 3 if self.shortfall < -TOLERANCE else 0,
        }

    def _surprise_is(self, name: str) -> bool:
        plan = self.scene.plan
        return plan is not None and plan.surprise == name and self.scene.progress.surprised

    def _line_to_work_on(self, taken: set[str]) -> str | None:
        lately = [past.move.channel for past in self.scene.progress.recent[-3:]]
        weights = {
            channel: _ATTENTION.get(line.role or "", _MELODY_ATTENTION)
            / (1 + 2 * lately.count(channel))
            for channel, line in self.lines.items()
            if channel not in taken
        }
        return self.rng.choices(list(weights), list(weights.values()))[0] if weights else None

    def _move(self, op: Op, channel: str, words: str, name: str = "", value: Value = None) -> Move:
        line = self.lines[channel]
        called = f"the {line.role}" if line.role else channel
        return Move(op, channel, name, value, words.format(called))

    def _theme(self, line: Line) -> str | None:
        return theme_of(line, self.scene.plan, self.style)

    def _slot(self, line: Line) -> Slot | None:
        """The notes, or else the drums; never the mask of a wrapper."""
        slots = slots_for(line, self.style)
        others = (slot for slot in slots.values() if slot.kind != "numbers")
        return slots.get("notes") or slots.get("sound") or next(others, None)

    def _vary(self, channel: str) -> Move | None:
        line = self.lines[channel]
        slot, frame = self._slot(line), anatomy_of(line.code).frame
        if slot is None or line.role in ("beat", "texture") or is_voiced(line):
            return None
        if theme := self._theme(line):
            varied = self._develop(theme, slot.string.text)
        elif self.scene.plan and line.role in self.scene.plan.parts:
            return None
        else:
            on_chords = frame is not None and frame.harmony is not None
            varied = motifs.vary(slot, line.role, self.rng, on_chords=on_chords)
        return varied and self._move(
            "set_pattern", channel, varied.words, slot.name, varied.pattern
        )

    def _develop(self, theme: str, now: str) -> motifs.Variation | None:
        """A hook is heard before it is changed, and comes back after each change."""
        if now != theme:
            return motifs.Variation(theme, "restate the hook")
        floating = self.scene.phase == "breakdown"
        if self.scene.progress.moves < (1 if floating else HEARINGS_BEFORE_A_CHANGE):
            return None
        varied = motifs.develop(theme, self.rng, sparse=floating)
        if varied and self._surprise_is("three_note_hook"):
            return varied if degrees_in(varied.pattern) <= degrees_in(theme) else None
        return varied

    def _switch_variant(self, channel: str) -> Move | None:
        line, track = self.lines[channel], self.scene.track
        block, slot = self.style.block(line.role or "", line.block), self._slot(line)
        if not (block and block.variants and block.use == "groove" and slot and track):
            return None
        variant = self.rng.choice((None, *block.variants))
        code = with_sound(block_code(block, track, variant, None), sound_of(line.code))
        fresh = anatomy_of(code).slots[0]
        words = "give {} a new figure" if fresh.kind == "degrees" else "give {} a new pattern"
        words = "give {} a new rhythm" if is_voiced(line) else words
        return self._move("set_pattern", channel, words, slot.name, fresh.string.text)

    def _turn(self, channel: str) -> Move | None:
        line = self.lines[channel]
        is_hook = self._theme(line) is not None
        found = touch(line, self.scene.phase, self.style, self.rng, is_hook=is_hook)
        return found and self._move("set_fx", channel, found.words, found.knob, found.value)

    def _wrap(self, channel: str) -> Move | None:
        wrappers = list(fitting_wrappers(self.lines[channel], self.scene, self.style).items())
        if not wrappers:
            return None
        name, kind = self.rng.choice(wrappers)
        return self._move("wrap", channel, kind.verb, name)

    def _unwrap(self, channel: str) -> Move | None:
        wrappers = anatomy_of(self.lines[channel].code).wrappers
        names = [wrapper.text for wrapper in wrappers if wrapper.text in vocabulary().wrappers]
        return self._move("unwrap", channel, "simplify {}", names[0]) if names else None

    def _enter(self, _channel: str) -> Move | None:
        phase = self.scene.phase
        if phase == "outro" or (phase == "breakdown" and self._surprise_is("solo_breakdown")):
            return None
        sketch = Sketch(self.situation, Idea((), ""), self.rng)
        roles = sketch.missing()
        if phase in ("build", "breakdown", "rebuild"):
            roles = [role for role in roles if role != self.style.hook_role]
        if phase in ("breakdown", "rebuild"):
            roles = [role for role in roles if role not in DRIVE]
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
        needed = line.role in (*DRIVE, "chords") or self._theme(line) or len(self.lines) == 1
        if needed or line.owner == "performer":
            return None
        return self._move("mute", channel, "rest {}")
