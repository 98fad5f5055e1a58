import math

import pytest
from msgspec.structs import replace

from jamtui.music.dials import dial
from jamtui.music.library import load_style
from jamtui.music.mixer import gain_for, mix_of, target_for
from jamtui.music.moves import Move, Ramp, Wave
from jamtui.music.program import Line
from jamtui.music.roles import ROLES
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.query import onsets
from jamtui.sound.osc import play_controls
from jamtui.sound.schedule import expressions
from tests.support.audio import lufs, rendered
from tests.support.blocks import after, entered, plan_for

TRANCE = load_style("trance")
BLOCKS = {"beat": "four", "bass": "rolling", "chords": "pad", "keys": "sparks", "lead": "anthem"}
BLOCKS |= {"acid": "five", "texture": "wind", "perc": "hats", "arp": "climb"}


def playing(*roles, **fields):
    blocks = (TRANCE.block(role, BLOCKS[role]) for role in roles)
    return entered(TRANCE, plan_for(TRANCE, "D", **fields), *blocks)


def mix(scene, role):
    return mix_of(scene, scene.lines[ROLES[role].channel])


def heard(scene, channel, bars=16):
    source, cps = expressions([(-math.inf, scene)])[channel], scene.track.cps
    events = [(e.begin / cps, play_controls(e, channel, cps)) for e in onsets(source, 0, bars)]
    return lufs(rendered(events, bars / cps))


@pytest.mark.parametrize(
    "move",
    [
        Move("set_pattern", "d1", "sound", "jam_kick*8"),
        Move("set_fx", "d2", "shape", 0.35),
        Move("set_pattern", "d2", "notes", "[~ 0]*4"),
        Move("set_fx", "d3", "room", 0.7),
        Move("set_fx", "d5", "lpf", 1200),
        Move("set_fx", "d5", "tone", Wave(0.6, 0.9, 8)),
        Move("wrap", "d5", "superimpose (|+ 7)"),
        Move("wrap", "d6", "jux rev"),
        Move("set_pf", "d6", "acid", 0.9),
        Move("set_pattern", "d8", "sound", "[~ jam_openhat]*4"),
        Move("set_fx", "d9", "legato", 0.4),
        Move("sound", "d9", value="jam_supersaw"),
    ],
    ids=lambda move: f"{move.channel} {move.op} {move.name}",
)
def test_a_move_leaves_a_line_at_its_level(move):
    role = next(role.name for role in ROLES.values() if role.channel == move.channel)
    scene = after(move, playing(*dict.fromkeys(("beat", role))), TRANCE)
    assert heard(scene, move.channel) == pytest.approx(target_for(TRANCE, role, ""), abs=1.5)


def test_a_filter_that_closes_never_turns_the_line_up():
    scene = playing("lead")
    closing = after(Move("set_fx", "d5", "lpf", Ramp(14000, 250, 16)), scene, TRANCE)
    shut = after(Move("set_fx", "d5", "lpf", 250), scene, TRANCE)
    assert closing.lines["d5"].level == pytest.approx(scene.lines["d5"].level, abs=0.5)
    assert 0 < shut.lines["d5"].level - scene.lines["d5"].level <= 6


def test_an_agent_can_move_a_line_three_decibels_and_the_mixer_lets_it():
    scene, gain = playing("lead"), vocabulary().knobs["gain"]
    louder = after(Move("set_fx", "d5", "gain", 2), scene, TRANCE)
    assert dial(louder.lines["d5"].code, "gain") == gain.high
    assert louder.lines["d5"].level == scene.lines["d5"].level
    assert (gain.low, gain.high) == pytest.approx((gain_for(-3), gain_for(3)), abs=0.005)


def test_chords_make_room_for_two_melodies_and_melodies_for_a_crowd():
    alone = mix(playing("chords", "lead"), "chords").decibels
    assert mix(playing("chords", "lead", "arp"), "chords").decibels == pytest.approx(alone - 2.5)
    five = ("beat", "bass", "chords", "lead", "perc")
    crowded = mix(playing(*five, "texture"), "lead").decibels
    assert crowded == pytest.approx(mix(playing(*five), "lead").decibels - 1.5)


def test_lines_duck_only_while_the_kick_plays():
    scene = playing("beat", "chords")
    assert mix(scene, "chords").duck > 0 == mix(scene, "beat").duck
    assert mix(after(Move("mute", "d1"), scene, TRANCE), "chords").duck == 0


@pytest.mark.parametrize(("meter", "bars"), [("4/4", 3 / 16), ("3/4", 1 / 4), ("6/8", 1 / 4)])
def test_echoes_are_a_dotted_eighth_in_any_meter(meter, bars):
    scene = playing("lead")
    scene = replace(scene, track=replace(scene.track, meter=meter))
    settings = dict(mix(scene, "lead").defaults)
    assert (settings["lock"], settings["delaytime"]) == (1, bars)


def test_the_performers_own_line_is_left_alone():
    own = Line('s "bd*4" # delay 0.5', owner="performer")
    assert mix_of(playing("beat", "lead", "arp"), own) == (0, 0, ())
