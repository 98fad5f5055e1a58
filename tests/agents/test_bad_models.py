"""Whatever a model or its server does, the music goes on and the log names the cause."""

import pytest

from jamtui.engine import commands as c
from jamtui.sets import records as r
from jamtui.sets.story import tell
from tests.support.hostile import MARK, PAYLOADS, Hostile, harm_in
from tests.support.model_servers import DUMMY_KEY, ClaudeServer, JevServer, OpenAIServer
from tests.support.musician import CAUSES, Musician, proposal
from tests.support.screen import playing

QUICK = {"mode": "auto", "bars_per_move": 1}
SLOW = ("late", "hung", "trickling")


def log(played):
    return "\n".join(entry.text for record in played.records() if (entry := tell(record)))


def play_through(played, misbehaviour, bars=6):
    """A card is played on every bar, and something sounds in each."""
    played.engine.agents.models.speed = 40 if misbehaviour in SLOW else 0.05
    first = played.bar + 1
    for bar in range(first, first + bars):
        played.run(1)
        assert any(played.sounding(channel, bar) for channel in played.player.playing)
    assert {card.bar for card in played.records(r.CardPlayed)} >= set(range(first + 1, bar))


@pytest.mark.parametrize("kind", [ClaudeServer, OpenAIServer])
@pytest.mark.parametrize("misbehaviour", CAUSES)
def test_a_chat_model_that_misbehaves(with_model, kind, misbehaviour):
    played = with_model(kind, music=QUICK)
    played.run(1)
    played.server.always = misbehaviour
    play_through(played, misbehaviour)
    assert CAUSES[misbehaviour] in log(played)
    assert log(played).count("the built-in performer takes over") == 1
    assert DUMMY_KEY not in played.path.read_text()


@pytest.mark.parametrize(
    "misbehaviour", [*SLOW, "401", "429", "529", "not offered", "prose", "10 MB"]
)
def test_a_jev_that_misbehaves(start_server, rehearse, misbehaviour):
    jev = start_server(JevServer())
    played = rehearse(settings={"music": QUICK, "agents": {"judge": jev.choice}})
    played.run(1)
    jev.always = misbehaviour
    play_through(played, misbehaviour)
    causes = CAUSES | {"not offered": "was not offered", "prose": "not in this API's format"}
    assert causes[misbehaviour] in log(played)
    assert "the built-in judge takes over" in log(played)
    assert played.records(r.Offered)[-1].judge == "builtin"


def test_a_thinking_block_first_does_no_harm(with_model):
    played = with_model(music=QUICK)
    played.server.always = "thinking first"
    play_through(played, None)
    assert {exchange.outcome for exchange in played.records(r.Exchanged)} == {"ok"}


def test_a_chat_judge_that_chooses_what_was_not_offered(with_model):
    verdict = {"odds": [{"option": "z", "percent": 100}]}
    played = with_model(music=QUICK, agents={"judge": "claude"}, judge=verdict)
    play_through(played, None)
    assert "the judge chose `z`, which was not offered" in log(played)


def test_a_rate_limit_is_waited_out_and_the_model_is_tried_again(with_model):
    played = with_model(music=QUICK)
    played.run(2)
    played.server.retry_after = 12
    played.server.script.append("429")
    played.run(2)
    calls = len(played.server.calls)
    played.run(3)
    assert len(played.server.calls) == calls
    played.run(8)
    assert "the model is back" in played.notes()


def test_hostile_replies_put_only_validated_trees_into_statements(start_server, rehearse):
    server = start_server(ClaudeServer(Hostile()))
    agents = {"model": "claude", "judge": "claude"}
    played = rehearse(settings={"music": QUICK, "agents": agents})
    played.engine.agents.models.speed = 0.05
    while len(server.calls) < 300:
        played.run(4)
        assert not any(MARK in expression for expression in played.player.playing.values())
    assert harm_in(played.records()) == []
    assert any(move.source == "model" and MARK in move.reason for move in played.records(r.Moved))
    assert DUMMY_KEY not in played.path.read_text()


async def test_the_screen_stays_live_and_shows_a_models_text_as_text(start_server, tmp_path):
    markup = "[bold red]loud[/] \x1b[2J"
    reply = {
        "hears": f"[/nothing] {DUMMY_KEY}",
        "proposals": [proposal("mute", "d1", "", "", markup)],
    }
    narration = {"line": " ".join(PAYLOADS[-6:])}
    server = start_server(
        ClaudeServer(Musician(performer=reply, narrator=narration), always="hung")
    )
    async with playing(tmp_path, size=(160, 50), agents={"model": "claude"}) as player:
        await player.until(lambda: server.calls)
        await player.start_music()
        await player.sees("Performer.* thinking")
        await player.accept()
        server.always = None
        player.client.send(c.SetModel("claude"))
        await player.sees(r"\[bold red\]loud\[/\] \ufffd\[2J")
        await player.sees(r"\[/nothing\] \[key\]")
        assert DUMMY_KEY not in player.text()
    assert not any(DUMMY_KEY.encode() in file.read_bytes() for file in tmp_path.iterdir())
