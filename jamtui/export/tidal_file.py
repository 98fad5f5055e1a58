"""A set as a .tidal file: a block for each step, in order, under its reason."""

import math
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from textwrap import indent

from msgspec.structs import replace

from jamtui.engine.consent import unvouched_in_scenes
from jamtui.music.mixer import mix_of
from jamtui.music.program import Line, Scene
from jamtui.music.rewrite import number, statement
from jamtui.sets.step import Step, track_facts
from jamtui.sound.schedule import Voice, gated
from jamtui.text import counted, one_line, printable

_OPENING = """\
-- Fire the blocks in order, each on or near its bar. One cycle is one bar.
-- For the jam_ sounds, give SuperDirt the line that `jamtui doctor` prints."""
_WITHHELD = "-- jamtui cannot vouch for this Haskell. Read it before you uncomment it:"


class TidalFile:
    """Without `trust`, code that goes beyond the known, pure functions is left in comments."""

    def __init__(self, title: str, steps: Sequence[Step], *, trust: bool = False) -> None:
        self._trust = trust
        self._withheld: list[str] = []
        self._defined: tuple[str, ...] = ()
        self._playing: dict[str, str] = {}
        self._tempo = ""
        self._reset_at: int | None = None
        blocks = [f"{_comment(title)}\n{_OPENING}"]
        for step in steps:
            blocks += self._blocks(step, opens_track=step is steps[0] or step.starts_track)
        self.text = "\n\n".join([*blocks, "hush"]) + "\n"

    @property
    def warnings(self) -> list[str]:
        count = counted(len(set(self._withheld)), "statement")
        told = f"left {count} of unknown Haskell in comments; --trust writes them as code"
        return [told] if self._withheld else []

    def _blocks(self, step: Step, *, opens_track: bool) -> Iterator[str]:
        track = step.scene.track
        if opens_track and track:
            yield _comment(f"═══ {step.track}. {track.title} · {track_facts(track)}")
        for code in _run_since(self._defined, step.definitions):
            yield printable(code) if self._trust else self._withhold(code)
        self._defined = step.definitions
        comments = list(map(_comment, _reasons(step, opens_track=opens_track)))
        statements = list(self._clock(step, opens_track=opens_track))
        for channel, code, is_vouched in self._changes(step):
            if is_vouched or self._trust:
                statements.append(code)
                continue
            comments.append(self._withhold(code))
            # The line before it must not play on in its place.
            if _is_vouched(channel, "silence"):
                statements.append(statement(channel, "silence"))
        if len(statements) > 1:
            statements = ["do", *(indent(code, "  ") for code in statements)]
        yield "\n".join([*comments, *statements])

    def _clock(self, step: Step, *, opens_track: bool) -> Iterator[str]:
        if track := step.scene.track:
            tempo = f"setcps ({number(track.bpm)}/60/{number(track.quarters)})"
            if tempo != self._tempo:
                self._tempo = tempo
                yield tempo
        if opens_track and step.scene.plan:
            # Its progression and its sweeps count from the track's first bar.
            self._reset_at = step.bar
            yield "resetCycles"

    def _changes(self, step: Step) -> Iterator[tuple[str, str, bool]]:
        """A line is stated again when the mixer changes it, as it does when the kick stops."""
        scene, heard = step.scene, step.scene.heard()
        # The same text, fired again, takes up what has been defined since.
        fired = {move.channel for move, _, _ in step.played() if move.op == "write"} & set(heard)
        before = self._playing
        self._playing = {c: _mixed(c, scene, self._in_place(line)) for c, line in heard.items()}
        for channel in sorted(before | self._playing):
            if channel in fired or before.get(channel) != self._playing.get(channel):
                code = heard[channel].code if channel in heard else "silence"
                text = self._playing.get(channel) or statement(channel, code)
                yield channel, text, _is_vouched(channel, code)

    def _in_place(self, line: Line) -> Line:
        """A line that was taken over, or kept from another track, counts from another bar."""
        if line.origin is None or self._reset_at is None or line.origin == self._reset_at:
            return line
        return replace(line, code=f"rotL {number(self._reset_at - line.origin)} $ {line.code}")

    def _withhold(self, code: str) -> str:
        self._withheld.append(code)
        return "\n".join([_WITHHELD, *(f"--   {row}" for row in printable(code).split("\n"))])


def _run_since(before: Sequence[str], now: Sequence[str]) -> Iterator[str]:
    """Both are in the order last run, so one that was run again has moved to the end."""
    earlier = iter(before)
    return dropwhile(lambda code: code in earlier, now)


def _is_vouched(channel: str, code: str) -> bool:
    return not any(unvouched_in_scenes([Scene(lines={channel: Line(code)})]))


def _mixed(channel: str, scene: Scene, line: Line) -> str:
    # A blank row would end the block, and one with no indent would start a statement.
    first, *rest = [
        row for row in printable(line.code).expandtabs().split("\n") if row.strip()
    ] or [""]
    margin = "" if all(row.startswith(" ") for row in rest) else "  "
    [mixed] = gated([(-math.inf, Voice("", mix=mix_of(scene, line)))])
    trim = mixed.removeprefix("()")
    rows = [first, *(margin + row for row in rest), *([f" {trim}"] if trim else [])]
    return statement(channel, "\n".join(rows))


def _reasons(step: Step, *, opens_track: bool) -> Iterator[str]:
    scene = step.scene
    turns = scene.plan and (opens_track or scene.progress.section != step.before.progress.section)
    yield f"bar {step.bar}{f', {scene.phase}' if turns else ''}: {step.words}"
    yield from (f"{channel}: {reason}" for channel, reason in step.reasons.items())
    yield from (f"bookmark {bookmark.label}" for bookmark in step.bookmarks)


def _comment(text: str) -> str:
    return f"-- {one_line(text)}"
