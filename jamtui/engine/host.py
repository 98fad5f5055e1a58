"""The engine's own process, on the real clock: commands on its input, events on its output."""

import gc
import os
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from queue import Empty, SimpleQueue
from typing import BinaryIO

import msgspec

from jamtui.engine import pipes
from jamtui.engine.commands import AnyCommand, Command, Quit
from jamtui.engine.events import AnyEvent, Ended, Levels, Pulse
from jamtui.engine.setup import Setup
from jamtui.errors import JamError
from jamtui.sound.choice import open_player
from jamtui.sound.dirt import connect_dirt
from jamtui.sound.player import Report

TICK_SECONDS = 0.02
SWITCH_SECONDS = 0.001
"""While another thread is busy, the scheduler waits this long after each event that it sends."""
BACKED_UP = 200
"""With this many events unread the client has stalled, and passing ones are left out."""

Inbox = SimpleQueue[AnyCommand | Report]


class Outbox:
    """Writes on a thread of its own, so that a stalled client cannot hold up the music."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._events: SimpleQueue[AnyEvent] = SimpleQueue()
        self._thread = threading.Thread(target=self._write, name="events", daemon=True)
        self._thread.start()

    def tell(self, event: AnyEvent) -> None:
        if not (isinstance(event, Pulse | Levels) and self._events.qsize() > BACKED_UP):
            self._events.put(event)

    def finish(self, ended: Ended) -> None:
        self._events.put(ended)
        self._thread.join(timeout=2)

    def _write(self) -> None:
        event = None
        while not isinstance(event, Ended):
            event = self._events.get()
            with suppress(OSError):
                pipes.send(self._stream, event)


def _read_commands(stream: BinaryIO, inbox: Inbox) -> None:
    decoder: msgspec.json.Decoder[AnyCommand] = msgspec.json.Decoder(AnyCommand)
    for line in stream:
        with suppress(msgspec.DecodeError):
            inbox.put(decoder.decode(line))
    # The input ends when the client does, however it dies.
    inbox.put(Quit())


def serve(setup: Setup, inbox: Inbox, outbox: Outbox) -> Ended:
    settings = setup.settings
    # With the performer's own rig, a silent switch to something else would be worse than waiting.
    own_rig = settings.tidal.boot or settings.tidal.player.startswith("tmux:")
    fall_back = not (own_rig or settings.screen.stage)
    with ExitStack() as stack:
        dirt = stack.enter_context(
            closing(connect_dirt(settings.dirt, inbox.put, fall_back=fall_back))
        )
        player = open_player(settings.tidal, dirt.address, inbox.put, fall_back=fall_back)
        stack.callback(player.close)
        # Imported only now, so that it loads while the sound boots.
        from jamtui.engine.assembly import assemble
        from jamtui.engine.watching import Watcher

        engine = assemble(setup, player, dirt, time.monotonic, outbox.tell)
        stack.callback(engine.close)
        watcher = Watcher(engine)
        gc.freeze()
        while engine.ended is None:
            if engine.agents.models.is_warming:
                # A full collection over what an SDK loads would stop the scheduler for 0.1 s.
                gc.freeze()
            engine.tick()
            with engine.guard("the view"):
                watcher.publish()
            with suppress(Empty):
                arrived = inbox.get(timeout=TICK_SECONDS)
                engine.keep_time()
                if isinstance(arrived, Command):
                    engine.handle(arrived)
                else:
                    engine.hear(arrived)
        return engine.ended


def main() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    commands, out = pipes.own_streams()
    outbox = Outbox(out)
    setup = msgspec.json.decode(commands.readline(), type=Setup)
    inbox: Inbox = SimpleQueue()
    threading.Thread(target=_read_commands, args=(commands, inbox), daemon=True).start()
    try:
        ended = serve(setup, inbox, outbox)
    except JamError as error:
        ended = Ended(error=str(error), exit_code=error.exit_code)
    except Exception as error:  # noqa: BLE001 - the client shows it as one line
        ended = Ended(error=f"the engine failed ({error!r}); --resume carries on", exit_code=1)
    outbox.finish(ended)
    os._exit(0)


if __name__ == "__main__":
    main()
