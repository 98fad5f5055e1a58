import math

import pytest
from msgspec.structs import replace

from jamtui.music.harmony import framed
from jamtui.music.idea import Idea
from jamtui.music.library import load_style
from jamtui.music.moves import Move, Ramp, Wave
from jamtui.music.program import Desk, Line, Past, Progress, Scene, Track
from jamtui.music.refusal import Refusal
from jamtui.music.theory import diatonic_chords, parse_key
from jamtui.music.validator import validate

STYLE = load_style("trance")
TRACK = Track(
    bar=9,
    style="trance",
    subgenre="acid",
    title="",
    key="A minor",
    bpm=138,
    progression=(0, 5),
    chords=diatonic_chords(parse_key("A minor"), (0, 5)),
)


def line(role, template, home=0, **fields):
    return Line(framed(template, TRACK, home), role, level=0, origin=TRACK.bar, **fields)


SCENE = Scene(
    track=TRACK,
    lines={
        "d1": line("beat", 's "jam_kick*4"'),
        "d2": line("bass", 'note (onChord "[~ 0]*4") # s "jam_sub"', -25),
        "d4": line("keys", 'note (onChord "0 4") # s "jam_bell"', muted=True),
        "d6": line("acid", 'note (onChord (iter 4 $ "0 2 4 7")) # s "jam_acid" # room 0.2', -14),
    },
)


def check(move, scene=SCENE, rejected=()):
    return validate(Idea((move,), "", "model"), scene, STYLE, 21, rejected)


def after(*moves):
    """The scene once these moves have been played."""
    scene = SCENE
    for move in moves:
        old, preview = scene.lines.get(move.channel), check(move, scene)
        recent = (*scene.progress.recent, Past(preview.idea.moves[0], old and old.code))
        scene = replace(preview.after, progress=Progress(recent=recent))
    return scene


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (Move("set_pattern", "d6", "notes", "0 _ [2   3] 4"), '"0@2 [2 3] 4"'),
        (Move("set_fx", "d6", "LPF", 800), "# room 0.2 # lpf 800"),
        (Move("set_fx", "d6", "room", Wave(0.5, 0.1, 8)), "# room (range 0.1 0.5 $ slow 8 sine)"),
        (
            Move("set_pf", "d6", "acid", Ramp(0, 1, 16)),
            '"acid" (range 0 1 $ rotR 12 $ slow 16 envL)',
        ),
        (Move("wrap", "d6", "jux rev"), "jux rev $ note"),
    ],
)
def test_a_legal_move_is_an_edit_to_the_line(move, code):
    assert code in check(move).after.lines["d6"].code


def test_the_other_moves():
    block = STYLE.blocks_for("perc", "acid", "groove")[0].name
    assert check(Move("add", "d8", block)).after.lines["d8"].origin == TRACK.bar
    assert check(Move("remove", "d6")).after.leaving["d6"].fade.bars == 2
    assert check(Move("remove", "d1")).after.leaving == {}
    assert not check(Move("mute", "d1")).after.is_heard("d1")
    assert check(Move("unmute", "d4")).after.is_heard("d4")
    assert "room" not in check(Move("remove_fx", "d6", "room")).after.lines["d6"].code
    assert "iter" not in check(Move("unwrap", "d6", "iter 4")).after.lines["d6"].code
    assert check(Move("tempo", value=140)).after.track.bpm == 140


@pytest.mark.parametrize(
    ("move", "value"),
    [
        (Move("set_fx", "d6", "lpf", 1e9), 14000),
        (Move("set_fx", "d6", "gain", 2), 1.09),
        (Move("tempo", value=200), 142),
    ],
)
def test_a_number_out_of_range_is_clamped_and_the_repair_is_told(move, value):
    preview = check(move)
    assert preview.idea.moves[0].value == value
    assert f"became {value}" in preview.repairs[0]


@pytest.mark.parametrize(
    ("move", "why"),
    [
        (Move("set_fx", "d6", "lpf", math.nan), "needs a number from"),
        (Move("set_fx", "d6", "lpf", "800) >> hush"), "needs a number from"),
        (Move("set_fx", "d2", "room", 0.3), "`room` is no control.*choose from lpf"),
        (Move("set_pf", "d2", "acid", 0.3), "`acid` is no control"),
        (Move("wrap", "d2", "jux rev"), "is no wrapper"),
        (Move("wrap", "d6", "id $ unsafePerformIO"), "is no wrapper"),
        (
            Move("set_pattern", "d6", "notes", "0 1 2 4"),
            "bar 1, beat 2: B2 is on the beat.*0, 2 and 4",
        ),
        (Move("set_pattern", "d6", "notes", "[0 5] 0 0 0"), "must come or go by step"),
        (Move("set_pattern", "d6", "notes", "0 28"), "outside the acid's register"),
        (Move("set_pattern", "d6", "notes", "0 0.5"), "column 3.*whole scale degrees"),
        (Move("set_pattern", "d6", "notes", '0" # x "1'), "does not parse"),
        (Move("set_pattern", "d6", "notes", "[0 2 4 7]"), "would sound the same"),
        (Move("set_pattern", "d6", "notes", "~"), "silent"),
        (Move("set_pattern", "d6", "notes", "0*80"), "limit is 64"),
        (Move("set_pattern", "d6", "notes", "[[0*999]*999]*999"), "limit"),
        (Move("set_pattern", "d6", "notes", "[" * 10_000), "limit is 400"),
        (Move("set_pattern", "d6", "notes", "[" * 9 + "0" + "]" * 9), "limit of 5"),
        (Move("set_pattern", "d6", "sound", "bd"), "is no slot"),
        (Move("set_pattern", "d1", "sound", "jam_kick*3"), "off the grid"),
        (Move("set_pattern", "d1", "sound", "jam_kick ~"), "has no kick"),
        (Move("set_pattern", "d1", "sound", "jam_pad*4"), "not one of jam_kick"),
        (Move("set_fx", "d4", "lpf", 800), "not being heard"),
        (Move("set_fx", "d6", "room", 0.2), "plays that already"),
        (Move("add", "d1", "four"), "in use"),
        (Move("add", "d8", "gamelan"), "is no perc block"),
        (Move("mute", "d9"), "is no line"),
        (Move("write", "d6", value="hush"), "only the performer"),
    ],
)
def test_a_refusal_says_what_is_wrong_and_what_would_pass(move, why):
    with pytest.raises(Refusal, match=why):
        check(move)


def test_a_passing_note_is_allowed():
    assert check(Move("set_pattern", "d6", "notes", "[0 1] 2 [4 3] 2"))


def test_a_line_takes_three_wrappers_at_most():
    scene = after(Move("wrap", "d6", "jux rev"), Move("wrap", "d6", "degradeBy 0.2"))
    with pytest.raises(Refusal, match="there is none"):
        check(Move("wrap", "d6", "whenmod 8 7 (fast 2)"), scene)


def test_recent_moves_may_be_neither_repeated_nor_undone():
    first, second = (Move("set_pattern", "d6", "notes", notes) for notes in ("0 4", "0 7"))
    scene = after(first, second, Move("mute", "d2"))
    for move, why in (
        (first, "repeats"),
        (Move("set_pattern", "d6", "notes", "0 2 4 7"), "undoes"),
        (Move("unmute", "d2"), "undoes"),
    ):
        with pytest.raises(Refusal, match=why):
            check(move, scene)
    assert validate(Idea((Move("unmute", "d2"),), "", structural=True), scene, STYLE, 21)


def test_after_two_knobs_the_music_itself_must_change():
    scene = after(Move("set_fx", "d6", "lpf", 800), Move("set_fx", "d2", "lpf", 900))
    with pytest.raises(Refusal, match="only turned knobs"):
        check(Move("set_fx", "d6", "room", 0.5), scene)


def test_what_the_performer_rejected_or_locked_is_out_of_reach():
    move = Move("wrap", "d6", "jux rev")
    with pytest.raises(Refusal, match="just rejected"):
        check(move, rejected=[replace(move, reason="other words")])
    with pytest.raises(Refusal, match="locked"):
        check(move, replace(SCENE, desk=Desk(locked=("d6",))))
