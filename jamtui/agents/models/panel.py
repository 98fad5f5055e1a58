"""The models that were chosen: one to plan, play and narrate, and one to judge."""

from collections.abc import Callable

from jamtui.agents.providers import Gateway, Jev, Spending, open_gateway, open_jev
from jamtui.config.settings import AgentSettings
from jamtui.errors import UsageError
from jamtui.text import one_line

_MODEL_KINDS = ("none", "claude", "local")


class Panel:
    """Sends nothing and starts nothing. A wrong choice or a missing key raises JamError."""

    def __init__(self, settings: AgentSettings, clock: Callable[[], float]) -> None:
        self._settings, self._clock = settings, clock
        self.spending = Spending(settings.spend_limit)
        self.model = self._open_model(settings.model)
        self.judge = self._open_judge(settings.judge)

    @property
    def callers(self) -> list[Gateway | Jev]:
        return [caller for caller in (self.model, self.judge) if caller]

    def choose(self, choice: str) -> list[Gateway | Jev]:
        """Returns those to be closed. `none` is meant to stop all calls, so the judge's too."""
        before, model = self.callers, self._open_model(choice)
        self.judge = (self.judge or self._open_judge(self._settings.judge)) if model else None
        self.model = model
        return [caller for caller in before if caller not in self.callers]

    async def close(self) -> None:
        for caller in self.callers:
            await caller.close()

    def _open_model(self, choice: str) -> Gateway | None:
        return open_gateway(choice, self._settings, self.spending, self._clock)

    def _open_judge(self, choice: str) -> Gateway | Jev | None:
        if choice.strip().lower() == "builtin":
            return None
        if choice.partition(":")[0].strip().lower() in _MODEL_KINDS:
            return self._open_model(choice)
        if jev := open_jev(choice, self.spending, self._clock):
            return jev
        raise UsageError(
            f"`{one_line(choice, 40)}` is no judge; "
            "choose builtin, jev, jev:URL, claude, claude:ID or local:BASE_URL"
        )
