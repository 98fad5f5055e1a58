"""Puts the performer's checked statements on their channels, as lines that are theirs."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from jamtui.engine.commands import Toggle
from jamtui.engine.controls import Controls
from jamtui.engine.decisions import Decisions
from jamtui.engine.session import Session
from jamtui.music.moves import Move
from jamtui.music.patch import Patch
from jamtui.music.program import Fade, Line
from jamtui.music.rewrite import statement
from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.errors import Unsupported
from jamtui.pattern.parser import parse, walk
from jamtui.pattern.statements import Statement, needs_its_column
from jamtui.pattern.tokens import scan
from jamtui.pattern.tree import Name, Opaque, String

_BEYOND_SOUND = re.compile(r"cps|midi\w*|cc[nv]|nrpn[nv]|progNum")
_SWITCH = re.compile(r"(un)?(mute|solo)(?:All|\s+([0-9]{1,2}))")
_CROSSFADES = ("xfade", "clutch", "interpolate")
_WAITS = ("jump", "jumpIn", "jumpIn'", "wait", "anticipate", "anticipateIn", "jumpMod")
_USUAL_TRANSITION_BARS = 4
_LONGEST_TRANSITION_BARS = 256


class _Arrival(NamedTuple):
    bar: int
    fade: int = 0


class OwnLines:
    def __init__(self, session: Session, controls: Controls, decisions: Decisions) -> None:
        self._session, self._controls, self._decisions = session, controls, decisions
        self._fold = session.fold

    def takes(self, found: Statement) -> bool:
        """Whether it becomes a line. A transition that gates cannot imitate is left to Tidal."""
        name = (found.transition or "jump").split()[0]
        return found.kind == "channel" and (name in _WAITS or name.startswith(_CROSSFADES))

    def switches(self, code: str) -> bool:
        """Work the desk for `solo 1` and its kin, so that the screen knows why a line is silent."""
        match, desk = _SWITCH.fullmatch(code), self._fold.now.desk
        if match is None or (match[3] and f"d{match[3]}" not in self._fold.next.lines):
            return False
        on = desk.solo if match[2] == "solo" else desk.muted
        for channel in [f"d{match[3]}"] if match[3] else on:
            if (channel in on) == bool(match[1]):
                self._controls.toggle(Toggle("solo" if match[2] == "solo" else "mute", channel))
        return True

    def yield_to(self, found: Statement) -> None:
        """Tidal may now play things there that jamtui cannot see, so the co-pilot keeps off."""
        named = [token.text for token in scan(found.code) if re.fullmatch("d[1-9]", token.text)]
        self._lock([*named, *filter(None, [found.channel])], "your statement plays there")

    def write(self, statements: list[Statement], *, at_once: bool) -> None:
        session = self._session
        if self._fold.next.track is None:
            session.start_own_track()
        channels = {found.channel for found in statements}
        if at_once:
            session.sender.drop_trials(lambda trial: not channels.isdisjoint(trial.patch.lines))
        session.sender.end_trials(session.transport.earliest)
        self._decisions.cancel_unasked_retuning()
        steps, unreadable = [], []
        for found in statements:
            assert found.channel and found.expression is not None
            channel, code = found.channel, found.expression
            session.booking.make_way(channel)
            # Sent even if unchanged: a statement that jamtui cannot read may have replaced it.
            session.sender.forget(channel)
            bar, fade = self._arrival(found.transition)
            old, stops = self._fold.next.lines.get(channel), code.strip() == "silence"
            role = old.role if old and old.owner == "performer" else None
            line = Line(code, role, owner="performer", fade_in=Fade(bar, fade) if fade else None)
            move = Move("write", channel, "", None if stops else code, statement(channel, code))
            now = at_once and found.transition is None
            when = session.transport.at_once() if now else session.transport.on_bar(bar)
            steps.append((move, Patch({channel: None if stops else line}, fade=fade), when))
            unreadable += [channel] if self._is_unreadable(code) else []
        ledger = session.ledger
        ledger.write(*session.booking.moves(steps, ledger.new_card(), "human", "accepted"))
        self._lock(unreadable, "agents cannot read it")

    def _arrival(self, transition: str | None) -> _Arrival:
        """Tidal's own transitions would lose the line's gates and orbit."""
        earliest = self._session.transport.earliest
        name, _channel, *arguments = (transition or "jump 0").split()
        given = arguments and arguments[0].isdecimal()
        bars = min(_LONGEST_TRANSITION_BARS, int(arguments[0])) if given else _USUAL_TRANSITION_BARS
        if name.startswith(_CROSSFADES):
            return _Arrival(earliest, max(1, -(-bars // 2)))
        if name == "jumpMod":
            return _Arrival(earliest + -(earliest + self._fold.cycle_offset) % max(1, bars))
        return _Arrival(earliest + (0 if name == "jump" else bars))

    def _lock(self, channels: list[str], why: str) -> None:
        desk = self._fold.now.desk
        if newly := [channel for channel in dict.fromkeys(channels) if channel not in desk.locked]:
            locked = replace(desk, locked=(*desk.locked, *newly))
            self._session.set_desk(locked, f"{', '.join(newly)} is locked: {why}")

    def _is_unreadable(self, code: str) -> bool:
        from jamtui.pattern.names import known_names

        try:
            root = parse(code)
        except Unsupported:
            return True
        if isinstance(root, Opaque) or needs_its_column(code):
            return True
        blocks = (block for text in self._fold.definitions for block in split_blocks(text))
        defined = {name for block in blocks for found in block.statements for name in found.defines}
        redefined = defined.intersection(known_names())
        names = [node.name for node in walk(root) if isinstance(node, Name)]
        return any(name in redefined or _BEYOND_SOUND.fullmatch(name) for name in names) or any(
            isinstance(node, String) and node.text.startswith("midi") for node in walk(root)
        )
