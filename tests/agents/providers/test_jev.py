from urllib.parse import urlsplit

import pytest

from jamtui.agents.providers import Spending, open_jev
from jamtui.agents.providers.jev import key_for
from jamtui.errors import JamError, UsageError
from tests.support.asking import PLENTY
from tests.support.model_servers import JevServer

OPTIONS = ["mute", "wrap", "add", "darken", "rest", "ride"]


async def weigh(jev, options=OPTIONS):
    return await jev.weigh({"phase": "groove"}, "Which fits?", options, PLENTY)


async def test_rotation_cancels_the_liking_for_the_first_option(start_server, connect):
    server = start_server(JevServer(bias=5))
    outcome = await weigh(await connect(server.choice))
    assert outcome.value == pytest.approx([1 / 6] * 6)
    (call,) = server.calls
    assert [each["criteria"]["e1"] for each in call.body["questions"].values()] == OPTIONS


@pytest.mark.parametrize("count", [2, 6, 20])
async def test_probabilities_come_back_in_the_order_of_the_options(start_server, connect, count):
    server = start_server(JevServer(lambda state, option: 30 if option == "1" else 1))
    outcome = await weigh(await connect(server.choice), [str(n) for n in range(count)])
    assert outcome.value.index(max(outcome.value)) == 1
    assert sum(outcome.value) == pytest.approx(1)


async def test_one_option_needs_no_call(start_server, connect):
    server = start_server(JevServer())
    assert (await weigh(await connect(server.choice), ["mute"])).value == [1.0]
    assert not server.calls


async def test_probabilities_that_are_no_shares_are_invalid(start_server, connect):
    server = start_server(JevServer(lambda state, option: -1 if option == "add" else 1))
    outcome = await weigh(await connect(server.choice))
    assert (outcome.ending, outcome.value) == ("invalid", None)


async def test_jev_is_paid_for_and_a_local_decision_model_is_free(start_server, connect, spending):
    server = start_server(JevServer())
    paid = await connect(server.choice)
    await weigh(paid)
    assert spending.cost == pytest.approx(spending.usage.input * 0.042e-6) != 0
    spending.limit = 0
    assert "spending limit" in (await weigh(paid)).cause
    free = await weigh(await connect(f"jev:{server.url}#nimble"))
    assert (free.ok, free.exchanges[0].model, free.exchanges[0].cost) == (True, "nimble", 0)


@pytest.mark.parametrize(
    ("address", "is_sent"),
    [
        ("https://api.typesafe.ai/v1/systemone", True),
        ("http://127.0.0.1:1", True),
        ("http://[::1]:1", True),
        ("http://localhost:1", True),
        ("http://api.typesafe.ai", False),
        ("https://api.typesafe.ai.example", False),
        ("https://127.0.0.1.example", False),
    ],
)
def test_where_the_official_key_goes(address, is_sent):
    assert key_for(urlsplit(address))[1] == ("dummy-key" if is_sent else "")


def test_another_host_has_a_key_of_its_own(monkeypatch):
    monkeypatch.setenv("JAMTUI_JEV_API_KEY", "dummy-other")
    assert key_for(urlsplit("https://jev.example"))[1] == "dummy-other"
    assert key_for(urlsplit("https://api.typesafe.ai"))[1] == "dummy-key"


def test_choices(monkeypatch):
    assert open_jev("builtin", Spending(1)) is None
    with pytest.raises(UsageError):
        open_jev("jev:nowhere", Spending(1))
    monkeypatch.delenv("TYPESAFE_API_KEY")
    with pytest.raises(JamError, match="set TYPESAFE_API_KEY"):
        open_jev("jev", Spending(1))
