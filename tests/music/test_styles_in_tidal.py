import re
from contextlib import suppress

import pytest

from jamtui.music.legality import wrappers_for
from jamtui.music.library import load_style
from jamtui.music.moves import Move
from jamtui.music.refusal import Refusal
from jamtui.music.roles import ROLES
from tests.support.blocks import STYLES, after, entered, plan_for
from tests.support.tidal_oracle import disagreements

# Each wrapper acts in one of these cycles and rests in the other.
CYCLES = (0, 15)


def lines_of(style):
    plan = plan_for(style)
    for block in style.blocks:
        channel = ROLES[block.role].channel
        for pattern in block.variants:
            yield entered(style, plan, block, pattern=pattern).lines[channel].code
        scene = entered(style, plan, block)
        yield scene.lines[channel].code
        for wrapper in wrappers_for(scene.lines[channel], style):
            with suppress(Refusal):
                yield after(Move("wrap", channel, wrapper), scene, style).lines[channel].code


@pytest.mark.needs("ghci")
@pytest.mark.parametrize("name", STYLES)
def test_tidal_plays_every_block_under_every_wrapper_as_jamtui_does(name):
    assert disagreements(dict.fromkeys(lines_of(load_style(name))), CYCLES) == []


@pytest.mark.parametrize("name", STYLES)
def test_no_block_is_spelt_in_a_way_that_some_tidal_misreads(name):
    misread = re.compile(r"\{-| _ [0-9]|[*/@][0-9.]+ [whqestfx]\b")
    patterns = [text for b in load_style(name).blocks for text in (b.code, *b.variants)]
    assert list(filter(misread.search, patterns)) == []
