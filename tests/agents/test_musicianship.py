from itertools import groupby, pairwise
from random import Random

import pytest

from jamtui.agents.builtin import motifs
from jamtui.agents.plan_file import read_plan
from jamtui.agents.review import Draft, Review
from jamtui.agents.wishes import Wishes
from jamtui.cli.main import main
from jamtui.music.anatomy import anatomy_of
from jamtui.music.dials import dial
from jamtui.music.hearing import hear, hear_whole
from jamtui.music.library import load_style
from jamtui.music.plan import SURPRISES
from jamtui.music.rewrite import with_pattern
from jamtui.music.theory import parse_key
from tests.support.blocks import STYLES
from tests.support.tracks import scenes_by_bar, share_on_target, simulated


def roles(scene):
    return {line.role for line in scene.heard().values()}


def sections(scenes):
    return [list(bars) for _, bars in groupby(scenes, key=lambda scene: scene.progress.section)]


def hook_in(scene):
    return anatomy_of(scene.lines["d5"].code).frame.core.text if scene.is_heard("d5") else None


@pytest.fixture(scope="module", params=STYLES)
def track(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("track")
        patch.setenv("XDG_CONFIG_HOME", str(folder))
        return scenes_by_bar(simulated(folder / "set.jsonl", request.param, seed=3))


def test_a_track_keeps_its_length_and_is_never_silent(track):
    assert len(track) == sum(section.bars for section in track[0].plan.arc)
    assert all(scene.heard() for scene in track)


def test_grooves_keep_near_their_complexity(track):
    assert min(share_on_target(track)) > 0.6


def test_the_hook_is_stated_left_and_brought_back_bright(track):
    build, groove, _, rebuild, peak, _ = sections(track)
    hook = track[0].plan.hook
    assert not any(map(hook_in, build + rebuild))
    assert [hook_in(scene) for scene in groove[:8] + peak[:4]] == [hook] * 12
    for knob in ("lpf", "hpf", "room"):
        assert dial(peak[0].lines["d5"].code, knob) == dial(groove[0].lines["d5"].code, knob)


def test_the_breakdown_floats_and_the_drop_is_the_fullest(track):
    _, groove, breakdown, _, peak, _ = sections(track)
    assert not any(roles(scene) & {"beat", "bass", "perc"} for scene in breakdown)
    assert len(roles(breakdown[0])) < len(roles(groove[-1])) <= len(roles(peak[0]))
    rooms = [dial(scene.lines["d3"].code, "room") for scene in breakdown if scene.is_heard("d3")]
    assert rooms == sorted(rooms) and rooms[0] >= 0.3


def test_the_rebuild_climbs_and_the_drop_takes_the_climb_off(track):
    *_, rebuild, peak, _ = sections(track)
    swept = [line.code for line in rebuild[-1].heard().values()]
    ramp = f"slow {len(rebuild)} envL"
    assert any(ramp in code for code in swept)
    style = load_style(track[0].plan.style)
    for line in peak[4].heard().values():
        assert style.block(line.role, line.block).use in ("groove", "hook")
        assert not any(hasattr(dial(line.code, knob), "end") for knob in ("hpf", "gain"))


def test_the_outro_lets_lines_go_two_at_a_time(track):
    *_, peak, outro = sections(track)
    counts = [len(scene.heard()) for scene in (peak[-1], *outro)]
    assert max(before - now for before, now in pairwise(counts)) <= 2
    assert counts[-1] == 1


def test_ten_tracks_are_all_cast_differently():
    for name in STYLES:
        plans = []
        for seed in range(10):
            plans.append(Review(Draft(), load_style(name), plans, Wishes(), Random(seed)).plan())
        assert len({(*plan.blocks.items(), *plan.sounds.items()) for plan in plans}) >= 9, name
        assert len({plan.hook for plan in plans}) == 10, name


@pytest.mark.parametrize("pattern", ["<0 4 7>*16", "[~ 0]*4", "~ 7 ~ ~ 11 ~ 9 ~", "0@3 4 7@4"])
def test_no_run_of_variations_wears_a_figure_down(pattern):
    for seed in range(10):
        rng, first = Random(seed), f'note (scale "minor" ("{pattern}" |+ "0")) # s "jam_pluck"'
        code = first
        for _ in range(12):
            slot = anatomy_of(code).slots[0]
            if varied := motifs.vary(slot, "arp", rng, on_chords=True):
                code = with_pattern(code, slot, varied.pattern)
        was, now = hear(first, 16), hear(code, 16)
        assert code != first and len(code) < len(first) + 30
        assert {note.pitch for note in now} >= {note.pitch for note in was}
        assert {note.begin for note in now} >= {note.begin for note in was}


def test_a_developed_hook_opens_as_the_theme_does():
    theme = "<[4@3 2@3 0@2] [4@3 2@3 2@2] [7@3 5@3 4@2] [2 0@2 ~]>"
    found = {motifs.develop(theme, Random(seed)) for seed in range(20)}
    assert len(found) >= 3
    assert all(varied.pattern.startswith("<[4@3 2@3 0@2] ") for varied in found)


def surprised(tmp_path, name, surprise):
    style = load_style(name)
    earlier = [Review(Draft(), style, [], Wishes(), Random(0)).plan()]
    drafts = (
        Review(Draft(surprise=surprise), style, earlier, Wishes(), Random(n)) for n in range(50)
    )
    plan = next(plan for review in drafts if (plan := review.plan()).surprise == surprise)
    return sections(scenes_by_bar(simulated(tmp_path / "set.jsonl", name, plan=plan)))


def fake_drop(arc):
    false_peak, second_breakdown, peak = arc[-4:-1]
    assert len(false_peak) == false_peak[0].track.phrase
    assert {"beat", "lead"} <= roles(false_peak[0]) & roles(peak[0])
    assert not any("beat" in roles(scene) for scene in second_breakdown)


def kickless_drop(arc):
    peak = arc[-2]
    assert "beat" not in roles(peak[0]) and {"bass", "lead"} <= roles(peak[0])
    assert "beat" in roles(peak[peak[0].track.phrase])


def silent_bar(arc):
    rebuild, peak = arc[-3:-1]
    assert len(rebuild) == peak[0].plan.arc[3].bars - 1
    assert len(roles(peak[0])) >= 4
    assert "riser" not in [line.block for line in rebuild[-1].heard().values()]


def key_lift(arc):
    groove, peak = arc[1][0], arc[-2][0]
    assert parse_key(peak.track.key) == parse_key(groove.track.key).shifted(2)
    before, lifted = (hear_whole(scene.lines["d5"].code) for scene in (groove, peak))
    assert {(n.begin, n.pitch) for n in lifted} == {(n.begin, n.pitch + 2) for n in before}


def solo_breakdown(arc):
    assert {len(scene.heard()) for scene in arc[2]} == {1}


def stripped_peak(arc):
    counts = [len(scene.heard()) for scene in arc[-2]]
    assert roles(arc[-2][0]) == {"beat", "bass", "perc", "lead"}
    assert max(now - before for before, now in pairwise(counts)) == 1
    assert counts[-1] >= 7


def tempo_lift(arc):
    first = arc[0][0].track.bpm
    assert [bpm - first for bpm, _ in groupby(scene.track.bpm for scene in arc[3])] == [2, 4]


def three_note_hook(arc):
    leads = {scene.lines["d5"].code for bars in arc for scene in bars if scene.is_heard("d5")}
    assert len({note.pitch for code in leads for note in hear_whole(code)}) == 3


CHECKS = [
    *(fake_drop, kickless_drop, silent_bar, key_lift),
    *(solo_breakdown, stripped_peak, tempo_lift, three_note_hook),
]
NEED_DRUMS = (fake_drop, kickless_drop, stripped_peak)


def test_every_surprise_has_a_check():
    assert [check.__name__ for check in CHECKS] == list(SURPRISES)


@pytest.mark.parametrize(
    ("name", "check"),
    [("trance", check) for check in CHECKS]
    + [("lofi" if check in NEED_DRUMS else "piano", check) for check in CHECKS],
)
def test_a_surprise_does_what_it_says(tmp_path, name, check):
    check(surprised(tmp_path, name, check.__name__))


@pytest.mark.parametrize(
    "request_", ["a calm waltz for piano", "a driving techno groove with drums"]
)
def test_a_composed_song_gets_an_arc(tmp_path, request_):
    assert main(["compose", request_, "--out", str(tmp_path), "--seed", "1"]) == 0
    plan = read_plan(tmp_path / "plan.json")
    journal = simulated(tmp_path / "set.jsonl", plan.style, plan=plan)
    build, groove, breakdown, rebuild, peak, outro = sections(scenes_by_bar(journal))
    assert "lead" not in roles(build[0]) | roles(rebuild[-1])
    assert set(plan.parts) <= roles(groove[4]) & roles(peak[0])
    assert hear_whole(peak[0].lines["d5"].code) == hear_whole(plan.parts["lead"])
    assert 0 < len(roles(breakdown[0])) < len(roles(peak[0]))
    assert "beat" in plan.parts or not any(roles(scene) & {"beat", "perc"} for scene in peak)
    assert len(roles(outro[-1])) == 1
