"""Builds a card of several moves, keeping each one that is legal after those before it."""

import dataclasses
from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from jamtui.agents.situation import Situation
from jamtui.music.complexity import TOLERANCE, shortfall
from jamtui.music.effects import SONG_PART
from jamtui.music.idea import Idea
from jamtui.music.legality import wrappers_for
from jamtui.music.moves import Move, Op, Value
from jamtui.music.program import Scene
from jamtui.music.roles import ROLES
from jamtui.music.style import Use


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
    def order(self) -> list[str]:
        """The track's roles, in the order in which they enter."""
        track, plan = self.scene.track, self.scene.plan
        assert track
        usual = list(self.style.subgenre(track.subgenre).order)
        if plan is None or not plan.parts:
            return usual
        # A song is whole without the style's melodies, which would only talk over it.
        around = [role for role in usual if not ROLES[role].register and track.beats == 4]
        song = sorted(plan.parts, key=lambda role: ROLES[role].melodic)
        return list(dict.fromkeys([*song, *around]))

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

    def enter(self, role: str, why: str, *uses: Use) -> bool:
        """Add a role with the plan's block, or with another if the performer turned that down."""
        track, plan = self.scene.track, self.scene.plan
        assert track
        if plan and role in plan.parts:
            return self.do("add", role, why, SONG_PART)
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
        return any(self.do("add", role, why, move.name, move.value) for move in entries)

    def swap(self, role: str, why: str, *uses: Use) -> bool:
        """Give a role another block."""
        assert self.scene.track
        if not self.style.blocks_for(role, self.scene.track.subgenre, *uses):
            return False
        if role not in self.order or (self.scene.plan and role in self.scene.plan.parts):
            return False
        self.do("remove", role, f"make way on the {role}")
        return self.enter(role, why, *uses)

    def fill_up(self) -> None:
        """Add lines, then movement, until the music is as full as its phase wants."""
        for role in self.missing():
            if shortfall(self.scene) > TOLERANCE * 0.75:
                self.enter(role, f"fill out with the {role}")
        for role in reversed(self.playing()):
            line = self.scene.lines[ROLES[role].channel]
            wrappers = list(wrappers_for(line, self.style).items())
            if (
                wrappers
                and shortfall(self.scene) > TOLERANCE * 0.75
                and role != self.style.hook_role
            ):
                name, kind = self.rng.choice(wrappers)
                self.do("wrap", role, kind.verb.format(f"the {role}"), name)

    def thin_out(self, op: Op, why: str, keep: Iterable[str]) -> None:
        """Take lines out, the latest first, until the music is as bare as its phase wants."""
        kept = set(keep)
        for role in reversed(self.playing()):
            if role not in kept and shortfall(self.scene) < -1 and len(self.playing()) > 1:
                self.do(op, role, why.format(f"the {role}"))
