"""Replay's sound in a process of its own: scores on its input, its clock on its output."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from queue import Empty, SimpleQueue
from typing import IO

import msgspec

from jamtui.config.settings import Settings
from jamtui.engine import pipes
from jamtui.engine.events import Pulse
from jamtui.engine.playback import Deck, Score
from jamtui.errors import JamError
from jamtui.sound.player import Answer, Dropped, Notice, Report

TICK_SECONDS = 0.05
STATUS_SECONDS = 0.25


class Status(msgspec.Struct, frozen=True, kw_only=True):
    take: int = 0
    pulse: Pulse | None = None
    player: str = ""
    dirt: str = ""
    trouble: str = ""
    ended: bool = False


class Playback:
    """The screen's end. `listener` is called from another thread."""

    def __init__(self, settings: Settings, listener: Callable[[Status], object]) -> None:
        self._process = pipes.start_module(__name__)
        self._outgoing: SimpleQueue[Settings | Score | None] = SimpleQueue()
        self._outgoing.put(settings)
        # The child takes a moment to start reading, and a key must not wait for that.
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, args=(listener,), daemon=True).start()

    def play(self, score: Score) -> None:
        self._outgoing.put(score)

    def close(self) -> None:
        self._outgoing.put(None)
        pipes.wait_or_kill(self._process)

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stream:
            for value in iter(self._outgoing.get, None):
                pipes.send(stream, value)

    def _read(self, listener: Callable[[Status], object]) -> None:
        assert self._process.stdout
        status = Status()
        with self._process.stdout as stream:
            for status in pipes.received(stream, Status):
                listener(status)
        if not status.ended:
            listener(Status(trouble="the sound stopped unexpectedly", ended=True))


def _trouble(report: Report) -> str:
    match report:
        case Notice(level="warning" | "error", text=text) | Answer(error=str(text)):
            return text
        case Dropped():
            return f"{report.channel}: {report.why}"
    return ""


def _serve(settings: Settings, scores: Iterable[Score], out: IO[bytes]) -> None:
    from jamtui.sound.choice import open_player
    from jamtui.sound.dirt import connect_dirt

    inbox: SimpleQueue[Score | Report | None] = SimpleQueue()

    def listen() -> None:
        try:
            for score in scores:
                inbox.put(score)
        finally:
            inbox.put(None)

    threading.Thread(target=listen, daemon=True).start()
    with ExitStack() as stack:
        dirt = stack.enter_context(closing(connect_dirt(settings.dirt, inbox.put)))
        player = stack.enter_context(closing(open_player(settings.tidal, dirt.address, inbox.put)))
        deck, told_at, told_take = Deck(player, dirt), 0.0, 0
        while True:
            trouble = ""
            with suppress(Empty):
                if (arrived := inbox.get(timeout=TICK_SECONDS)) is None:
                    return
                if isinstance(arrived, Score):
                    deck.score = arrived
                else:
                    trouble = _trouble(arrived)
            # While a key is held down, only the last of its scores is worth playing.
            if inbox.empty():
                deck.tick()
            if trouble or deck.take != told_take or time.time() > told_at + STATUS_SECONDS:
                (position, speed), told_at, told_take = deck.clock(), time.time(), deck.take
                pulse = Pulse(position=position, time=told_at, bars_per_second=speed)
                rig = {"player": player.label, "dirt": dirt.label, "trouble": trouble}
                pipes.send(out, Status(take=deck.take, pulse=pulse, ended=False, **rig))


def main() -> None:
    lines, out = pipes.own_streams()
    settings, trouble = msgspec.json.decode(lines.readline(), type=Settings), ""
    try:
        _serve(settings, pipes.received(lines, Score), out)
    except JamError as error:
        trouble = str(error)
    pipes.send(out, Status(trouble=trouble, ended=True))
    os._exit(0)


if __name__ == "__main__":
    main()
