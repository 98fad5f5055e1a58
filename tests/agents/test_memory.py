"""What is learnt from the performer, and kept between sets."""

import json

import pytest
from msgspec.structs import replace

from jamtui.agents.memory import Memory, MemoryFile, describe_memory, memory_path, read_memory
from jamtui.agents.taste import taste_in
from jamtui.engine import commands as c
from jamtui.music.moves import Move
from jamtui.sets import records as r
from tests.support import virtual
from tests.support.model_servers import ClaudeServer
from tests.support.musician import Musician, role_of
from tests.support.plans import plans_in, repeats


@pytest.fixture
def remembering(monkeypatch):
    forgetful = virtual.setup_for
    monkeypatch.setattr(
        virtual, "setup_for", lambda *a, **k: replace(forgetful(*a, **k), remember=True)
    )


def first_plan(played):
    played.accept()
    played.land()
    played.close()
    return plans_in(played.records())[0]


def test_novelty_holds_across_restarts_and_a_seed_still_repeats(remembering, rehearse):
    plans = [first_plan(rehearse(seed=seed)) for seed in range(10)]
    assert repeats(plans) == []
    assert [bool(plan.surprise) for plan in plans] == [False, True] * 5
    assert first_plan(rehearse(seed=3)) == plans[3]


def test_the_same_seed_gives_the_same_journal(rehearse):
    sets = [rehearse(seed=7, settings={"music": {"mode": "auto"}}, moves=25) for _ in range(2)]
    for played in sets:
        played.run_unattended()
    assert sets[0].records()[1:] == sets[1].records()[1:]
    assert not memory_path().exists()


def test_what_the_performer_does_reaches_the_next_sets_prompts(
    remembering, groove, start_server, rehearse
):
    rejected = groove.small_card()
    groove.send(c.Reject(rejected.id))
    card = groove.small_card()
    groove.edit(card, card.changes[0].channel, f"{card.changes[0].after} # crush 7")
    groove.send(c.Rate(up=False, channel="d2"))
    groove.send(c.Rate(up=True))
    groove.close()
    server = start_server(ClaudeServer(Musician()))
    later = rehearse(seed=2, settings={"agents": {"model": "claude"}})
    later.engine.agents.models.speed = 0.05
    later.accept()
    later.run(1)
    told = [p.fresh for p in server.prompts if role_of(p) in ("performer", "director")]
    for text in (*told, "\n".join(describe_memory())):
        for wanted in ("rejected: on the", "# crush 7`", "disliked: the bass", "liked: the groove"):
            assert wanted in text


def test_the_built_in_judge_learns_from_rejections_and_thumbs(remembering, groove):
    crew, table = groove.engine.crew, groove.engine.table
    pool = table.pool()
    previews, scene = [offer.preview for offer in pool], groove.fold.now
    before = crew.odds(previews)
    groove.send(c.Reject(pool[0].id))
    assert crew.odds(previews)[0] < before[0]
    groove.send(c.Rate(up=False, channel="d1"))
    groove.send(c.Rate(up=True, channel="d8"))
    groove.close()
    taste = taste_in(read_memory(memory_path()), scene)
    assert taste(Move("set_pattern", "d1", "sound")) > 0 > taste(Move("set_pattern", "d8", "sound"))
    assert taste(Move("add", "d8", scene.lines["d8"].block)) > 0


def test_the_memory_can_be_seen_and_cleared(remembering, groove):
    groove.send(c.Steer("darker \x1b[2J"))
    groove.engine.crew.kept.close()
    shown = "\n".join(describe_memory())
    assert groove.fold.now.track.title in shown
    assert "asked for: darker \ufffd[2J" in shown
    groove.send(c.ForgetMemory())
    groove.close()
    assert describe_memory() == ["Nothing is remembered yet."]
    assert [path.name for path in memory_path().parent.iterdir()] == ["memory.json"]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b'{"format": 1, "tracks": [', "is damaged"),
        (b"\xff\xfe", "is damaged"),
        (b'{"format": 1, "likings": {"wrap": 7}}', "is damaged"),
        (b'{"format": 2, "tracks": "moved"}', "newer jamtui"),
    ],
)
def test_a_damaged_or_newer_file_is_kept_and_reported(remembering, rehearse, content, told):
    memory_path().parent.mkdir(parents=True)
    memory_path().write_bytes(content)
    played = rehearse()
    played.send(c.ForgetMemory())
    first_plan(played)
    assert memory_path().read_bytes() == content
    assert told in played.notes("warning")[0]
    assert told in describe_memory()[0]
    assert played.records(r.Moved)


def test_a_byte_order_mark_and_crlf_are_read(tmp_path):
    text = json.dumps({"format": 1, "likings": {"mute": 0.5}}, indent=1).replace("\n", "\r\n")
    (path := tmp_path / "memory.json").write_bytes(b"\xef\xbb\xbf" + text.encode())
    assert read_memory(path) == Memory(likings={"mute": 0.5})


def test_a_folder_that_cannot_be_written_is_reported(tmp_path):
    (tmp_path / "file").touch()
    kept = MemoryFile(tmp_path / "file" / "memory.json")
    kept.keep(Memory().with_remark("liked", "it"))
    kept.close()
    assert "cannot save the memory" in kept.trouble
