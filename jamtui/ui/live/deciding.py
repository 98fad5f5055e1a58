"""What the performer does with cards, on the table and in the queue."""

from typing import TYPE_CHECKING

from jamtui.engine import commands as c
from jamtui.engine.events import Card, Queued

if TYPE_CHECKING:
    from jamtui.ui.live.app import LiveApp


class Deciding:
    def __init__(self, app: "LiveApp") -> None:
        self._app = app
        self._choice = app.session.choice

    def card(self) -> Card | None:
        """The card that a key is for. If it is hidden or withdrawn, the performer is told."""
        if not self._app.cards.display:
            self._app.say("the cards are not in view", "warning")
            return None
        if self._choice.card and self._choice.card.withdrawn:
            keys = self._app.keymap.label("card_up", "card_down")
            self._app.say(f"that card was withdrawn; {keys} chooses another", "warning")
        return self._choice.open_card

    def accept(self) -> None:
        if card := self.card():
            if not self._choice.was_read:
                self._app.say("that was too soon to have read the card; press again")
                return
            self._app.send(c.Accept(card.id))
            self.decided(card, accepted=True)

    def reject(self) -> None:
        if self._choice.card and self._choice.card.withdrawn:
            self.choose(1)
        elif card := self.card():
            self._app.send(c.Reject(card.id))
            self.decided(card, accepted=False)

    def decided(self, card: Card, *, accepted: bool) -> None:
        """An accepted card's line is selected, so that cancel, thumbs and explain mean it."""
        self._choice.decide(card.id, accepted=accepted)
        if accepted and card.changes:
            self._app.lines.selected = card.changes[0].channel
        self._app.first_run.advance()
        self._app.say("")

    def try_card(self) -> None:
        if card := self.card():
            self._app.send(c.Try(card.id))

    def choose(self, steps: int) -> None:
        self._choice.step(steps)
        self._app.show()

    def switch_mode(self) -> None:
        self._app.send(c.SetMode("auto" if self._app.view.mode == "ask" else "ask"))

    def undo(self) -> None:
        # The view may be a key press behind, so the engine decides whether there is anything.
        self._app.send(c.Undo())
        self._app.say(f"undo: {self._app.view.undo}" if self._app.view.undo else "nothing to undo")

    def redo(self) -> None:
        self._app.send(c.Redo())
        self._app.say(f"redo: {self._app.view.redo}" if self._app.view.redo else "nothing to redo")

    def cancel(self) -> None:
        if queued := self._queued():
            self._app.send(c.Cancel(queued.card))

    def retime(self, steps: int) -> None:
        if queued := self._queued():
            self._app.send(c.Retime(queued.card, steps))

    def _queued(self) -> Queued | None:
        """The queued card on the selected line, or else the last one."""
        queue = self._app.view.queue
        here = [queued for queued in queue if self._app.lines.selected in queued.channels]
        if not queue:
            self._app.say("nothing is queued")
        elif not (queued := (here or queue)[-1]).movable:
            self._app.say(f"too late: Tidal already has bar {queued.bar}; undo it", "warning")
        else:
            return queued
        return None
