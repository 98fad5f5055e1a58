"""HTTP for every provider: addresses, clients made off the event loop, bounded bodies."""

import asyncio
import ipaddress
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from urllib.parse import SplitResult, urlsplit

from jamtui.agents.providers.faults import Abandoned, http_fault
from jamtui.errors import UsageError

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

MAX_REPLY_BYTES = 256_000
# A compressed body could swell past the limit before it is counted.
UNCOMPRESSED = {"Accept-Encoding": "identity"}


class LazyClient(Generic[T]):
    """An HTTP client, which is slow to import and to build: made once, in a thread."""

    def __init__(self, build: Callable[[], T]) -> None:
        self._build = build
        self._lock = threading.Lock()
        self.built: T | None = None

    async def get(self) -> T:
        return self.built or await asyncio.to_thread(self._build_once)

    def _build_once(self) -> T:
        import anyio

        anyio.run(anyio.sleep, 0)  # Else the first request loads anyio's backend, on the loop.
        with self._lock:
            self.built = self.built or self._build()
            return self.built


def parse_address(address: str, example: str) -> SplitResult:
    """The address is never repeated in an error, since a wrong one may hold a key."""
    try:
        url = urlsplit(address.strip())
        sound = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise UsageError(f"that is not a server's address; write it like {example}")
    if "@" in url.netloc or url.query:
        raise UsageError("an address may hold no password or query; keys go in the environment")
    return url._replace(path=url.path.rstrip("/"))


def is_loopback(url: SplitResult) -> bool:
    try:
        return ipaddress.ip_address(url.hostname or "").is_loopback
    except ValueError:
        return url.hostname == "localhost"


def http_client(url: SplitResult, key: str, key_variable: str) -> "httpx.AsyncClient":
    import httpx

    return httpx.AsyncClient(
        headers=UNCOMPRESSED | ({"Authorization": f"Bearer {key}"} if key else {}),
        timeout=None,
        trust_env=not is_loopback(url),
        event_hooks={"response": [fault_raiser(key_variable)]},
    )


def fault_raiser(key_variable: str) -> Callable[[Any], Awaitable[None]]:
    """A response hook, for httpx and the SDK's httpx2, that turns any status but 2xx to a fault.

    It runs before the client reads an error's body, whatever its size, or follows a redirect.
    """

    async def raise_fault(response: Any) -> None:
        if response.is_success:
            return
        try:
            body = (await read_body(response.aiter_bytes())).decode(errors="replace")
        except Abandoned:
            body = ""
        raise http_fault(response.status_code, response.headers, body, key_variable)

    return raise_fault


def check_size(size: int, limit: int = MAX_REPLY_BYTES) -> None:
    if size > limit:
        raise Abandoned(f"the reply is too long (over {limit // 1000} kB) and was dropped")


async def read_body(chunks: AsyncIterator[bytes]) -> bytes:
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        check_size(len(body))
    return bytes(body)


async def fetch(client: "httpx.AsyncClient", url: str, body: object = None) -> bytes:
    """GET, or POST if there is a body."""
    async with client.stream("GET" if body is None else "POST", url, json=body) as response:
        return await read_body(response.aiter_bytes())
