"""The ways in which a call goes wrong, each in plain words."""

import math
import re
from collections.abc import Mapping

import msgspec

from jamtui.agents.providers.keys import without_keys
from jamtui.text import one_line

LONG_PAUSE = 1800.0
"""Seconds to stay away after a fault that only the user can mend."""

_OVERFLOW = re.compile(
    "exceed_context_size|context[ _](length|size|window)|prompt is too long|max_tokens_exceeded",
    re.IGNORECASE,
)


class Fault(Exception):  # noqa: N818
    """A call failed in a way that may be particular to its request."""

    def __init__(self, cause: str) -> None:
        super().__init__(one_line(without_keys(cause)))


class Overflow(Fault):
    """The prompt and its answer do not fit the model's context."""


class Abandoned(Fault):
    """The reply was given up part way, so it may be billed without its usage being known."""


class Outage(Fault):
    """The provider is failing for every request. `pause` is how long it needs, if that is known."""

    def __init__(self, cause: str, pause: float | None = None) -> None:
        super().__init__(cause)
        self.pause = pause


class NotReady(Outage):
    """The server is up, but still loading its model."""


def as_fault(error: BaseException) -> Fault:
    """Any exception from a client library, which may have wrapped a fault of ours."""
    if isinstance(error, Fault):
        return error
    if isinstance(error, msgspec.DecodeError | RecursionError | UnicodeError):
        return Fault(f"the answer is not in this API's format ({error}); check the address")
    if isinstance(error.__cause__, Exception):
        return as_fault(error.__cause__)
    detail = str(error) or type(error).__name__
    return Outage(f"the connection failed ({detail}); check that the server is up and in reach")


def http_fault(status: int, headers: Mapping[str, str], body: str, key_variable: str) -> Fault:
    said = f"HTTP {status}{_explanation(body)}"
    if status in (401, 403):
        return Outage(f"the key was refused; check {key_variable} ({said})", LONG_PAUSE)
    if status == 402 or "enforced_spend_limit_reached" in body:
        cause = "the account is out of credit or at its monthly cap; see to it in the console"
        return Outage(f"{cause} ({said})", LONG_PAUSE)
    if status == 429:
        return Outage(f"rate limited ({said})", _retry_after(headers))
    if status == 413 or _OVERFLOW.search(body):
        return Overflow(f"the prompt is too long for the model's context ({said})")
    if status == 503:
        return NotReady(f"the server is not ready ({said})", _retry_after(headers))
    if status >= 500:
        state = "is overloaded" if status == 529 else "failed"
        return Outage(f"the server {state} ({said})", _retry_after(headers))
    if status == 404 or status < 400:
        return Fault(f"no such model or address; check both ({said})")
    return Fault(f"the request was rejected ({said})")


def _explanation(body: str) -> str:
    """The server's own words, from whichever of the usual fields holds them."""
    try:
        found = msgspec.json.decode(body)
    except (msgspec.DecodeError, RecursionError):
        found = body
    for field in ("error", "detail", "message"):
        if isinstance(found, dict):
            found = found.get(field, found)
    words = one_line(without_keys(str(found)), 200)
    return f": {words}" if words else ""


def _retry_after(headers: Mapping[str, str]) -> float | None:
    try:
        seconds = float(headers.get("retry-after", ""))
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None
