"""The engine's line to the models: it sends questions off, and journals what comes of them."""

import re
import zlib
from collections.abc import Callable, Coroutine, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from jamtui.engine.events import Spent
from jamtui.engine.session import Session
from jamtui.sets import records as r
from jamtui.text import one_line

if TYPE_CHECKING:
    from concurrent.futures import Future

    from jamtui.agents.models.errands import Errands
    from jamtui.agents.models.panel import Panel
    from jamtui.agents.providers import Exchange, Gateway, Jev, Outcome

T = TypeVar("T")
Agent = Literal["Director", "Performer", "Judge", "Narrator"]
Then = Callable[[T | None, tuple[int, ...]], None]
"""Takes the answer, or None, and the ids of the exchanges behind it."""

LONGEST_CALL = 120.0

_ON_THE_MODEL: tuple[Agent, ...] = ("Director", "Performer", "Narrator")
_WARMING = "Model"


class Models:
    def __init__(
        self, session: Session, clock: Callable[[], float], panel: "Panel | None", last_id: int
    ) -> None:
        self._session, self._ledger, self.clock = session, session.ledger, clock
        self._panel, self._last_id = panel, last_id
        self.choice = session.settings.agents.model
        self.speed = 1.0
        """Seconds on the engine's clock for each real one; not 1 only on a virtual clock."""
        self._stored: set[str] = set()
        self._paused_until: dict[Agent, float] = {}
        self._standing_in: dict[Agent, str] = {}
        if panel:
            self._warm(panel.callers)

    @property
    def thinking(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.calls_out))

    @property
    def calls_out(self) -> list[str]:
        """The agent of each call that is under way."""
        return [errand.agent for errand in self._errands.out] if self._panel else []

    @property
    def is_warming(self) -> bool:
        """A client library is loading, or a server is starting."""
        return _WARMING in self.calls_out

    @property
    def has_model(self) -> bool:
        return self._panel is not None and self._panel.model is not None

    def spent(self) -> Spent:
        if self._panel is None:
            return Spent()
        spending, usage = self._panel.spending, self._panel.spending.usage
        tokens_in = usage.input + usage.cache_read + usage.cache_write
        return Spent(tokens_in, usage.cache_read, usage.output, spending.cost, spending.limit)

    def model_for(self, agent: Agent) -> "Gateway | None":
        """None unless there is one that can be asked now."""
        return self._panel.model if self._panel and self._may_ask(agent) else None

    def judge(self) -> "Gateway | Jev | None":
        return self._panel.judge if self._panel and self._may_ask("Judge") else None

    def is_paused(self, agent: Agent) -> bool:
        return self.clock() < self._paused_until.get(agent, 0)

    def ask(
        self,
        agent: Agent,
        call: Callable[[float], Coroutine[Any, Any, "Outcome[T]"]],
        bars: float,
        then: Then[T],
    ) -> None:
        """The deadline is so many bars of the music from now."""
        track = self._session.fold.next.track
        cps = track.cps if track else self._session.style.tempo_range[0] / 240
        seconds = min(LONGEST_CALL, bars / cps) / self.speed
        self._errands.send(agent, call(seconds), partial(self._answered, agent, then))

    def collect(self) -> None:
        if self._panel:
            self._errands.collect()

    def keep_pace(self, until: float) -> None:
        """Only for a virtual clock, since it waits."""
        if self._panel:
            self._errands.keep_pace(until, self.speed)

    def choose(self, choice: str) -> None:
        """Raises JamError, and changes nothing, for a wrong value or a missing key."""
        from jamtui.agents.models.panel import Panel

        panel = self._panel or Panel(self._session.settings.agents, self.clock)
        dismissed = panel.choose(choice)
        self._panel, self.choice = panel, one_line(choice, 200)
        self._errands.call_off(*_ON_THE_MODEL, _WARMING)
        if panel.judge is None:
            self._errands.call_off("Judge")
        self._paused_until, self._standing_in = {}, {}
        self._warm(panel.callers)
        for caller in dismissed:
            self._errands.start(caller.close())
        kind = self.choice.partition(":")[0]
        self._ledger.note("You", f"chose the model: {kind}" if panel.model else "chose no model")

    def close(self) -> None:
        if self._panel:
            self._errands.close(self._panel.close())
            self._panel = None

    @cached_property
    def _errands(self) -> "Errands":
        from jamtui.agents.models.errands import Errands

        return Errands(self.clock)

    def _may_ask(self, agent: Agent) -> bool:
        return not (self.is_paused(agent) or self.is_warming)

    def _warm(self, callers: "list[Gateway | Jev]") -> None:
        def warmed(future: "Future[str]") -> None:
            if trouble := future.result():
                self._ledger.note(_WARMING, trouble, "warning")

        for caller in callers:
            self._errands.send(_WARMING, caller.warm(), warmed)

    def _answered(self, agent: Agent, then: Then[T], future: "Future[Outcome[T]]") -> None:
        if error := future.exception():
            self._stand_in(agent, one_line(str(error) or repr(error)))
            then(None, ())
            return
        outcome = future.result()
        ids = self._journal(outcome.exchanges)
        self._paused_until[agent] = self.clock() + outcome.retry_in
        if not outcome.ok:
            self._stand_in(agent, outcome.cause, ids[-1] if ids else None)
        elif self._standing_in.pop(agent, None):
            self._ledger.note(agent, "the model is back")
        then(outcome.value, ids)

    def _stand_in(self, agent: Agent, cause: str, exchange: int | None = None) -> None:
        """Said once, however many calls go on failing for the same cause."""
        kind = re.sub(r"^paused for \d+ s more: ", "", cause).partition(":")[0]
        if self._standing_in.get(agent) != kind:
            self._standing_in[agent] = kind
            text = f"the built-in {agent.lower()} takes over: {one_line(cause, 240)}"
            self._ledger.write(r.Noted(who=agent, text=text, level="warning", exchange=exchange))

    def _journal(self, exchanges: Iterable["Exchange"]) -> tuple[int, ...]:
        first = self._last_id + 1
        for exchange in exchanges:
            prompt = f"{exchange.role}-{zlib.crc32(exchange.fixed.encode()):08x}"
            if prompt not in self._stored:
                self._stored.add(prompt)
                self._ledger.write(r.PromptStored(id=prompt, text=exchange.fixed))
            self._last_id += 1
            usage = exchange.usage
            self._ledger.write(
                r.Exchanged(
                    id=self._last_id,
                    agent=exchange.role,
                    model=exchange.model,
                    prompt=prompt,
                    fresh=exchange.fresh,
                    reply=exchange.reply,
                    seconds=exchange.seconds,
                    outcome=exchange.outcome,
                    cause=exchange.cause,
                    tokens_in=usage.input + usage.cache_read + usage.cache_write,
                    tokens_cached=usage.cache_read,
                    tokens_out=usage.output,
                    cost=exchange.cost,
                )
            )
        return tuple(range(first, self._last_id + 1))
