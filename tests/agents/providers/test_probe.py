import pytest

from jamtui.agents.providers import probe_model
from jamtui.config.settings import AgentSettings
from tests.support.model_servers import DUMMY_KEY, ClaudeServer, JevServer, OpenAIServer


@pytest.mark.parametrize(
    ("kind", "model"),
    [(ClaudeServer, "claude-sonnet-5-6"), (OpenAIServer, "tiny-chat"), (JevServer, "jev-1.14.0")],
)
def test_a_good_server_is_reached_without_asking_it_anything(start_server, kind, model):
    server = start_server(kind())
    ok, line = probe_model(server.choice, AgentSettings())
    assert ok and model in line
    assert server.gets and not server.calls


def test_each_problem_is_one_line(start_server, monkeypatch):
    def problem(choice):
        ok, line = probe_model(choice, AgentSettings())
        assert not ok and "\n" not in line and DUMMY_KEY not in line
        return line

    server = start_server(ClaudeServer())
    assert "no such model" in problem("claude:claude-nonesuch")
    server.always = "401"
    assert "check ANTHROPIC_API_KEY" in problem("claude")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "set ANTHROPIC_API_KEY" in problem("claude")
    assert "no chat model" in problem(start_server(OpenAIServer(models=())).choice)
    assert "a model is none" in problem("gpt")


@pytest.mark.parametrize("choice", ["none", "builtin"])
def test_no_model_is_fine(choice):
    assert probe_model(choice, AgentSettings())[0]
