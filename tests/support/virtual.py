"""A set on the virtual clock, with everything that the engine told its clients."""

import itertools
from pathlib import Path

import msgspec

from jamtui.config.settings import Settings
from jamtui.engine import commands as c
from jamtui.engine.events import Reply
from jamtui.engine.setup import Setup
from jamtui.engine.virtual import VirtualSet
from jamtui.engine.watching import Watcher
from jamtui.pattern.query import onsets
from jamtui.sets.journal import read_journal
from jamtui.sets.records import Noted, Record


def setup_for(journal, *, seed=1, settings=None, **fields):
    settings = msgspec.convert(settings or {}, Settings)
    return Setup(settings=settings, seed=seed, journal=str(journal), remember=False, **fields)


class Rehearsal(VirtualSet):
    """`settings` is what a config file would hold; other keywords go to `Setup`."""

    def __init__(self, journal, **setup):
        self.events, self.path = [], Path(journal)
        self._tickets = itertools.count(1)
        super().__init__(setup_for(journal, **setup), self.events.append)

    @property
    def view(self):
        return Watcher(self.engine).view()

    @property
    def cards(self):
        return [card for card in self.view.cards if not card.withdrawn]

    @property
    def bar(self):
        return int(self.fold.position)

    def small_card(self):
        """A card that changes one line that is playing."""
        return next(
            card
            for card in self.cards
            if card.odds is not None and all(ch.before and ch.after for ch in card.changes)
        )

    def accept(self, card=None):
        card = card or self.cards[0]
        self.send(c.Accept(card.id))
        return card

    def land(self):
        while self.fold.queue:
            self.run(0.5)

    def play_until(self, phase):
        """In Auto, up to the first bar of a phase, and then back to Ask."""
        self.send(c.SetMode("auto"))
        for _ in range(2000):
            if self.fold.next.plan and self.fold.next.phase == phase:
                self.send(c.SetMode("ask"))
                return self.land()
            self.run(0.5)
        raise AssertionError(f"never reached the {phase}: {self.notes()}")

    def evaluate(self, code, **options):
        return self._replied(lambda ticket: c.Evaluate(ticket, code, **options))

    def edit(self, card, channel, code):
        return self._replied(lambda ticket: c.Edit(ticket, card.id, channel, code))

    def records(self, kind=Record):
        return [record for record in read_journal(self.path) if isinstance(record, kind)]

    def notes(self, level=None):
        return [e.text for e in self.events if isinstance(e, Noted) and level in (None, e.level)]

    def sounding(self, channel, bar):
        """The events that the player now holds for a channel in a bar."""
        expression, cycle = self.player.playing.get(channel), bar + self.fold.cycle_offset
        return onsets(expression, cycle, cycle + 1) if expression else []

    def _replied(self, command):
        ticket = next(self._tickets)
        self.send(command(ticket))
        return next(e for e in self.events if isinstance(e, Reply) and e.ticket == ticket)
