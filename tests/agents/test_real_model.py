"""A real llama-server plays a set. Opt in with JAMTUI_TEST_GGUF; `-s` shows its rates."""

import os
import shlex
import socket
from collections import Counter

import pytest

from jamtui.engine import commands as c
from jamtui.sets import records as r
from tests.support.tidal_oracle import disagreements

GGUF = os.environ.get("JAMTUI_TEST_GGUF")
MOVES = 30
SLOWER = 30
"""A small model on a CPU gets this many times the music's deadline."""


@pytest.mark.skipif(not GGUF, reason="JAMTUI_TEST_GGUF names no model")
@pytest.mark.needs("llama-server", "ghci")
@pytest.mark.timeout(3 * 3600)
def test_thirty_moves_of_a_small_model_are_all_good_tidal(rehearse):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    # Too small a context for the whole prompt, so the compact one is tried as well.
    options = f"--host 127.0.0.1 --port {port} -t 1 -c 4096 -np 2 --offline"
    command = f"llama-server -m {shlex.quote(GGUF)} {options}"
    played = rehearse(settings={"agents": {"llama_server": command}}, tracks=1)
    played.play_until("groove")
    played.send(c.HoldPhase())
    models = played.engine.agents.models
    models.speed = 1 / SLOWER
    played.send(c.SetModel(f"local:http://127.0.0.1:{port}/v1"))

    def from_the_model():
        return [move for move in played.records(r.Moved) if move.source == "model"]

    def on_offer():
        return [card for card in played.cards if card.source == "model"]

    for _ in range(3 * MOVES):
        while models.thinking and not on_offer():
            played.run(0.5)
        played.accept(next(iter(on_offer()), None))
        if len(from_the_model()) >= MOVES:
            break

    exchanges = played.records(r.Exchanged)
    for agent in sorted({exchange.agent for exchange in exchanges}):
        print(agent, Counter(e.outcome for e in exchanges if e.agent == agent))
    print(f"{len(from_the_model())} moves played, {len(played.records(r.Rejected))} refused")
    assert len(from_the_model()) >= MOVES
    statements = {code for move in played.records(r.Moved) for code in move.code.values() if code}
    assert disagreements(code.partition(" $ ")[2] for code in statements) == []
