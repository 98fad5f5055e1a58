"""The engine's process on the virtual clock, for running a day through the real screen."""

import time

from jamtui.engine import host
from jamtui.engine.virtual import VirtualSet
from jamtui.engine.watching import Watcher

SECONDS_A_BAR = 0.004
"""Leaves the screen time to draw."""


def serve(setup, inbox, outbox):
    virtual = VirtualSet(setup, outbox.tell)
    watcher = Watcher(virtual.engine)
    while virtual.engine.ended is None:
        while not inbox.empty():
            virtual.send(inbox.get())
        virtual.run(1)
        watcher.publish()
        time.sleep(SECONDS_A_BAR)
    virtual.close()
    return virtual.engine.ended


host.serve = serve
host.main()
