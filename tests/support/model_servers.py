"""Stand-ins for Claude, an OpenAI-compatible server and Jev, each on a loopback port.

    with ClaudeServer(lambda prompt: {"title": "Glass"}, script=["529"]) as server:
        ...  # run with `server.env` in the environment and `--model server.choice`

A chat server's reply function takes a `Prompt` and returns text, or a value to send as JSON.
Each class lists its misbehaviours; `LoopbackServer` says how to call for them.
"""

import json
import time
from dataclasses import dataclass
from typing import ClassVar

from tests.support.loopback import LoopbackServer, Response
from tests.support.schemas import claude_objections, simplest_value

DUMMY_KEY = "dummy-key-0123456789"
PROSE = "What a lovely groove! I would open the filter a little."
HUGE = "la " * 3_400_000


@dataclass
class Prompt:
    model: str
    fixed: str
    fresh: str
    schema: dict | None


def tokens(text):
    return -(-len(text) // 4)


def _text_of(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


class _ChatServer(LoopbackServer):
    MISBEHAVIOURS = (
        *LoopbackServer.MISBEHAVIOURS,
        *("refusal", "cut off", "thinking first", "prose", "10 MB", "overflow"),
    )

    def __init__(self, reply=None, *, context=1_000_000, **options):
        super().__init__(**options)
        self.reply = reply or (lambda prompt: simplest_value(prompt.schema))
        self.context = context
        self.prompts = []

    def _write(self, prompt, misbehaviour, max_tokens):
        """The model's text, and whether it was cut off."""
        self.prompts.append(prompt)
        if misbehaviour in ("prose", "10 MB", "refusal"):
            return {"prose": PROSE, "10 MB": HUGE, "refusal": ""}[misbehaviour], False
        answer = self.reply(prompt)
        text = answer if isinstance(answer, str) else json.dumps(answer)
        room = len(text) // 2 if misbehaviour == "cut off" else 4 * max_tokens
        return text[:room], len(text) > room


class ClaudeServer(_ChatServer):
    MISBEHAVIOURS = (*_ChatServer.MISBEHAVIOURS, "monthly cap", "unenforced")
    # The smallest prefix that is cached, and the kinds of `thinking` that are accepted.
    MODELS: ClassVar = {
        "claude-haiku-5-5": (512, {"disabled", "adaptive"}),
        "claude-haiku-4-5": (4096, {"disabled", "enabled"}),
        "claude-sonnet-5": (1024, {"disabled", "adaptive"}),
        "claude-sonnet-5-5": (512, {"between_tools", "adaptive"}),
        "claude-sonnet-5-6": (512, {"adaptive"}),
        "claude-opus-5-6": (512, {"adaptive"}),
    }
    _ERRORS: ClassVar = {
        400: "invalid_request_error",
        401: "authentication_error",
        404: "not_found_error",
        429: "rate_limit_error",
        529: "overloaded_error",
    }
    choice = "claude"

    def __init__(self, reply=None, **options):
        super().__init__(reply, **options)
        self.env = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": DUMMY_KEY}
        self._cached_until = {}

    def error(self, status, message, **more):
        error = {"type": self._ERRORS.get(status, "api_error"), "message": message, **more}
        return Response(status, {"type": "error", "error": error, "request_id": "req_1"})

    def get(self, call):
        name = call.path.removeprefix("/v1/models/")
        if self.always == "401" or not call.key:
            return self._respond(call, "401")
        if name not in self.MODELS:
            return self.error(404, f"model: {name}")
        return Response(200, {"type": "model", "id": name})

    def post(self, call, misbehaviour):
        body = call.body
        if not call.key:
            return self.error(401, "a key is required")
        if call.path != "/v1/messages" or body["model"] not in self.MODELS:
            return self.error(404, f"model: {body['model']}")
        if misbehaviour == "monthly cap":
            details = {"error_code": "enforced_spend_limit_reached"}
            return self.error(429, "usage limit reached", details=details)
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        if objections := [*self._objections(body), *claude_objections(schema or {})]:
            return self.error(400, "; ".join(objections))
        fresh = "".join(_text_of(message["content"]) for message in body["messages"])
        prompt = Prompt(body["model"], _text_of(body.get("system", "")), fresh, schema)
        if misbehaviour == "overflow" or tokens(prompt.fixed + fresh) > self.context:
            return self.error(400, f"prompt is too long: more than {self.context} tokens")
        text, cut = self._write(prompt, misbehaviour, body["max_tokens"])
        content = [{"type": "text", "text": text}]
        if misbehaviour == "thinking first":
            content.insert(0, {"type": "thinking", "thinking": '{"hm": 1}', "signature": "s"})
        stops = {"refusal": "refusal", "unenforced": "schema_enforcement_failed"}
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": prompt.model,
            "content": content,
            "stop_reason": stops.get(misbehaviour, "max_tokens" if cut else "end_turn"),
            "stop_details": {"category": "reasoning_extraction"} if not text else None,
            "usage": self._input_usage(body, prompt) | {"output_tokens": tokens(text)},
        }
        return Response(200, message)

    def _objections(self, body):
        for name in body.keys() & {"temperature", "top_p", "top_k", "seed"}:
            yield f"{name} is not supported"
        thinking = body.get("thinking", {}).get("type")
        if thinking and thinking not in self.MODELS[body["model"]][1]:
            yield f"thinking type {thinking} is not supported by this model"
        if body["model"] == "claude-haiku-4-5" and "effort" in body.get("output_config", {}):
            yield "effort is not supported by this model"
        if body["messages"][-1]["role"] != "user":
            yield "prefill cannot be used with JSON output"
        if not all(
            _text_of(part) for part in (body.get("system", "-"), body["messages"][0]["content"])
        ):
            yield "text must not be empty"

    def _input_usage(self, body, prompt):
        """The schema is billed, and cached, as part of the system text."""
        prefix = json.dumps(prompt.schema) + prompt.fixed
        system = body.get("system")
        is_marked = isinstance(system, list) and "cache_control" in system[-1]
        usage = {"cache_creation_input_tokens": None, "cache_read_input_tokens": None}
        if not is_marked or tokens(prefix) < self.MODELS[prompt.model][0]:
            return usage | {"input_tokens": tokens(prefix + prompt.fresh)}
        is_hit = self._cached_until.get((prompt.model, prefix), 0) > time.monotonic()
        self._cached_until[prompt.model, prefix] = time.monotonic() + 300
        kind = "cache_read_input_tokens" if is_hit else "cache_creation_input_tokens"
        return usage | {"input_tokens": tokens(prompt.fresh), kind: tokens(prefix)}


class OpenAIServer(_ChatServer):
    """Behaves as llama-server does. It is "loading" for its first `loading` health checks."""

    MISBEHAVIOURS = (*_ChatServer.MISBEHAVIOURS, "error in stream", "no stream")

    def __init__(self, reply=None, *, models=("tiny-chat",), loading=0, **options):
        super().__init__(reply, **options)
        self.models = models
        self.loading = loading
        self.choice = f"local:{self.url}/v1"
        self.env = {}
        self._last_fixed = None

    def error(self, status, message, kind="server_error"):
        return Response(status, {"error": {"code": status, "type": kind, "message": message}})

    def get(self, call):
        if call.path == "/v1/models":
            return Response(200, {"data": [{"id": name} for name in self.models]})
        if call.path != "/health":
            return self.error(404, "File Not Found", "not_found_error")
        self.loading -= 1
        if self.loading >= 0:
            return self.error(503, "Loading model", "unavailable_error")
        return Response(200, {"status": "ok"})

    def post(self, call, misbehaviour):
        body = call.body
        if call.path != "/v1/chat/completions" or body["model"] not in self.models:
            return self.error(404, "not found", "not_found_error")
        parts = {message["role"]: message["content"] for message in body["messages"]}
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        prompt = Prompt(body["model"], parts.get("system", ""), parts["user"], schema)
        size = tokens(prompt.fixed + prompt.fresh)
        if misbehaviour == "overflow" or size > self.context:
            return self.error(400, "the request is too large", "exceed_context_size_error")
        room = min(body["max_tokens"], self.context - size)
        text, cut = self._write(prompt, "prose" if schema is None else misbehaviour, room)
        cached = tokens(prompt.fixed) if prompt.fixed == self._last_fixed else 0
        self._last_fixed = prompt.fixed
        usage = {
            "prompt_tokens": size,
            "completion_tokens": room if cut else tokens(text),
            "prompt_tokens_details": {"cached_tokens": cached},
        }
        finish = "content_filter" if misbehaviour == "refusal" else "length" if cut else "stop"
        if misbehaviour == "no stream" or not body.get("stream"):
            choice = {"message": {"content": text}, "finish_reason": finish}
            return Response(200, {"choices": [choice], "usage": usage})
        step = max(4, len(text) // 2000)
        deltas = [{"content": text[at : at + step]} for at in range(0, len(text), step)]
        if misbehaviour == "thinking first":
            deltas.insert(0, {"content": None, "reasoning_content": '{"hm": 1}'})
        events = [{"choices": [{"delta": delta, "finish_reason": None}]} for delta in deltas]
        if misbehaviour == "error in stream":
            events.append(self.error(500, "the grammar broke").body)
        events.append({"choices": [{"delta": {}, "finish_reason": finish}]})
        if body.get("stream_options", {}).get("include_usage"):
            events.append({"choices": [], "usage": usage})
        stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        return Response(200, f"{stream}data: [DONE]\n\n", {"content-type": "text/event-stream"})


class JevServer(LoopbackServer):
    """`weight(state, option)` says how good an option is; the first gets `bias` times its due."""

    MISBEHAVIOURS = (*LoopbackServer.MISBEHAVIOURS, "not offered", "prose", "10 MB", "overflow")

    def __init__(self, weight=lambda state, option: 1.0, *, bias=2.0, **options):
        super().__init__(**options)
        self.weight = weight
        self.bias = bias
        self.choice = f"jev:{self.url}/v1/systemone"
        self.env = {"TYPESAFE_API_KEY": DUMMY_KEY}

    def error(self, status, message):
        return Response(status, {"detail": message})

    def get(self, call):
        if call.path != "/v1/models":
            return self.error(404, "Not Found")
        return Response(200, {"models": [{"name": "jev-1.14.0"}]})

    def post(self, call, misbehaviour):
        body = call.body
        if call.path != "/v1/systemone":
            return self.error(404, "Not Found")
        if missing := {"model", "state", "questions"} - body.keys():
            return self.error(422, [{"loc": [name], "msg": "Field required"} for name in missing])
        if misbehaviour == "overflow":
            return self.error(400, {"error_type": "max_tokens_exceeded"})
        if misbehaviour in ("prose", "10 MB"):
            return Response(200, PROSE if misbehaviour == "prose" else HUGE)
        answers = {
            name: self._choose(body["state"], question["criteria"])
            for name, question in body["questions"].items()
        }
        if misbehaviour == "not offered":
            answers = {name: answer | {"choice": "e99"} for name, answer in answers.items()}
        usage = {"input_tokens": tokens(json.dumps(body)), "output_tokens": 20}
        return Response(200, {"model": body["model"], "answers": answers, "usage": usage})

    def _choose(self, state, criteria):
        weights = {label: self.weight(state, option) for label, option in criteria.items()}
        weights[next(iter(weights))] *= self.bias
        total = sum(weights.values())
        shares = {label: round(weight / total, 2) for label, weight in weights.items()}
        choice = max(shares, key=shares.get)
        chance = 1 / len(shares)
        confidence = (shares[choice] - chance) / (1 - chance)
        return {
            "type": "choice",
            "choice": choice,
            "confidence": confidence,
            "probabilities": shares,
        }
