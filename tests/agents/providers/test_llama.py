"""Starting and stopping the server. Set JAMTUI_TEST_GGUF to a model to try the real one too."""

import os
import shlex
import socket
import sys

import pytest
from msgspec.structs import replace

from jamtui.agents.providers import probe_model
from jamtui.config.folders import cache_folder
from jamtui.config.settings import AgentSettings
from tests.support.asking import PLENTY, REQUEST, SCHEMA, read
from tests.support.model_servers import OpenAIServer

STAND_IN = """
import sys, time
from tests.support.model_servers import OpenAIServer
with OpenAIServer(port=int(sys.argv[1]), loading=2):
    time.sleep(200)
"""


@pytest.fixture
def port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


def python(*arguments):
    return shlex.join([sys.executable, "-c", *map(str, arguments)])


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_one_server_starts_for_two_gateways_and_stops_with_the_last(connect, port):
    choice, command = f"local:http://127.0.0.1:{port}/v1", python(STAND_IN, port)
    first = await connect(choice, warm=False, llama_server=command)
    assert (await first.ask(REQUEST, read, 0.2)).ending == "late"
    second = await connect(choice, llama_server=command)
    await first.close()
    assert (await second.ask(REQUEST, read, PLENTY)).ok
    await second.close()
    assert not is_listening(port)


async def test_a_server_that_is_running_is_used_and_left_running(start_server, connect):
    server = start_server(OpenAIServer(loading=1))
    gateway = await connect(server.choice, llama_server="no-such-program")
    assert (await gateway.ask(REQUEST, read, PLENTY)).ok
    await gateway.close()
    assert is_listening(int(server.url.rpartition(":")[2]))


async def test_a_server_that_ends_at_once_points_to_its_log(connect, port):
    command = python("raise SystemExit('no such model file')")
    gateway = await connect(f"local:http://127.0.0.1:{port}", warm=False, llama_server=command)
    log = cache_folder() / "llama-server.log"
    assert (
        f"ended with code 1; see why in {log}" in (await gateway.ask(REQUEST, read, PLENTY)).cause
    )
    assert "no such model file" in log.read_text()


def test_the_probe_looks_for_the_program_and_starts_nothing(port):
    choice = f"local:http://127.0.0.1:{port}"
    ok, line = probe_model(choice, AgentSettings(llama_server=python(STAND_IN, port)))
    assert ok and "will start" in line and not is_listening(port)
    ok, line = probe_model(choice, AgentSettings(llama_server="no-such-program -m x"))
    assert not ok and "cannot find no-such-program" in line


@pytest.mark.skipif("JAMTUI_TEST_GGUF" not in os.environ, reason="JAMTUI_TEST_GGUF is not set")
@pytest.mark.needs("llama-server")
async def test_the_real_server_keeps_to_the_live_schema_after_an_overflow(connect, port):
    model = shlex.quote(os.environ["JAMTUI_TEST_GGUF"])
    command = f"llama-server -m {model} --host 127.0.0.1 --port {port} -t 1 -c 512 -np 1 --offline"
    gateway = await connect(f"local:http://127.0.0.1:{port}/v1", llama_server=command)
    live = SCHEMA | {"properties": {"move": {"enum": ["unwrap", "unmute"]}}}
    request = replace(REQUEST, live_schema=live, compact=("You play Tidal.", "Choose a move."))
    outcome = await gateway.ask(request, read, 200)
    assert outcome.value in ("unwrap", "unmute")
    assert "context" in outcome.exchanges[0].cause
    assert outcome.exchanges[-1].usage.output > 0
    await gateway.close()
    assert not is_listening(port)
