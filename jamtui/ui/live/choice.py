"""Which card a key press means. It must always be the one that was read."""

import time
from collections.abc import Callable

from jamtui.engine.events import Card, View

READING_SECONDS = 0.4


class Choice:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.selected: int | None = None
        self._clock = clock
        self._cards: tuple[Card, ...] = ()
        self._decided: dict[int, bool] = {}
        """Cards still on the table that have had their answer, and whether it was yes."""
        self._by_hand = False
        self._dealt = False
        self._ready_at = 0.0

    @property
    def card(self) -> Card | None:
        return next((card for card in self._cards if card.id == self.selected), None)

    @property
    def open_card(self) -> Card | None:
        """The selected card, if it can still be decided."""
        card = self.card
        return card if card and self._is_open(card) else None

    @property
    def was_read(self) -> bool:
        return self._clock() >= self._ready_at

    def wait_to_be_read(self) -> None:
        self._ready_at = self._clock() + READING_SECONDS

    def decide(self, card: int, *, accepted: bool) -> None:
        self._decided[card] = accepted

    def pick(self, card: int) -> None:
        self.selected, self._by_hand, self._ready_at = card, True, 0.0

    def step(self, steps: int) -> None:
        """To the next open card that way, round the end."""
        ids = [card.id for card in self._cards]
        here = ids.index(self.selected) if self.selected in ids else 0
        for distance in range(1, len(ids) + 1):
            card = self._cards[(here + steps * distance) % len(ids)]
            if self._is_open(card):
                self.pick(card.id)
                return

    def update(self, view: View) -> None:
        before = self.selected
        place = next((i for i, card in enumerate(self._cards) if card.id == before), 0)
        answer = None if before is None else self._decided.get(before)
        self._cards = view.cards
        self._decided = {c.id: self._decided[c.id] for c in view.cards if c.id in self._decided}
        if not self._stays(view, decided=answer is not None):
            self.selected = self._successor(view, place if answer is False else 0)
            self._by_hand = False
        # After their own decision the performer expects the next card, and may be quick.
        if self.selected != before and answer is None and self._dealt:
            self.wait_to_be_read()
        self._dealt = self._dealt or bool(view.cards)

    def _stays(self, view: View, *, decided: bool) -> bool:
        card = self.card
        if card is None or (card.withdrawn and (decided or view.mode == "auto")):
            return False
        return view.mode == "ask" or self._by_hand or decided or view.countdown is None

    def _successor(self, view: View, place: int) -> int | None:
        cards = view.cards[place:] + view.cards[:place]
        ids = [card.id for card in cards if self._is_open(card)]
        if view.countdown and view.countdown[0] in ids:
            return view.countdown[0]
        return ids[0] if ids else None

    def _is_open(self, card: Card) -> bool:
        return not card.withdrawn and card.id not in self._decided
