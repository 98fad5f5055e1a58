"""Jev, and any other server with the System One API: a probability for each of a few options."""

import json
from statistics import fmean
from time import monotonic
from typing import Any
from urllib.parse import SplitResult, urljoin

import msgspec
from msgspec import Struct, field

from jamtui.agents.providers.backoff import Clock
from jamtui.agents.providers.caller import Caller
from jamtui.agents.providers.keys import JEV_KEY, OTHER_JEV_KEY, read_key, require_key
from jamtui.agents.providers.models import Price, known_model
from jamtui.agents.providers.provider import Count, Reply
from jamtui.agents.providers.replies import InvalidReply, read_json
from jamtui.agents.providers.spending import Spending
from jamtui.agents.providers.values import Outcome, Request, Usage
from jamtui.agents.providers.web import LazyClient, fetch, http_client, is_loopback, parse_address

OFFICIAL_HOST = "api.typesafe.ai"
PINNED_MODEL = "jev-1.14.0"  # Not `jev-latest`, so that statistics compare from set to set.
MOST_OPTIONS = 255
MOST_ROTATIONS = 12

_ROUTE = "/v1/systemone"
_SUM_TOLERANCE = 0.1  # Probabilities come rounded to two decimals.


class _Answer(Struct):
    choice: str
    probabilities: dict[str, float]


class _Answers(Struct):
    answers: dict[str, _Answer]


class _Usage(Struct):
    input_tokens: Count = None
    output_tokens: Count = None
    cost_usd: float | None = None


class _Bill(Struct):
    model: str = ""
    usage: _Usage = field(default_factory=_Usage)


class JevProvider:
    """Takes a request whose fresh part is the JSON of the state and the questions."""

    def __init__(self, address: str) -> None:
        url = parse_address(address or f"https://{OFFICIAL_HOST}", "jev:http://127.0.0.1:11434")
        path = _ROUTE if url.path in ("", "/v1") else url.path
        self._url = url._replace(path=path, fragment="").geturl()
        self._model = url.fragment or PINNED_MODEL
        is_free = is_loopback(url) and not self._model.startswith("jev")
        self._price = Price() if is_free else known_model(self._model, "jev").price
        variable, key = key_for(url)
        self._client = LazyClient(lambda: http_client(url, key, variable))

    def model_for(self, request: Request) -> str:
        return self._model

    def most_cost(self, request: Request) -> float:
        return self._price.at_most(len(request.fresh), 0)

    async def prepare(self) -> None:
        await self._client.get()

    async def complete(self, request: Request) -> Reply:
        question = {"model": self._model, **json.loads(request.fresh)}
        body = await fetch(await self._client.get(), self._url, question)
        bill = msgspec.json.decode(body, type=_Bill)
        usage = Usage(bill.usage.input_tokens or 0, bill.usage.output_tokens or 0)
        cost = max(self._price.of(usage), bill.usage.cost_usd or 0)
        return Reply(bill.model, body.decode(), usage, cost)

    async def check(self) -> str:
        await fetch(await self._client.get(), urljoin(self._url, "models"))
        return f"{self._url} answers; {self._model} will judge"

    async def close(self) -> None:
        if self._client.built:
            await self._client.built.aclose()


def key_for(url: SplitResult) -> tuple[str, str]:
    """The variable and key for a host. The official key goes to no other host but this machine."""
    if url.scheme == "https" and url.hostname == OFFICIAL_HOST:
        return JEV_KEY, require_key(JEV_KEY, "Jev")
    variable = JEV_KEY if is_loopback(url) and not read_key(OTHER_JEV_KEY) else OTHER_JEV_KEY
    return variable, read_key(variable)


class Jev(Caller):
    async def weigh(
        self, state: str | dict[str, Any], instructions: str, options: list[str], seconds: float
    ) -> Outcome[list[float]]:
        """A probability for each option, in their order, summing to 1.

        Jev favours the first option, so one request asks in each rotation, for an average.
        """
        count = len(options)
        if count < 2:
            return Outcome([1.0] * count, "ok", "", [])
        if count > MOST_OPTIONS:
            return Outcome(None, "skipped", f"Jev weighs at most {MOST_OPTIONS} options", [])
        turns = min(count, MOST_ROTATIONS)
        shifts = {f"q{turn + 1}": turn * count // turns for turn in range(turns)}
        # Labels go by place, so that a liking for a label is averaged away with the order.
        labels = [f"e{place + 1}" for place in range(count)]
        questions = {
            name: {
                "type": "choice",
                "instructions": instructions,
                "criteria": dict(zip(labels, options[shift:] + options[:shift], strict=True)),
            }
            for name, shift in shifts.items()
        }
        fresh = json.dumps({"state": state, "questions": questions}, ensure_ascii=False)
        request = Request("judge", "", fresh, {})
        attempt = await self._attempt(request, lambda text: _average(text, shifts, labels), seconds)
        return self._outcome(request.role, [attempt])


def _average(text: str, shifts: dict[str, int], labels: list[str]) -> list[float]:
    answers = read_json(text, _Answers).answers
    rows = []
    for name, shift in shifts.items():
        if name not in answers:
            raise InvalidReply(f"question {name} was not answered")
        by_place = _shares(answers[name], labels)
        rows.append(by_place[-shift:] + by_place[:-shift])
    return [fmean(column) for column in zip(*rows, strict=True)]


def _shares(answer: _Answer, labels: list[str]) -> list[float]:
    if strangers := {answer.choice, *answer.probabilities} - set(labels):
        raise InvalidReply(f"the judge chose {min(strangers)!r}, which was not offered")
    shares = [answer.probabilities.get(label, 0.0) for label in labels]
    total = sum(shares)
    if min(shares) < 0 or total == 0 or abs(total - 1) > max(_SUM_TOLERANCE, len(labels) / 200):
        raise InvalidReply("the judge's probabilities are not shares of 1")
    return [share / total for share in shares]


def jev_provider(choice: str) -> JevProvider | None:
    kind, _, address = choice.partition(":")
    return JevProvider(address.strip()) if kind.strip().lower() == "jev" else None


def open_jev(choice: str, spending: Spending, clock: Clock = monotonic) -> Jev | None:
    """For `jev`, `jev:URL` or `jev:URL#MODEL`; None for a choice of any other kind."""
    provider = jev_provider(choice)
    return Jev(provider, spending, clock) if provider else None
