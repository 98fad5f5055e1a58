"""The editor's two uses: changing a card before it plays, and writing one's own Tidal."""

from typing import TYPE_CHECKING

from jamtui.engine import commands as c
from jamtui.engine.events import Card, LineChange, Reply
from jamtui.text import one_line
from jamtui.ui.code import folded, head_of, highlighted, place_to_edit
from jamtui.ui.rows import inked
from jamtui.ui.widgets.editor import Editor

if TYPE_CHECKING:
    from jamtui.ui.live.app import LiveApp


class Editing:
    def __init__(self, app: "LiveApp") -> None:
        self._app = app
        self.editor = Editor(app.session.history)
        self.is_open = False
        self._card: tuple[Card, str] | None = None
        """The card being edited, and which of its channels."""
        self._opened_with = ""
        self._ticket: int | None = None

    async def edit_card(self) -> None:
        from jamtui.ui.picker import Option, Picker

        if not (card := self._app.deciding.card()):
            return
        changes = [change for change in card.changes if change.after is not None]
        if not changes:
            self._app.say("this card has no code to edit")
        elif len(changes) == 1:
            await self._edit(card, changes[0])
        else:
            self._app.send(c.Editing(open=True))
            options = [
                Option(change, folded(highlighted(f"{head_of(change.channel)}{change.after}")))
                for change in changes
            ]
            await self._app.open(
                Picker("edit which line?", options),
                lambda change: self._edit(card, change),
                lambda: self._app.send(c.Editing(open=False)),
            )

    async def write_line(self) -> None:
        channel = self._app.lines.selected or "d1"
        line = self._app.view.next.lines.get(channel)
        await self.write(head_of(channel) + (line.code if line else ""))

    async def write(self, text: str = "") -> None:
        if not self.is_open:
            await self._open("your own code", text, len(text), None)

    def send(self) -> None:
        if not self.is_open or not (code := self.editor.area.text).strip():
            return
        if self._card is None:
            self._ticket = self._app.session.client.ticket()
            self._app.send(c.Evaluate(self._ticket, code))
        elif self._ticket is not None:
            return
        elif any(now.id == self._card[0].id and not now.withdrawn for now in self._app.view.cards):
            self._ticket = self._app.session.client.ticket()
            self._app.send(c.Edit(self._ticket, self._card[0].id, self._card[1], code))
        else:
            self._card = None
            told = "! the card has gone; send again to play this as a line of your own"
            self.editor.tell(inked(told, "warning"))
            return
        self.editor.remember()
        self.editor.tell(inked("sending…", "muted"))

    def answered(self, reply: Reply) -> None:
        if reply.ticket != self._ticket:
            return
        self._ticket = None
        if not self.is_open:
            self._app.say(f"✗ {reply.error}" if reply.error else "", "error")
        elif reply.error:
            self.editor.tell(inked(f"✗ {one_line(reply.error)}", "error"))
        elif self._card:
            self._app.deciding.decided(self._card[0], accepted=True)
            self.leave()
        else:
            self.editor.tell(inked("✓ sent  ", "good") + inked(one_line(reply.output)))

    def leave(self) -> None:
        if self.is_open:
            self.keep_draft()
            self.is_open = False
            self.editor.close()
            self._app.send(c.Editing(open=False))
            self._app.show()
            self._app.dialog_closed()

    def keep_draft(self) -> None:
        if self.is_open and self.editor.area.text != self._opened_with:
            self.editor.remember()

    def recall(self, steps: int) -> None:
        if self.is_open:
            self.editor.recall(steps)

    def complete(self) -> None:
        if self.is_open:
            self.editor.complete()

    async def _edit(self, card: Card, change: LineChange) -> None:
        head, after = head_of(change.channel), change.after or ""
        cursor = place_to_edit(change.before, after)
        self._app.lines.selected = change.channel
        title = f"edit {card.subject}: {card.verb}"
        await self._open(title, head + after, len(head) + cursor, (card, change.channel))

    async def _open(
        self, title: str, text: str, cursor: int, card: tuple[Card, str] | None
    ) -> None:
        self._app.send(c.Editing(open=True))
        self._card, self._opened_with, self._ticket = card, text, None
        await self.editor.open(title, text, cursor)
        self.is_open = True
        self._app.say("")
        self._app.show()
