"""Any action by OSC, as `/jamtui/accept`, from this computer only."""

import threading
from collections.abc import Callable

from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer

from jamtui.errors import JamError

PREFIX = "/jamtui/"


class OscControl:
    def __init__(self, port: int, act: Callable[[str], None]) -> None:
        self._act = act
        dispatcher = Dispatcher()
        dispatcher.set_default_handler(self._hear)
        try:
            self._server = BlockingOSCUDPServer(("127.0.0.1", port), dispatcher)
        except OSError as error:
            raise JamError(
                f"cannot listen for OSC on port {port}: {error.strerror}; "
                "set another `remote.osc_port`"
            ) from error
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, name="osc", daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _hear(self, address: str, *values: object) -> None:
        # A button sends 1 when pressed and 0 when let go.
        if address.startswith(PREFIX) and values[:1] != (0,):
            self._act(address.removeprefix(PREFIX))
