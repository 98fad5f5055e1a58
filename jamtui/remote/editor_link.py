"""jamtui's end of the editor link: what an editor evaluates goes to the engine, and is answered."""

import secrets
import threading
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener, answer_challenge, deliver_challenge
from queue import SimpleQueue

import msgspec

from jamtui.engine.client import EngineClient
from jamtui.engine.commands import Evaluate, Note
from jamtui.engine.events import AnyEvent, Ended, Reply
from jamtui.remote import rendezvous


class EditorLink:
    def __init__(self, client: EngineClient) -> None:
        self._client, self._key = client, secrets.token_bytes(32)
        # A socket in a folder of its own that only this user can enter, or a named pipe.
        self._listener = Listener(backlog=8)
        self._greeted = False
        self._address = str(self._listener.address)
        rendezvous.announce(self._address, self._key)
        threading.Thread(target=self._accept, name="editor-link", daemon=True).start()

    def close(self) -> None:
        rendezvous.withdraw(self._address)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                editor = self._listener.accept()
                threading.Thread(target=self._serve, args=(editor,), daemon=True).start()

    def _serve(self, editor: Connection) -> None:
        with editor, suppress(OSError, EOFError, AuthenticationError, AssertionError):
            # Done here and not by the listener, so that a silent caller holds up nobody else.
            deliver_challenge(editor, self._key)
            answer_challenge(editor, self._key)
            if not self._greeted:
                self._greeted = True
                self._client.send(Note("Editor", "an editor has joined"))
            while True:
                code = editor.recv_bytes(rendezvous.MAX_MESSAGE_BYTES).decode(errors="replace")
                editor.send_bytes(msgspec.json.encode(self._evaluate(code)))

    def _evaluate(self, code: str) -> Reply:
        ticket = self._client.ticket()
        replies: SimpleQueue[Reply] = SimpleQueue()

        def listen(event: AnyEvent) -> None:
            if isinstance(event, Reply) and event.ticket == ticket:
                replies.put(event)
            elif isinstance(event, Ended):
                replies.put(Reply(ticket=ticket, error="the set has ended"))

        unsubscribe = self._client.subscribe(listen)
        self._client.send(Evaluate(ticket, code, at_once=True))
        try:
            return replies.get()
        finally:
            unsubscribe()
