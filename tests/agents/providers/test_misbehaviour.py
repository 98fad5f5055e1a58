"""The real SDK and httpx against every way in which a server goes wrong."""

import asyncio
import socket
import tracemalloc

import msgspec
import pytest

from jamtui.agents.providers import Exchange, Jev
from tests.support.asking import PLENTY, REQUEST, read
from tests.support.model_servers import DUMMY_KEY, ClaudeServer, JevServer, OpenAIServer

CHAT = (ClaudeServer, OpenAIServer)
ALL = (*CHAT, JevServer)
CASES = [
    (ALL, "dropped", "failed", "connection failed"),
    (ALL, "401", "failed", "the key was refused"),
    (ALL, "429", "failed", "rate limited"),
    (ALL, "529", "failed", "overloaded"),
    (ALL, "huge error", "failed", "HTTP 500"),
    (ALL, "html", "failed", "not in this API's format"),
    (ALL, "redirect", "failed", "HTTP 307"),
    (ALL, "10 MB", "failed", "too long"),
    (ALL, "overflow", "failed", "context"),
    (CHAT, "refusal", "failed", "the model refused"),
    (CHAT, "cut off", "invalid", "cut off"),
    (CHAT, "prose", "invalid", "no JSON"),
    (CHAT, "thinking first", "ok", ""),
    ([ClaudeServer], "monthly cap", "failed", "monthly cap"),
    ([ClaudeServer], "unenforced", "invalid", "schema"),
    ([OpenAIServer], "error in stream", "failed", "the grammar broke"),
    ([OpenAIServer], "no stream", "ok", ""),
    ([JevServer], "not offered", "invalid", "'e99', which was not offered"),
    ([JevServer], "prose", "failed", "not in this API's format"),
]


def ask(caller, seconds=PLENTY):
    if isinstance(caller, Jev):
        return caller.weigh("a groove", "Which fits?", ["mute", "wrap"], seconds)
    return caller.ask(REQUEST, read, seconds)


@pytest.mark.parametrize(
    ("kind", "misbehaviour", "ending", "cause"),
    [(kind, *case) for kinds, *case in CASES for kind in kinds],
)
async def test_the_cause_is_named_and_the_next_call_works(
    start_server, connect, clock, kind, misbehaviour, ending, cause
):
    server = start_server(kind(always=misbehaviour))
    caller = await connect(server.choice)
    outcome = await ask(caller)
    assert (outcome.ending, outcome.value is not None) == (ending, ending == "ok")
    assert cause in outcome.cause
    assert outcome.exchanges[-1].cause == outcome.cause
    assert len(server.calls) == len(outcome.exchanges)
    record = msgspec.json.encode(outcome.exchanges)
    assert msgspec.json.decode(record, type=list[Exchange]) == outcome.exchanges
    assert len(record) < 10_000
    server.always = None
    clock.now += 3600
    assert (await ask(caller)).ok


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize("misbehaviour", ["late", "hung", "trickling"])
async def test_the_deadline_ends_the_call_and_hangs_up(start_server, connect, kind, misbehaviour):
    server = start_server(kind(always=misbehaviour, late_by=PLENTY))
    outcome = await ask(await connect(server.choice), seconds=0.5)
    assert (outcome.ending, outcome.cause) == ("late", "late: no whole reply within 0.5 s")
    for call in server.calls:
        assert await asyncio.to_thread(call.hung_up.wait, PLENTY)


@pytest.mark.parametrize("kind", ALL)
async def test_ten_megabytes_are_not_held(start_server, connect, kind):
    server = start_server(kind(always="10 MB"))
    caller = await connect(server.choice)
    await ask(caller)
    # Made beforehand and sent as it is, so that the server's own copy is not counted.
    response = server.post(server.calls[0], "10 MB")
    response.body = response.encoded()
    server.post = lambda *_: response
    tracemalloc.start()
    outcome = await ask(caller)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "too long" in outcome.cause
    assert peak < 3_000_000


@pytest.mark.parametrize("kind", ALL)
async def test_a_key_that_an_error_echoes_is_blanked(start_server, connect, monkeypatch, kind):
    monkeypatch.setenv("JAMTUI_LOCAL_API_KEY", DUMMY_KEY)
    server = start_server(kind(always="401"))
    outcome = await ask(await connect(server.choice))
    assert server.calls[0].key == DUMMY_KEY
    assert "invalid key: [key]" in outcome.cause
    assert DUMMY_KEY not in repr(outcome)


@pytest.mark.parametrize("spelling", [DUMMY_KEY, DUMMY_KEY.replace("-", "\\u002D")])
async def test_a_key_in_a_prompt_or_a_reply_is_blanked(start_server, connect, spelling):
    start_server(ClaudeServer(lambda prompt: f'{{"move": "{spelling}"}}'))
    gateway = await connect("claude")
    outcome = await gateway.ask(msgspec.structs.replace(REQUEST, fresh=DUMMY_KEY), read, PLENTY)
    assert outcome.value == "[key]"
    assert "0123456789" not in repr(outcome)


async def test_nothing_listening(connect, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        for choice in ("claude", f"local:{url}/v1", f"jev:{url}"):
            outcome = await ask(await connect(choice, warm=False))
            assert "check that the server is up" in outcome.cause
            assert outcome.exchanges[0].cost == 0
