"""Any server with OpenAI's chat API: llama-server, Ollama, LM Studio."""

import re
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct, field

from jamtui.agents.providers.faults import Fault, Outage, http_fault
from jamtui.agents.providers.keys import LOCAL_KEY, read_key
from jamtui.agents.providers.llama import shared_server
from jamtui.agents.providers.provider import Count, Flaw, Reply
from jamtui.agents.providers.values import Request, Usage
from jamtui.agents.providers.web import (
    MAX_REPLY_BYTES,
    LazyClient,
    check_size,
    fetch,
    http_client,
    is_loopback,
    parse_address,
    read_body,
)

if TYPE_CHECKING:
    import httpx

_MAX_STREAM_BYTES = 16 * MAX_REPLY_BYTES  # Each token comes in an envelope of some 250 bytes.
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


class _Text(Struct):
    content: str | None = None


class _Choice(Struct):
    delta: _Text | None = None
    message: _Text | None = None
    finish_reason: str | None = None


class _Details(Struct):
    cached_tokens: Count = None


class _Usage(Struct):
    prompt_tokens: Count = None
    completion_tokens: Count = None
    prompt_tokens_details: _Details | None = None


class _Chunk(Struct):
    choices: list[_Choice] = field(default_factory=list)
    usage: _Usage | None = None
    error: Any = None


class _Model(Struct):
    id: str


class _Models(Struct):
    data: list[_Model] | None = None


class LocalProvider:
    def __init__(self, address: str, model: str | None, server_command: str | None) -> None:
        url = parse_address(address, "local:http://127.0.0.1:8080/v1")
        key = read_key(LOCAL_KEY)
        self._base = url._replace(path=url.path or "/v1", fragment="").geturl()
        self._named_model = self._model = model
        self._client = LazyClient(lambda: http_client(url, key, LOCAL_KEY))
        self._server = (
            shared_server(server_command) if server_command and is_loopback(url) else None
        )

    def model_for(self, request: Request) -> str:
        return self._model or "local"

    def most_cost(self, request: Request) -> float:
        return 0.0

    async def prepare(self) -> None:
        client = await self._client.get()
        if self._server:
            await self._server.serve(self, client, self._base.removesuffix("/v1") + "/health")
        self._model = self._model or (await self._chat_models())[0]

    async def complete(self, request: Request) -> Reply:
        client = await self._client.get()
        model = self.model_for(request)
        body = _body(model, request)
        try:
            async with client.stream("POST", f"{self._base}/chat/completions", json=body) as answer:
                return await _gather(model, _events(answer), request.max_tokens)
        except Fault:
            self._model = self._named_model  # The server may have another model by now.
            raise

    async def check(self) -> str:
        try:
            models = await self._chat_models()
        except Exception:
            if self._server is None:
                raise
            return f"jamtui will start {self._server.program()} for {self._base}"
        return f"{self._base} answers, with {self._model or models[0]}"

    async def close(self) -> None:
        if self._client.built:
            await self._client.built.aclose()
        if self._server:
            await self._server.release(self)

    async def _chat_models(self) -> list[str]:
        listing = await fetch(await self._client.get(), f"{self._base}/models")
        models = msgspec.json.decode(listing, type=_Models).data or []
        if names := [model.id for model in models if "embed" not in model.id.lower()]:
            return names
        raise Outage(f"{self._base} has no chat model; load one, or set agents.local_model")


def _body(model: str, request: Request) -> dict[str, Any]:
    parts = {"system": request.fixed, "user": request.fresh}
    schema = {"name": "reply", "strict": True, "schema": request.live_schema or request.schema}
    return {
        "model": model,
        "messages": [{"role": role, "content": text} for role, text in parts.items() if text],
        "max_tokens": request.max_tokens,
        "response_format": {"type": "json_schema", "json_schema": schema},
        # Hanging up on a stream frees the server's slot at once; a plain request runs on.
        "stream": True,
        "stream_options": {"include_usage": True},
        # Servers differ in which of these turns thinking off.
        "chat_template_kwargs": {"enable_thinking": False},
        "reasoning_effort": "none",
    }


async def _events(response: "httpx.Response") -> AsyncIterator[bytes]:
    """The JSON of each server-sent event, or the whole body from a server that does not stream."""
    if "event-stream" not in response.headers.get("content-type", ""):
        yield await read_body(response.aiter_bytes())
        return
    unfinished = b""
    async for chunk in response.aiter_bytes():
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        check_size(len(unfinished))
        check_size(response.num_bytes_downloaded, _MAX_STREAM_BYTES)
        for line in lines:
            name, _, data = line.partition(b":")
            if name == b"data" and data.strip() not in (b"", b"[DONE]"):
                yield data


async def _gather(model: str, events: AsyncIterator[bytes], max_tokens: int) -> Reply:
    text, finish, counts = "", None, _Usage()
    async for event in events:
        chunk = msgspec.json.decode(event, type=_Chunk)
        if chunk.error:
            raise http_fault(500, {}, event.decode(), LOCAL_KEY)
        counts = chunk.usage or counts
        for choice in chunk.choices[:1]:
            text += (choice.delta or choice.message or _Text()).content or ""
            finish = choice.finish_reason or finish
        check_size(len(text))
    if finish is None:
        raise Outage("the server broke off in the middle of its reply")
    cached = (counts.prompt_tokens_details or _Details()).cached_tokens or 0
    usage = Usage(
        max(0, (counts.prompt_tokens or 0) - cached), counts.completion_tokens or 0, cached
    )
    flaw = _flaw(finish, stopped_early=0 < usage.output < max_tokens)
    return Reply(model, _THOUGHTS.sub("", text), usage, flaw=flaw, detail=finish)


def _flaw(finish: str, stopped_early: bool) -> Flaw | None:
    if finish == "length":
        return "overflow" if stopped_early else "cut off"
    return "refused" if finish == "content_filter" else None
