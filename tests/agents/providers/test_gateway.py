import asyncio
import subprocess
import sys

import pytest
from msgspec.structs import replace

from jamtui.agents.providers import InvalidReply, Spending, open_gateway
from jamtui.config.settings import AgentSettings
from jamtui.errors import JamError, UsageError
from tests.support.asking import PLENTY, REQUEST, SCHEMA, read
from tests.support.model_servers import PROSE, ClaudeServer, OpenAIServer

PLAN = replace(REQUEST, role="director", kind="plan")


def opened(choice):
    return open_gateway(choice, AgentSettings(), Spending(1))


def test_none_is_no_gateway():
    assert opened(" None ") is None


@pytest.mark.parametrize(
    "choice",
    ["", "gpt", "claude:", "none:x", "jev", "local", "local:127.0.0.1:80", "local:http://h:port",
     "local:http://me:secret@127.0.0.1/v1", "local:http://127.0.0.1/v1?key=secret"],
)  # fmt: skip
def test_a_wrong_choice_is_wrong_use(choice):
    with pytest.raises(UsageError) as raised:
        opened(choice)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("key", ["", "two\nlines"])
def test_claude_takes_its_key_from_one_variable_only(monkeypatch, key):
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "dummy-token")
    with pytest.raises(JamError, match="ANTHROPIC_API_KEY"):
        opened("claude")


def test_opening_a_gateway_imports_no_client_library():
    code = (
        "import sys; from jamtui.agents.providers import *; "
        "from jamtui.config.settings import AgentSettings; "
        "open_gateway('claude', AgentSettings(), Spending(1)); open_jev('jev', Spending(1)); "
        "print({'anthropic', 'httpx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("kind", [ClaudeServer, OpenAIServer])
async def test_an_invalid_reply_goes_back_once_with_what_was_wrong(start_server, connect, kind):
    server = start_server(kind(script=["prose"]))
    outcome = await (await connect(server.choice)).ask(REQUEST, read, PLENTY)
    assert (outcome.value, outcome.ending) == ("mute", "repaired")
    assert [exchange.outcome for exchange in outcome.exchanges] == ["invalid", "repaired"]
    first, second = server.prompts
    assert second.fixed == first.fixed
    assert second.fresh.startswith(first.fresh)
    assert PROSE in second.fresh and "no JSON object" in second.fresh


async def test_there_is_one_retry_and_no_more(start_server, connect):
    def refuse(text):
        raise InvalidReply("the bass stays dry")

    server = start_server(OpenAIServer())
    outcome = await (await connect(server.choice)).ask(REQUEST, refuse, PLENTY)
    assert (outcome.ending, outcome.cause, len(server.calls)) == (
        "invalid",
        "the bass stays dry",
        2,
    )


async def test_no_retry_that_could_not_finish(start_server, connect):
    server = start_server(OpenAIServer(always="prose", delay=1.6))
    outcome = await (await connect(server.choice)).ask(REQUEST, read, 3)
    assert len(outcome.exchanges) == 1


@pytest.mark.parametrize("context", [100, 803])
async def test_an_overflow_falls_back_to_the_compact_prompt_and_stays_there(
    start_server, connect, context
):
    """In the larger context the prompt fits, but its answer does not."""
    server = start_server(OpenAIServer(context=context))
    gateway = await connect(server.choice)
    request = replace(REQUEST, compact=("Play.", "Now."))
    first = await gateway.ask(request, read, PLENTY)
    second = await gateway.ask(request, read, PLENTY)
    assert [exchange.outcome for exchange in first.exchanges] == ["failed", "ok"]
    assert [(exchange.fixed, exchange.outcome) for exchange in second.exchanges] == [
        ("Play.", "ok")
    ]


@pytest.mark.parametrize(("fault", "pause"), [("429", 30), ("401", 1800), ("monthly cap", 1800)])
async def test_no_call_is_made_during_a_pause(start_server, connect, clock, fault, pause):
    server = start_server(ClaudeServer(script=[fault]))
    gateway = await connect("claude")
    failure = await gateway.ask(REQUEST, read, PLENTY)
    assert failure.retry_in == pause
    clock.now = pause - 1
    skipped = await gateway.ask(PLAN, read, PLENTY)
    assert (skipped.ending, skipped.exchanges, len(server.calls)) == ("skipped", [], 1)
    assert skipped.cause == f"paused for 1 s more: {failure.cause}"
    clock.now = pause
    assert (await gateway.ask(REQUEST, read, PLENTY)).ok


async def test_pauses_double_up_to_a_limit_and_start_again_after_a_success(
    start_server, connect, clock
):
    server = start_server(OpenAIServer(script=["529"] * 8 + [None, "529"]))
    gateway = await connect(server.choice)
    pauses = []
    for _ in range(10):
        pauses.append((await gateway.ask(REQUEST, read, PLENTY)).retry_in)
        clock.now += pauses[-1]
    assert pauses == [2, 4, 8, 16, 32, 64, 120, 120, 0, 2]


async def test_a_failing_plan_model_does_not_pause_the_moves(start_server, connect):
    start_server(ClaudeServer())
    gateway = await connect("claude", plan_model="claude-nonesuch")
    outcomes = [await gateway.ask(PLAN, read, PLENTY) for _ in range(4)]
    assert [outcome.ending for outcome in outcomes] == ["failed"] * 3 + ["skipped"]
    assert "no such model" in outcomes[-1].cause
    assert (await gateway.ask(REQUEST, read, PLENTY)).ok


async def test_moves_and_plans_have_their_own_models(start_server, connect):
    server = start_server(ClaudeServer())
    gateway = await connect("claude")
    await gateway.ask(REQUEST, read, PLENTY)
    await gateway.ask(PLAN, read, PLENTY)
    move, plan = (call.body for call in server.calls)
    assert (move["model"], move["thinking"]) == ("claude-haiku-5-5", {"type": "disabled"})
    assert (plan["model"], plan["output_config"]["effort"]) == ("claude-sonnet-5-6", "low")
    assert plan["max_tokens"] > move["max_tokens"] == REQUEST.max_tokens


@pytest.mark.parametrize("model", ClaudeServer.MODELS)
async def test_each_claude_accepts_what_it_is_sent(start_server, connect, model):
    start_server(ClaudeServer())
    outcome = await (await connect(f"claude:{model}")).ask(replace(PLAN, fixed=""), read, PLENTY)
    assert (outcome.cause, outcome.exchanges[0].model) == ("", model)


async def test_a_schema_that_claude_rejects_is_named(start_server, connect):
    start_server(ClaudeServer())
    schema = SCHEMA | {"properties": {"move": {"type": "string", "maxLength": 9}}}
    outcome = await (await connect("claude")).ask(replace(REQUEST, schema=schema), read, PLENTY)
    assert "maxLength is not supported" in outcome.cause


async def test_claude_gets_the_stable_schema_and_so_reads_its_cache(
    start_server, connect, spending
):
    start_server(ClaudeServer())
    gateway = await connect("claude")
    exchanges = []
    for bar in range(2):
        request = replace(REQUEST, fresh=f"Bar {bar}", live_schema={"const": bar})
        exchanges += (await gateway.ask(request, read, PLENTY)).exchanges
    first, second = (exchange.usage for exchange in exchanges)
    assert first.cache_write == second.cache_read > 800
    assert first.cache_read == second.cache_write == 0
    price = 0.10 * second.input + 0.50 * second.output + 0.01 * second.cache_read
    assert exchanges[1].cost == pytest.approx(price / 1e6)
    assert spending.usage == first + second
    assert spending.cost == sum(exchange.cost for exchange in exchanges)


async def test_an_unknown_claude_is_priced_above_every_known_one(
    start_server, connect, monkeypatch
):
    monkeypatch.setitem(ClaudeServer.MODELS, "claude-next", (512, {"adaptive"}))
    start_server(ClaudeServer())
    costs = {}
    for model in ClaudeServer.MODELS:
        outcome = await (await connect(f"claude:{model}")).ask(REQUEST, read, PLENTY)
        costs[model] = outcome.exchanges[0].cost
    assert max(costs, key=costs.get) == "claude-next"


async def test_the_limit_holds_across_gateways_and_overlapping_calls(
    start_server, connect, spending
):
    spending.limit = 0.002
    start_server(ClaudeServer(lambda prompt: {"move": "x" * 4000}))
    gateways = [await connect("claude"), await connect("claude")]
    for _ in range(3):
        outcomes = await asyncio.gather(*(each.ask(REQUEST, read, PLENTY) for each in gateways * 5))
    assert 0.001 < spending.cost <= spending.limit
    assert all("spending limit of $0.002" in outcome.cause for outcome in outcomes)
    free = await connect(start_server(OpenAIServer()).choice)
    assert (await free.ask(REQUEST, read, PLENTY)).ok


async def test_a_cancelled_call_hangs_up_and_is_counted_as_billed(start_server, connect, spending):
    server = start_server(ClaudeServer(always="hung"))
    asking = asyncio.create_task((await connect("claude")).ask(REQUEST, read, PLENTY))
    while not server.calls:
        await asyncio.sleep(0.01)
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    assert await asyncio.to_thread(server.calls[0].hung_up.wait, PLENTY)
    assert spending.cost > 0
    assert spending.allows(spending.limit - spending.cost - 1e-9)


async def test_a_local_model_is_discovered_and_gets_the_live_schema(
    start_server, connect, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-openai-key")
    server = start_server(OpenAIServer(models=("nomic-embed-text", "tiny-chat")))
    gateway = await connect(f"LOCAL:{server.url}/")
    request = replace(REQUEST, live_schema=SCHEMA | {"properties": {"move": {"const": "wrap"}}})
    await gateway.ask(request, read, PLENTY)
    outcome = await gateway.ask(request, read, PLENTY)
    exchange = outcome.exchanges[0]
    assert (outcome.value, exchange.model, exchange.cost) == ("wrap", "tiny-chat", 0)
    assert exchange.usage.cache_read == 800
    assert [call.key for call in server.gets + server.calls] == [""] * 3


async def test_a_named_local_model_is_used_and_its_thoughts_are_left_out(start_server, connect):
    reply = '<think>{"move": "mute"}?</think>{"move": "wrap"}'
    server = start_server(OpenAIServer(lambda prompt: reply, models=("small", "large")))
    outcome = await (await connect(server.choice, local_model="large")).ask(REQUEST, read, PLENTY)
    assert (outcome.value, server.prompts[0].model) == ("wrap", "large")
