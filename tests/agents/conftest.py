from contextlib import ExitStack

import pytest

from tests.engine.conftest import groove, rehearse  # noqa: F401
from tests.support.model_servers import ClaudeServer
from tests.support.musician import Musician


@pytest.fixture
def start_server(monkeypatch):
    with ExitStack() as stack:

        def start(server):
            for name, value in server.env.items():
                monkeypatch.setenv(name, value)
            return stack.enter_context(server)

        yield start


@pytest.fixture
def with_model(start_server, rehearse):  # noqa: F811
    """Starts a set whose model is a `Musician` with these answers. It has `.server`."""

    def start(kind=ClaudeServer, *, music=None, agents=None, setup=None, **answers):
        server = start_server(kind(Musician(**answers)))
        settings = {"music": music or {}, "agents": {"model": server.choice} | (agents or {})}
        rehearsal = rehearse(settings=settings, **(setup or {}))
        rehearsal.server = server
        # A slow clock, so that a loaded machine still makes every deadline.
        rehearsal.engine.agents.models.speed = 0.05
        return rehearsal

    return start
