"""A player wired to a listener, with everything that it reports."""

import itertools
import math
from contextlib import ExitStack, contextmanager

import psutil

from jamtui.config.settings import TidalSettings
from jamtui.sound.choice import open_player
from jamtui.sound.player import Answer, Dropped, Notice
from tests.support.osc_listener import OscListener
from tests.support.tidal_pane import GHCI, TidalPane
from tests.support.waiting import until


class Rig:
    def __init__(self, listener, pane=None, *, fall_back=True, **settings):
        self.listener, self.pane = listener, pane
        self.reports = []
        self._tickets = itertools.count(1)
        self.player = open_player(
            TidalSettings(**{"ghci": GHCI} | settings),
            listener.address,
            self.reports.append,
            fall_back=fall_back,
        )

    def ready(self):
        try:
            return until(self.player.reading, 60, "the clock")
        except AssertionError as error:
            raise AssertionError(self.reports) from error

    def next_cycle(self):
        return math.floor(self.player.reading().horizon) + 1

    def wait_until_cycle(self, cycle):
        until(lambda: self.player.reading().cycle >= cycle, what=f"cycle {cycle}")

    def evaluate(self, statement):
        return self._answer(self.player.evaluate, statement)

    def check(self, expression):
        return self._answer(self.player.check, expression)

    def of_kind(self, kind):
        return [report for report in list(self.reports) if isinstance(report, kind)]

    def dropped(self):
        return until(lambda: self.of_kind(Dropped), what="a dropped line")

    def notice(self, words):
        return until(lambda: [n for n in self.of_kind(Notice) if words in n.text], what=words)[0]

    def _answer(self, method, source):
        ticket = next(self._tickets)
        method(ticket, source)
        return until(lambda: [a for a in self.of_kind(Answer) if a.ticket == ticket], 60, source)[0]


@contextmanager
def rigged(player, monkeypatch=None, **settings):
    """`player` is a setting, or `tmux` for a new pane, which needs `monkeypatch`."""
    with ExitStack() as stack:
        listener, pane = stack.enter_context(OscListener()), None
        if player == "tmux":
            pane = stack.enter_context(TidalPane(listener.port))
            pane.choose(monkeypatch)
            player = f"tmux:{pane.name}"
        rig = Rig(listener, pane, player=player, **settings)
        stack.callback(rig.player.close)
        yield rig


def ghcis_under(pid=None):
    children = psutil.Process(pid).children(recursive=True)
    return [child for child in children if child.name().startswith("ghc")]
