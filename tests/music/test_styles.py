import re
from itertools import cycle

import pytest

from jamtui.agents.shaping import with_surprise
from jamtui.music.arc import GROOVES
from jamtui.music.effects import sound_of
from jamtui.music.library import SHIPPED, load_style, style_faults, style_names
from jamtui.music.mixer import variant_key
from jamtui.music.plan import Section
from jamtui.music.refusal import Refusal
from jamtui.music.roles import ROLES
from jamtui.music.theory import NOTE_NAMES, diatonic_chords, parse_key
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from tests.support.blocks import STYLES, entered, plan_for


@pytest.fixture(params=STYLES)
def style(request):
    return load_style(request.param)


def test_nine_styles_ship():
    assert style_names() == sorted(STYLES)


def test_trance_has_its_four_subgenres():
    assert {name: subgenre.bpm for name, subgenre in load_style("trance").subgenres.items()} == {
        "progressive": (126, 132),
        "uplifting": (136, 140),
        "psy": (142, 146),
        "acid": (134, 140),
    }


def test_a_shipped_style_passes_the_checks_that_a_users_gets(style):
    assert list(style_faults(style)) == []


def test_there_is_enough_to_choose_from(style):
    assert len(style.subgenres) >= 2
    assert len(style.hook.rhythms) >= 8
    assert all(len(set(progressions)) >= 6 for progressions in style.progressions.values())
    for role in {role for subgenre in style.subgenres.values() for role in subgenre.order}:
        assert len(style.blocks_for(role, "", "groove", "hook")) >= 3, role


def test_every_sound_is_an_instrument_and_every_block_is_measured(style):
    assert set(re.findall(r"jam_\w+", (SHIPPED / f"{style.name}.toml").read_text())) <= set(
        INSTRUMENTS
    )
    assert set(style.measured) == {
        f"{block.role}/{block.name}/{sound}"
        for block in style.blocks
        for sound in (sound_of(block.code), *block.sounds)
    } | {
        variant_key(block.role, block.name, variant)
        for block in style.blocks
        for variant in block.variants
    }, "run scripts/measure_levels.py"


def test_no_progression_holds_a_diminished_chord(style):
    for mode, progressions in style.progressions.items():
        for progression in progressions:
            chords = diatonic_chords(parse_key(f"C {mode}"), progression)
            assert "dim" not in [chord.quality for chord in chords], (mode, progression)


def test_a_track_lasts_five_to_seven_minutes_at_every_tempo(style):
    usual = tuple(Section(phase, budget.bars, 0) for phase, budget in style.arc.items())
    assert all(section.bars % style.phrase == 0 for section in usual)
    for bpm in style.tempo_range:
        for arc in (usual, with_surprise(usual, "fake_drop", style)):
            assert 5 <= sum(section.bars for section in arc) * 4 / bpm <= 7
        for budget in (style.arc[phase] for phase in GROOVES):
            for moves in budget.moves:
                assert 15 <= budget.bars / (moves + 1) * 240 / bpm <= 25


def test_every_block_and_variant_is_legal_over_every_progression(style):
    roots, refused = cycle(NOTE_NAMES), []
    plans = [
        plan_for(style, next(roots), mode, progression)
        for mode, progressions in style.progressions.items()
        for progression in progressions
    ]
    for block in style.blocks:
        role = ROLES[block.role]
        # The chords furthest from the tonic, in the keys that lie lowest and highest for the role.
        ends = (NOTE_NAMES[(role.home + step) % 12] for step in (-5, 6))
        extremes = [plan_for(style, root, progression=(3, 4, 0, 5)) for root in ends]
        for plan in plans + extremes if role.register else plans[:1]:
            for pattern in (None, *block.variants):
                try:
                    entered(style, plan, block, pattern=pattern)
                except Refusal as refusal:
                    refused.append((block.name, pattern, plan.key, plan.progression, str(refusal)))
    assert refused == []
