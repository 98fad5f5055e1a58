"""Builds a card of several moves, keeping each one that is legal after those before it."""

import dataclasses
from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from jamtui.agents.situation import Situation
from jamtui.music.anatomy import anatomy_of
from jamtui.music.complexity import TOLERANCE, shortfall
from jamtui.music.effects import SONG_PART, block_code
from jamtui.music.idea import Idea
from jamtui.music.legality import wrappers_for
from jamtui.music.moves import Move, Op, Value
from jamtui.music.plan import Plan
from jamtui.music.program import Line, Scene, Track
from jamtui.music.roles import ROLES
from jamtui.music.style import Style, Use
from jamtui.music.vocabulary import WrapperKind

DRIVE = ("beat", "bass", "perc")
"""The roles that a breakdown goes without."""
TASTEFUL_WRAPPERS = 2

_SONG_ORDER = ("keys", "chords", "bass", "beat", "perc", "lead", "acid", "arp", "texture")


def theme_of(line: Line, plan: Plan | None, style: Style) -> str | None:
    """The hook, or a song's melody, as it was written, if this is the line that carries it."""
    if plan is None or line.role is None:
        return None
    if line.block == SONG_PART and line.role == "lead" and line.role in plan.parts:
        frame = anatomy_of(plan.parts[line.role]).frame
        return frame.core.text if frame else None
    block = style.block(line.role, line.block)
    return plan.hook or None if block and block.use == "hook" else None


def is_voiced(line: Line) -> bool:
    """Its pattern is only a rhythm for the chords."""
    frame = anatomy_of(line.code).frame
    return bool(frame and frame.harmony and "," in frame.harmony.text)


def fitting_wrappers(line: Line, scene: Scene, style: Style) -> dict[str, WrapperKind]:
    """Of the legal wrappers, those that a player of taste would reach for."""
    if len(anatomy_of(line.code).wrappers) >= TASTEFUL_WRAPPERS:
        return {}
    wrappers = wrappers_for(line, style)
    if theme_of(line, scene.plan, style):
        # Doubling the hook is saved for the peak, and would break a promise of three pitches.
        grows = scene.phase == "groove2" and scene.plan and scene.plan.surprise != "three_note_hook"
        return {name: kind for name, kind in wrappers.items() if grows or not kind.moves_time}
    if line.block == SONG_PART:
        return {name: kind for name, kind in wrappers.items() if kind.keeps_the_notes}
    return wrappers


class Sketch:
    def __init__(self, situation: Situation, idea: Idea, rng: Random) -> None:
        self.rng, self.style = rng, situation.style
        self._idea = replace(idea, structural=True)
        self._situation = dataclasses.replace(situation, scene=situation.check(idea).after)
        self.moves: list[Move] = []

    @property
    def scene(self) -> Scene:
        """As it is after the moves so far."""
        return self._situation.scene

    @property
    def track(self) -> Track:
        assert self.scene.track
        return self.scene.track

    @property
    def half_phrase(self) -> int:
        return max(1, self.track.phrase // 2)

    @property
    def order(self) -> list[str]:
        """The track's roles, in the order in which they enter."""
        track, plan = self.track, self.scene.plan
        usual = list(self.style.subgenre(track.subgenre).order)
        if plan is None or not plan.parts:
            return usual
        # A song is whole without the style's melodies, which would only talk over it. It takes
        # only what fits its bars, and gains no drums if it was written without.
        around = ["texture"]
        if track.meter == "4/4":
            around += ["perc"] * ("beat" in plan.parts)
            around += ["chords"] * all(chord.beats % track.beats == 0 for chord in track.chords)
        song = [role for role in _SONG_ORDER if role in plan.parts]
        return list(dict.fromkeys([*song, *(role for role in usual if role in around)]))

    @property
    def has_beat(self) -> bool:
        return "beat" in self.order

    @property
    def opening(self) -> int:
        """How many roles the first card brings in."""
        is_a_song = self.scene.plan and self.scene.plan.parts
        return min(2, self.style.opening) if is_a_song else self.style.opening

    def idea(self, words: str, surprise: str | None = None) -> Idea:
        return replace(self._idea, moves=tuple(self.moves), words=words, surprise=surprise)

    def playing(self) -> list[str]:
        """The co-pilot's roles that are heard and free to change, in order of entry."""
        lines = self._situation.open_lines()
        heard = [
            role.name
            for role in ROLES.values()
            if role.channel in lines and lines[role.channel].owner == "copilot"
        ]
        order = self.order
        return sorted(heard, key=lambda role: order.index(role) if role in order else len(order))

    def line(self, role: str) -> Line | None:
        return self.scene.lines.get(ROLES[role].channel)

    def plays(self, role: str, use: Use) -> bool:
        line = self.line(role)
        block = self.style.block(role, line.block) if line else None
        return block is not None and block.use == use

    def as_written(self, role: str) -> str | None:
        """The code that a role's line had when it entered."""
        line, plan = self.line(role), self.scene.plan
        if line and plan and line.block == SONG_PART:
            return plan.parts.get(role)
        block = line and self.style.block(role, line.block)
        return block_code(block, self.track, None, None) if block else None

    def missing(self) -> list[str]:
        return [role for role in self.order if self._situation.is_free(ROLES[role].channel)]

    def do(
        self, op: Op, role: str, why: str, name: str = "", value: Value = None, after: int = 0
    ) -> bool:
        channel = ROLES[role].channel if role else ""
        line = self.scene.lines.get(channel)
        if line and line.owner == "performer":
            return False
        move = Move(op, channel, name, value, why, after)
        preview = self._situation.legal(Idea((move,), why, structural=True))
        if preview:
            self.moves.append(move)
            self._situation = dataclasses.replace(self._situation, scene=preview.after)
        return preview is not None

    def each(self, op: Op, roles: Iterable[str], why: str, after: int = 0) -> None:
        for role in roles:
            self.do(op, role, why.format(f"the {role}"), after=after)

    def keep_out(self, role: str, why: str) -> None:
        """Mute a role; if this very card brings it back, leave both moves unsaid."""
        self.do("mute", role, why)
        channel = ROLES[role].channel
        own = [move for move in self.moves if move.channel == channel and not move.after]
        if [move.op for move in own] == ["unmute", "mute"]:
            self.moves = [move for move in self.moves if move not in own]

    def enter(self, role: str, why: str, *uses: Use, after: int = 0) -> bool:
        """Add a role with the plan's block, or with another if the performer turned that down."""
        track, plan = self.track, self.scene.plan
        if plan and role in plan.parts:
            return self.do("add", role, why, SONG_PART, after=after)
        blocks = self.style.blocks_for(role, track.subgenre, *(uses or ("groove", "hook")))
        planned = plan.blocks.get(role) if plan else None
        entries = [
            Move("add", ROLES[role].channel, block.name, pattern)
            for block in blocks
            if block.use != "hook" or (plan and plan.hook)
            for pattern in (
                (plan.hook,) if plan and block.use == "hook" else (None, *block.variants)
            )
        ]
        self.rng.shuffle(entries)
        turned_down = self._situation.rejected
        entries.sort(key=lambda move: (any(map(move.same_as, turned_down)), move.name != planned))
        return any(self.do("add", role, why, move.name, move.value, after) for move in entries)

    def swap(self, role: str, why: str, *uses: Use, after: int = 0) -> bool:
        """Give a role another block."""
        if not self.style.blocks_for(role, self.track.subgenre, *uses):
            return False
        if role not in self.order or (self.scene.plan and role in self.scene.plan.parts):
            return False
        self.do("remove", role, f"make way on the {role}", after=after)
        return self.enter(role, why, *uses, after=after)

    def fill_up(self, within: float = TOLERANCE * 0.75, after: int = 0) -> None:
        """Add lines, then movement, until the music is as full as its phase wants."""
        for role in self.missing():
            if shortfall(self.scene) > within:
                self.enter(role, f"fill out with the {role}", after=after)
        # Only what is there on the card's own bar can be wrapped on it.
        late = {move.channel for move in self.moves if move.after > 0}
        for role in reversed(self.playing()):
            line = self.scene.lines[ROLES[role].channel]
            wrappers = list(fitting_wrappers(line, self.scene, self.style).items())
            is_settled = role != self.style.hook_role and ROLES[role].channel not in late
            if wrappers and is_settled and shortfall(self.scene) > TOLERANCE * 0.75:
                name, kind = self.rng.choice(wrappers)
                self.do("wrap", role, kind.verb.format(f"the {role}"), name)

    def thin_out(self, keep: Iterable[str]) -> None:
        """Rest lines, the latest first and the bed last, until it is as bare as its phase wants."""
        kept = set(keep)
        for role in sorted(self.playing(), key=lambda role: role != "texture")[::-1]:
            if role not in kept and shortfall(self.scene) < -1 and len(self.playing()) > 1:
                self.do("mute", role, f"rest the {role}")
