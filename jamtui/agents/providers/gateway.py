"""The agents' way to a chat model: one question, answered in time or with the reason why not."""

import math
from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from msgspec.structs import replace

from jamtui.agents.prompts import load_prompt
from jamtui.agents.providers.backoff import Clock
from jamtui.agents.providers.caller import Attempt, Caller
from jamtui.agents.providers.claude import ClaudeProvider
from jamtui.agents.providers.local import LocalProvider
from jamtui.agents.providers.provider import Provider
from jamtui.agents.providers.spending import Spending
from jamtui.agents.providers.values import Outcome, Request
from jamtui.config.settings import AgentSettings
from jamtui.errors import UsageError

T = TypeVar("T")

_QUOTED_CHARACTERS = 2000


class Gateway(Caller):
    def __init__(self, provider: Provider, spending: Spending, clock: Clock = monotonic) -> None:
        super().__init__(provider, spending, clock)
        self._correction = load_prompt("correction")
        self._too_long: dict[str, int] = {}

    async def ask(self, request: Request, read: Callable[[str], T], seconds: float) -> Outcome[T]:
        """`read` turns the reply's text to a value, or raises `InvalidReply` to have it mended.

        Returns within `seconds`, retries included. Calls may overlap, and may be cancelled.
        """
        deadline = monotonic() + seconds
        if _length(request) >= self._too_long.get(request.role, math.inf):
            request = _compacted(request)
        attempts = [await self._attempt(request, read, seconds)]
        if attempts[-1].overflowed and request.compact:
            self._too_long[request.role] = _length(request)
            request = _compacted(request)
            attempts.append(await self._attempt(request, read, deadline - monotonic()))
        if corrected := self._corrected(request, attempts[-1], deadline - monotonic()):
            retry = await self._attempt(corrected, read, deadline - monotonic(), "repaired")
            if retry.exchange:
                attempts.append(retry)
        return self._outcome(request.role, attempts)

    def _corrected(self, request: Request, attempt: Attempt[T], seconds: float) -> Request | None:
        """The request again with what was wrong, if there is time for as long a call again."""
        first = attempt.exchange
        if first is None or first.outcome != "invalid" or seconds < first.seconds:
            return None
        note = self._correction.fill(reply=first.reply[:_QUOTED_CHARACTERS], why=first.cause)
        return replace(request, fresh="\n\n".join(filter(None, (request.fresh, *note))))


def _length(request: Request) -> int:
    return len(request.fixed) + len(request.fresh)


def _compacted(request: Request) -> Request:
    fixed, fresh = request.compact or (request.fixed, request.fresh)
    return replace(request, fixed=fixed, fresh=fresh, compact=None)


def chat_provider(choice: str, settings: AgentSettings) -> Provider | None:
    kind, colon, rest = (part.strip() for part in choice.partition(":"))
    match kind.lower():
        case "none" if not colon:
            return None
        case "claude" if rest or not colon:
            return ClaudeProvider(rest or settings.move_model, rest or settings.plan_model)
        case "local":
            return LocalProvider(rest, settings.local_model, settings.llama_server)
    raise UsageError(
        "a model is none, claude, claude:ID or local:BASE_URL, as in local:http://127.0.0.1:8080/v1"
    )


def open_gateway(
    choice: str, settings: AgentSettings, spending: Spending, clock: Clock = monotonic
) -> Gateway | None:
    """For `claude[:ID]` or `local:BASE_URL`; None for `none`. Nothing is sent or started yet.

    A wrong choice or a missing key raises. `clock` times the pauses, not the deadlines.
    """
    provider = chat_provider(choice, settings)
    return Gateway(provider, spending, clock) if provider else None
