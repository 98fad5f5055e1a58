"""A threaded loopback HTTP server that can be slow, or fail, on cue."""

import json
import select
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    path: str
    headers: dict
    body: dict | None
    hung_up: threading.Event = field(default_factory=threading.Event)
    """Set if the client left before the whole answer was written."""

    @property
    def key(self):
        bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
        return bearer or self.headers.get("x-api-key", "")


@dataclass
class Response:
    status: int
    body: dict | str | bytes
    headers: dict = field(default_factory=dict)

    def encoded(self):
        body = json.dumps(self.body) if isinstance(self.body, dict) else self.body
        return body.encode() if isinstance(body, str) else body


class LoopbackServer:
    """Use it in a `with`. Each POST takes the next of `script`, and then `always`.

    Those are names of misbehaviours, or None for a good answer. `delay` slows every answer.
    """

    MISBEHAVIOURS = (
        "late", "hung", "trickling", "dropped", "401", "429", "529", "huge error", "html",
        "redirect",
    )  # fmt: skip

    def __init__(self, *, script=(), always=None, delay=0.0, late_by=5.0, retry_after=30, port=0):
        self.script = deque(script)
        self.always = always
        self.delay = delay
        self.late_by = late_by
        self.retry_after = retry_after
        self.calls = []
        """The POSTs so far."""
        self.gets = []
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def get(self, call):
        raise NotImplementedError

    def post(self, call, misbehaviour):
        raise NotImplementedError

    def error(self, status, message):
        raise NotImplementedError

    def _respond(self, call, misbehaviour):
        assert misbehaviour in (None, *self.MISBEHAVIOURS), f"cannot do {misbehaviour!r}"
        match misbehaviour:
            case "401":
                return self.error(401, f"invalid key: {call.key}")
            case "429":
                response = self.error(429, "too many requests")
                response.headers["retry-after"] = str(self.retry_after)
                return response
            case "529":
                return self.error(529, "Overloaded")
            case "huge error":
                return self.error(500, "x" * 10_000_000)
            case "html":
                return Response(200, "<html>Sign in</html>", {"content-type": "text/html"})
            case "redirect":
                return Response(307, "", {"location": f"{self.url}/elsewhere"})
        return self.post(call, misbehaviour)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_GET(self):
        call = self._call(None)
        self.server.owner.gets.append(call)
        self._send(self.server.owner.get(call), None)

    def do_POST(self):
        owner = self.server.owner
        call = self._call(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        owner.calls.append(call)
        misbehaviour = owner.script.popleft() if owner.script else owner.always
        try:
            self._wait({"late": owner.late_by, "hung": 3600}.get(misbehaviour, owner.delay))
            self._send(owner._respond(call, misbehaviour), misbehaviour)
        except ConnectionError:
            call.hung_up.set()
            raise

    def _call(self, body):
        return Call(self.path, {name.lower(): text for name, text in self.headers.items()}, body)

    def _wait(self, seconds):
        for _ in range(round(seconds / 0.05)):
            has_left = select.select([self.connection], [], [], 0.05)[0]
            if has_left or self.server.owner._closing.is_set():
                raise ConnectionAbortedError

    def _send(self, response, misbehaviour):
        data = response.encoded()
        self.send_response(response.status)
        headers = {"content-type": "application/json", "content-length": len(data)}
        for name, value in (headers | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if misbehaviour == "dropped":
            self.wfile.write(data[: len(data) // 2])
            self.close_connection = True
        elif misbehaviour == "trickling":
            for byte in data:
                self.wfile.write(bytes([byte]))
                self._wait(0.1)
        else:
            self.wfile.write(data)
