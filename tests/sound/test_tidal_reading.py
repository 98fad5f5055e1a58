"""Reading Tidal back: its output, and its clock."""

import pytest

from jamtui.sound.tidal import messages
from jamtui.sound.tidal.clock import Beat, Clock, Timing
from jamtui.sound.tidal.output import Frame, Splitter


@pytest.mark.parametrize("size", [1, 2, 7, 1000])
def test_frames_are_lifted_out_of_lines_however_the_bytes_arrive(size):
    data = "\x1b[?1hé ha\x1b]7770;me beat 1 2\alf\r\n\x1b]7770;other done 1\anext\n".encode()
    splitter = Splitter("me")
    pieces = [p for at in range(0, len(data), size) for p in splitter.feed(data[at : at + size])]
    assert pieces == [Frame("beat", "1 2"), "é half", "next"]


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("<no location info>: error:\n    Ambiguous module name ‘Sound.Tidal’:", "installed twice"),
        ("<no location info>: error:\n  Could not find module ‘Sound.Tidal.Context’", "no Tidal"),
        ("<interactive>:3:1: error: [GHC-88464]\n    Variable not in scope: x", "`x` is not"),
        ("Error in pattern: Prelude.head: empty list", "Prelude.head: empty list"),
    ],
)
def test_errors_of_other_installs_are_explained(output, words):
    assert words in messages.error_in(output)


def test_what_tidal_says_unasked_is_explained():
    assert "fell behind" in messages.aside("skip: 12")
    assert "SuperDirt.start" in messages.aside("Waiting for SuperDirt (v.1.7.2 or higher)..")
    assert "another Tidal" in messages.aside("That port isn't available, perhaps another")
    assert messages.aside("Connected to SuperDirt.") is None


def clock_after(*beats, lag):
    clock = Clock()
    clock.connect(Timing(lag, 0.3))
    for stamp, cycle, cps in beats:
        clock.hear(beat := Beat(stamp, 0, cycle, cps), 1000 + stamp)
        clock.follow(beat)
    return clock.timeline


@pytest.mark.parametrize(("seen_at", "lag"), [(4.04, 0.15), (3.75, -0.05)])
def test_a_tempo_change_is_placed_on_its_cycle_whether_seen_late_or_early(seen_at, lag):
    timeline = clock_after((3, 3, 1), (seen_at, 4 + (seen_at - 4) * 0.5, 0.5), lag=lag)
    assert [timeline.cycle_at(1000 + lag + t) for t in (3.9, 4, 5)] == pytest.approx([3.9, 4, 4.5])


def test_a_sleep_is_a_jump_and_jitter_is_not():
    assert clock_after((3, 3, 1), (3.05, 903, 1), lag=0).cycle_at(1003.05) == pytest.approx(903)
    assert clock_after((3, 3, 1), (4, 4.01, 1), lag=0).cycle_at(1004) == pytest.approx(4.001)
