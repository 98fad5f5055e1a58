"""The audience page: read-only, on loopback, for a projector or OBS."""

import json
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from jamtui.engine.client import EngineClient
from jamtui.errors import JamError
from jamtui.remote.audience_state import AudienceState

REFRESH_SECONDS = 0.08

_FOLDER = Path(__file__).parent / "page"
_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}


class AudiencePage(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, client: EngineClient, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise JamError(
                f"cannot serve the audience page on port {port}: {error.strerror}; "
                "choose another with --audience"
            ) from error
        self.state, self.closing = AudienceState(client), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, name="audience", daemon=True).start()

    def close(self) -> None:
        self.closing.set()
        self.state.close()
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that goes away is no news, and the terminal belongs to the screen."""


class _Handler(BaseHTTPRequestHandler):
    server: AudiencePage

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        # Another site's name pointed at this computer must not get to read the page.
        if urlsplit(f"//{self.headers.get('Host', '')}").hostname not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif path == "/events":
            self._begin("text/event-stream")
            with suppress(OSError):
                self._stream()
        elif path in _FILES:
            name, kind = _FILES[path]
            self._begin(kind)
            self.wfile.write((_FOLDER / name).read_bytes())
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal belongs to the screen."""

    def _begin(self, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Security-Policy", "default-src 'self'; img-src data:")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def _stream(self) -> None:
        sent = None
        while not self.server.closing.is_set():
            if (state := self.server.state.now()) != sent:
                self.wfile.write(f"data: {json.dumps(state)}\n\n".encode())
                sent = state
            self.server.closing.wait(REFRESH_SECONDS)
