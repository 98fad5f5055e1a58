from itertools import pairwise
from random import Random
from statistics import fmean

import pytest

from jamtui.music.hooks import degrees_in, shape_of, write_hook
from jamtui.music.library import load_style
from jamtui.music.tunes import degrees_of, read_tune, write_tune
from tests.support.blocks import STYLES


def hooks_of(name, **options):
    style = load_style(name)
    progressions = [p for group in style.progressions.values() for p in group]
    return [write_hook(style.hook, p, Random(i), **options) for i, p in enumerate(progressions)]


@pytest.mark.parametrize("name", STYLES)
def test_hooks_can_be_sung_and_differ_from_one_another(name):
    hooks = hooks_of(name)
    tunes = [read_tune(hook) for hook in hooks]
    moves = [abs(b - a) for tune in tunes for a, b in pairwise(degrees_of(tune))]
    assert fmean(move <= 2 for move in moves) > 0.7
    assert max(moves) <= 7
    # The motif's rhythm recurs, and the last bar is not one more of it.
    rhythms = [[[step.ticks for step in bar] for bar in tune] for tune in tunes]
    assert all(bars[0] in bars[1:3] for bars in rhythms)
    assert fmean(max(degrees_of(t[2:3])) == max(degrees_of(t)) for t in tunes) > 0.5
    assert len({shape_of(hook) for hook in hooks}) > 0.6 * len(hooks)


@pytest.mark.parametrize("name", STYLES)
def test_a_three_note_hook_has_no_more(name):
    assert max(len(degrees_in(hook)) for hook in hooks_of(name, three_notes=True)) == 3


def test_a_tune_is_written_as_it_was_read():
    assert write_tune(read_tune("<[0@3 ~ -1@4] ~ [2 3 4]>")) == "<[0@3 ~ -1@4] ~ [2 3 4]>"


@pytest.mark.parametrize("pattern", ["[0, 2] 4", "[0 2@2 4]/2", "0 0.5"])
def test_chords_ties_and_fractions_are_no_tune(pattern):
    assert read_tune(pattern) is None
