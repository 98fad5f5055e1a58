"""One guarded call to any provider: its deadline, its back-off, its cost and its record."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Generic, Self, TypeVar

from jamtui.agents.providers.backoff import Backoff, Clock
from jamtui.agents.providers.faults import Abandoned, Fault, Outage, Overflow, as_fault
from jamtui.agents.providers.keys import without_keys
from jamtui.agents.providers.provider import Provider, Reply
from jamtui.agents.providers.replies import InvalidReply
from jamtui.agents.providers.spending import Spending
from jamtui.agents.providers.values import Ending, Exchange, Outcome, Request, Usage
from jamtui.text import one_line

T = TypeVar("T")

_NO_REPLY = Reply("", "", Usage())


@dataclass
class Attempt(Generic[T]):
    ending: Ending
    cause: str = ""
    value: T | None = None
    overflowed: bool = False
    exchange: Exchange | None = None


class Caller:
    """Use it on one event loop, and close it there; `async with` does."""

    def __init__(self, provider: Provider, spending: Spending, clock: Clock = monotonic) -> None:
        self._provider = provider
        self._spending = spending
        self._outage = Backoff(clock, forgiven=0)
        # A plan that is always late, or names a wrong model, must not silence the moves.
        self._roles: dict[str, Backoff] = defaultdict(lambda: Backoff(clock, forgiven=2))

    async def warm(self, seconds: float = 300) -> str:
        """Import, connect and start a configured server now, so that the first call need not.

        Returns what went wrong, or nothing.
        """
        try:
            async with asyncio.timeout(seconds):
                await self._provider.prepare()
        except TimeoutError:
            return f"the server was not ready within {seconds:g} s"
        except Exception as error:  # noqa: BLE001
            return str(as_fault(error))
        return ""

    async def close(self) -> None:
        await self._provider.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _outcome(self, role: str, attempts: list[Attempt[T]]) -> Outcome[T]:
        last = attempts[-1]
        exchanges = [attempt.exchange for attempt in attempts if attempt.exchange]
        return Outcome(last.value, last.ending, last.cause, exchanges, self._pause(role).remaining)

    def _pause(self, role: str) -> Backoff:
        return max(self._outage, self._roles[role], key=lambda backoff: backoff.remaining)

    def _objection(self, role: str, most: float, seconds: float) -> str:
        pause = self._pause(role)
        if pause.remaining:
            return f"paused for {math.ceil(pause.remaining)} s more: {pause.cause}"
        if not self._spending.allows(most):
            return (
                f"the spending limit of ${self._spending.limit:g} is reached; "
                "raise agents.spend_limit to go on"
            )
        return "" if seconds > 0 else "there was no time left to ask"

    async def _attempt(
        self, request: Request, read: Callable[[str], T], seconds: float, success: Ending = "ok"
    ) -> Attempt[T]:
        most = self._provider.most_cost(request)
        if objection := self._objection(request.role, most, seconds):
            return Attempt("skipped", objection)
        started = monotonic()
        reply, cost = _NO_REPLY, 0.0
        attempt: Attempt[T]
        try:
            with self._spending.holding(most):
                async with asyncio.timeout(seconds):
                    await self._provider.prepare()
                    cost = most  # Until the server says otherwise; a cancelled call is billed too.
                    reply = await self._provider.complete(request)
                    cost = reply.cost
        except TimeoutError:
            attempt = Attempt("late", f"late: no whole reply within {seconds:.1f} s")
            self._roles[request.role].failed(attempt.cause)
        except Exception as error:  # noqa: BLE001  (no fault of a server may reach the music)
            fault = as_fault(error)
            cost = cost if isinstance(fault, Abandoned) else 0.0
            attempt = self._failure(request.role, fault)
        else:
            attempt = self._read(request, reply, read, success)
        finally:
            self._spending.add(reply.usage, cost)
        attempt.exchange = Exchange(
            role=request.role,
            model=one_line(without_keys(reply.model or self._provider.model_for(request)), 80),
            fixed=without_keys(request.fixed),
            fresh=without_keys(request.fresh),
            reply=without_keys(reply.text),
            seconds=round(monotonic() - started, 3),
            usage=reply.usage,
            cost=cost,
            outcome=attempt.ending,
            cause=attempt.cause,
        )
        return attempt

    def _read(
        self, request: Request, reply: Reply, read: Callable[[str], T], success: Ending
    ) -> Attempt[T]:
        self._outage.succeeded()
        if reply.flaw == "refused":
            return self._failure(request.role, Fault(f"the model refused ({reply.detail})"))
        if reply.flaw == "overflow":
            cause = "the prompt left no room for the answer in the model's context"
            return self._failure(request.role, Overflow(cause))
        self._roles[request.role].succeeded()
        if reply.flaw == "cut off":
            return Attempt("invalid", "the reply was cut off before its end; it must be shorter")
        if reply.flaw == "unenforced":
            return Attempt("invalid", "the reply did not keep to its schema")
        try:
            return Attempt(success, value=read(without_keys(reply.text)))
        except InvalidReply as why:
            return Attempt("invalid", one_line(without_keys(str(why)), 800))

    def _failure(self, role: str, fault: Fault) -> Attempt[T]:
        if isinstance(fault, Outage):
            self._outage.failed(str(fault), fault.pause)
        else:
            self._roles[role].failed(str(fault))
        return Attempt("failed", str(fault), overflowed=isinstance(fault, Overflow))
