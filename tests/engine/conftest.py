import itertools

import pytest

from tests.support.virtual import Rehearsal


@pytest.fixture
def rehearse(tmp_path):
    """Starts sets on the virtual clock. A fault that the engine swallowed fails the test."""
    started, numbers = [], itertools.count()

    def start(journal=None, **setup):
        started.append(Rehearsal(journal or tmp_path / f"{next(numbers)}.jsonl", **setup))
        return started[-1]

    yield start
    for rehearsal in started:
        if rehearsal.engine.ended is None:
            rehearsal.close()
        assert [note for note in rehearsal.notes("error") if "failed (" in note] == []


@pytest.fixture
def groove(rehearse):
    rehearsal = rehearse()
    rehearsal.play_until("groove")
    return rehearsal
