"""Claude, through the anthropic SDK."""

from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from jamtui.agents.providers.keys import CLAUDE_KEY, require_key
from jamtui.agents.providers.models import Model, known_model
from jamtui.agents.providers.provider import Count, Flaw, Reply
from jamtui.agents.providers.values import Request, Usage
from jamtui.agents.providers.web import UNCOMPRESSED, LazyClient, fault_raiser, read_body

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

_FLAWS: dict[str | None, Flaw | None] = {
    "end_turn": None,
    "refusal": "refused",
    "schema_enforcement_failed": "unenforced",
    "model_context_window_exceeded": "overflow",
}


class _Block(Struct):
    type: str
    text: str = ""


class _Usage(Struct):
    input_tokens: Count = None
    output_tokens: Count = None
    cache_read_input_tokens: Count = None
    cache_creation_input_tokens: Count = None


class _StopDetails(Struct):
    category: str | None = None


class _Message(Struct):
    content: list[_Block]
    usage: _Usage
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None


class ClaudeProvider:
    def __init__(self, move_model: str, plan_model: str) -> None:
        self._models = {"move": move_model.lower(), "plan": plan_model.lower()}
        self._known = {kind: known_model(name, "claude") for kind, name in self._models.items()}
        key = require_key(CLAUDE_KEY, "Claude")
        self._client = LazyClient(lambda: _make_client(key))

    def model_for(self, request: Request) -> str:
        return self._models[request.kind]

    def most_cost(self, request: Request) -> float:
        model = self._known[request.kind]
        characters = len(request.fixed) + len(request.fresh) + len(str(request.schema))
        return model.price.at_most(characters, request.max_tokens + model.thinking_tokens)

    async def prepare(self) -> None:
        await self._client.get()

    async def complete(self, request: Request) -> Reply:
        name, model = self.model_for(request), self._known[request.kind]
        arguments = _arguments(name, model, request)
        messages = (await self._client.get()).messages
        # The body is read here because the SDK would hold one of any size.
        async with messages.with_streaming_response.create(**arguments) as response:
            message = msgspec.json.decode(await read_body(response.iter_bytes()), type=_Message)
        usage = Usage(
            input=message.usage.input_tokens or 0,
            output=message.usage.output_tokens or 0,
            cache_read=message.usage.cache_read_input_tokens or 0,
            cache_write=message.usage.cache_creation_input_tokens or 0,
        )
        return Reply(
            model=name,
            text="".join(block.text for block in message.content if block.type == "text"),
            usage=usage,
            cost=model.price.of(usage),
            flaw=_FLAWS.get(message.stop_reason, "cut off"),
            detail=(message.stop_details or _StopDetails()).category or "no reason given",
        )

    async def check(self) -> str:
        models = (await self._client.get()).models
        for name in dict.fromkeys(self._models.values()):
            async with models.with_streaming_response.retrieve(name):
                pass
        return "Claude accepts the key: {move} for moves, {plan} for plans".format(**self._models)

    async def close(self) -> None:
        if self._client.built:
            await self._client.built.close()


def _arguments(name: str, model: Model, request: Request) -> dict[str, Any]:
    arguments: dict[str, Any] = {
        "model": name,
        "max_tokens": request.max_tokens + model.thinking_tokens,
        "messages": [{"role": "user", "content": request.fresh}],
        "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
    }
    if request.fixed:
        cached = {"type": "text", "text": request.fixed, "cache_control": {"type": "ephemeral"}}
        arguments["system"] = [cached]
    if model.thinking:
        arguments["thinking"] = {"type": model.thinking}
    if model.effort:
        arguments["output_config"]["effort"] = model.effort
    return arguments


def _make_client(key: str) -> "AsyncAnthropic":
    import anthropic

    client = anthropic.AsyncAnthropic(
        api_key=key,
        max_retries=0,
        timeout=None,
        open_telemetry=False,
        default_headers=UNCOMPRESSED,
        http_client=anthropic.DefaultAsyncHttpxClient(
            event_hooks={"response": [fault_raiser(CLAUDE_KEY)]}
        ),
    )
    # The SDK imports a resource on first use, which would otherwise be on the event loop.
    _ = client.messages.with_streaming_response
    return client
