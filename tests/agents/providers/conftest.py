from contextlib import AsyncExitStack

import pytest

from jamtui.agents.providers import Spending, open_gateway, open_jev
from jamtui.config.settings import AgentSettings
from tests.support.asking import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def spending():
    return Spending(1.0)


@pytest.fixture
async def connect(spending, clock):
    """Opens a gateway, or Jev, and closes it after the test."""
    async with AsyncExitStack() as stack:

        async def start(choice, warm=True, **settings):
            caller = open_jev(choice, spending, clock) or open_gateway(
                choice, AgentSettings(**settings), spending, clock
            )
            await stack.enter_async_context(caller)
            if warm:
                assert await caller.warm() == ""
            return caller

        yield start
