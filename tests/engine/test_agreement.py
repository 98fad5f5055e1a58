"""Whatever the performer does, the view, the journal's fold and what was sent agree."""

import os
from random import Random

import msgspec
import pytest

from jamtui.engine.commands import Hush
from jamtui.engine.events import AnyEvent
from jamtui.music.roles import CHANNELS
from jamtui.pattern.errors import Unsupported
from jamtui.sets.fold import Fold
from jamtui.sets.records import Change, Record
from jamtui.sound.schedule import expressions
from tests.support.fidget import any_command


@pytest.mark.parametrize("seed", range(int(os.environ.get("JAMTUI_TEST_SEEDS", 8))))
def test_random_commands(rehearse, seed):
    live, rng = rehearse(seed=seed), Random(seed)
    replayed, read = Fold(), 0
    for _ in range(250):
        channel, told = rng.choice(CHANNELS), len(live.events)
        this_bar = _rest_of_bar(live, channel)
        live.send(any_command(live.view, rng))
        changes = [event for event in live.events[told:] if isinstance(event, Change)]
        if this_bar is not None and all(c.position > live.fold.position for c in changes):
            assert _rest_of_bar(live, channel) in (this_bar, None)
        live.run(rng.choice((0, 0, 0.5, 1, 3)))

        records = [event for event in live.events[read:] if isinstance(event, Record)]
        read = len(live.events)
        for record in records:
            replayed.apply(msgspec.json.decode(msgspec.json.encode(record), type=AnyEvent))
        replayed.advance(live.fold.position)
        view = live.view
        assert (view.now, view.next) == (replayed.now, replayed.next)
        assert view.next == replayed.timeline()[-1][1]
        if view.trying is None:
            assert live.player.playing == expressions(replayed.timeline(), replayed.cycle_offset)
        assert any(not card.withdrawn for card in view.cards)
    assert live.records() == [event for event in live.events if isinstance(event, Record)]
    live.send(Hush())
    assert live.player.playing == {}


def _rest_of_bar(live, channel):
    """Only what the performer does at once may change this."""
    now = live.fold.position + live.fold.cycle_offset
    try:
        events = live.sounding(channel, live.bar)
    except Unsupported:
        return None
    return [(event.begin, event.value) for event in events if event.begin >= now]
