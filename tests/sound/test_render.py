"""Offline rendering, and through it the event model that the live engine shares."""

import math

import numpy as np
import pytest
import soundfile

from jamtui.errors import JamError, UsageError
from jamtui.sound.embedded.aliases import PLAYABLE
from jamtui.sound.render import render
from tests.support import audio as measure
from tests.support.audio import RATE, between, rendered, rms
from tests.support.lines import BAR, CPS, in_turn, trance


def hit(sound, at=0.0, **controls):
    return at, {"s": sound, "delta": 0.25, "cps": CPS} | controls


@pytest.fixture
def samples(tmp_path):
    """A folder whose bank `bd` holds an A and an E."""
    bank = tmp_path / "mes échantillons" / "bd"
    bank.mkdir(parents=True)
    for name, hertz in (("a", 440), ("e", 659.26)):
        tone = np.sin(np.arange(22_050) * math.tau * hertz / 44_100) * np.hanning(22_050)
        soundfile.write(bank / f"{name}.wav", tone, 44_100)
    return [str(bank.parent)]


@pytest.mark.parametrize("suffix", [".wav", ".FLAC"])
def test_the_same_events_give_the_same_bytes_and_print_nothing(tmp_path, capfd, suffix):
    shares = []
    first, second = tmp_path / f"1{suffix}", tmp_path / f"2{suffix}"
    assert render(iter(trance(2)), 3, first, progress=shares.append) == set()
    render(trance(2), 3, second)
    assert first.read_bytes() == second.read_bytes()
    assert soundfile.info(first).frames == 3 * RATE
    assert -16 < measure.lufs(measure.read(first)) < -11
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert capfd.readouterr() == ("", "")
    assert sorted(tmp_path.iterdir()) == [first, second]


def test_a_long_render_on_two_cores_is_the_same_music(tmp_path):
    events = [hit("jam_kick", i / 4, orbit=i, gain=1 + i / 9) for i in range(9)]
    events += [hit("kazoo", 3, orbit=2), hit("jam_rim", 40.5, orbit=2)]
    for name in ("1.wav", "2.wav"):
        assert render(events, 41, tmp_path / name) == {"kazoo"}
    assert (tmp_path / "1.wav").read_bytes() == (tmp_path / "2.wav").read_bytes()
    long, short = measure.read(tmp_path / "1.wav"), rendered(events, 3)
    assert len(long) == 41 * RATE
    assert rms(between(long, 0, 3) - short) < rms(short) - 20
    assert measure.true_peak(long) < -1
    assert measure.onset(between(long, 40, 41)) == pytest.approx(0.5, abs=4e-4)


def test_events_sound_at_their_time_even_when_lag_reorders_them():
    audio = rendered([hit("jam_rim"), hit("jam_rim", 0.1, lag=0.6), hit("jam_rim", 0.3337)], 1)
    for start, expected in ((0, 0), (0.2, 0.3337), (0.6, 0.7)):
        assert start + measure.onset(between(audio, start, 1)) == pytest.approx(expected, abs=4e-4)


def test_the_true_peak_stays_under_minus_one_however_hot_the_mix():
    hot = [(at, event | {"gain": 2, "tone": 1}) for at, event in trance(2)]
    harsh = [hit("jam_hat", 4 + i / 9, gain=2, crush=2, coarse=2, orbit=i) for i in range(9)]
    assert -2.5 < measure.true_peak(rendered(hot + harsh, 6)) < -1


def test_delay_keeps_time_with_lock_and_belongs_to_its_orbit():
    echo = {"delay": 0.5, "delaytime": 0.25, "delayfeedback": 0.3, "lock": 1}
    audio = rendered([hit("jam_rim", orbit=15, **echo), hit("jam_rim", 5, orbit=3)], 6)
    assert 0.3 + measure.onset(between(audio, 0.3, 1)) == pytest.approx(BAR / 4, abs=0.002)
    assert rms(between(audio, 5.2, 6)) < -100


def test_reverb_rings_wakes_again_after_a_rest_and_is_cut_by_panic():
    room = {"room": 0.6, "size": 0.6}
    events = [hit("jam_clap", **room), hit("jam_clap", 20, **room), hit("superpanic", 21)]
    audio = rendered([*events, hit("jam_clap", 22, **room)], 23)
    first, *others = (rms(between(audio, at + 0.5, at + 0.9)) for at in (0, 20, 22))
    assert first > -55
    assert others == pytest.approx([first, first], abs=5)
    assert rms(between(audio, 21.1, 21.9)) < -100


def test_effects_change_an_event_as_their_names_say():
    effects = [{}, {"cutoff": 300}, {"hcutoff": 3000}, {"pan": 0}, {"gain": 0.5}, {"shape": 0.9}]
    audio = rendered([hit("jam_lead", i, **effect) for i, effect in enumerate(effects)], 6)
    plain, low, high, left, quiet, shaped = (between(audio, i, i + 0.5) for i in range(6))
    assert measure.brightness(low) * 2 < measure.brightness(plain) < measure.brightness(high) / 2
    assert rms(left[:, 1]) < -100 < rms(left[:, 0])
    assert rms(quiet) - rms(plain) == pytest.approx(-24, abs=1)
    assert rms(shaped) > rms(plain) + 6


def test_cut_stops_the_note_before():
    audio = rendered([hit("jam_crash", cut=1), hit("jam_rim", 0.3, cut=1)], 1)
    assert rms(between(audio, 0.2, 0.3)) > -40
    assert rms(between(audio, 0.5, 1)) < -100


def test_every_stock_name_sounds_without_samples():
    names = sorted(PLAYABLE - {"superpanic"})
    audio = rendered(in_turn([[hit(name, n=1.0, sustain=0.2)] for name in names], 0.25), 60)
    levels = {name: rms(between(audio, i / 4, i / 4 + 0.2)) for i, name in enumerate(names)}
    assert {name: level for name, level in levels.items() if not -55 < level < -10} == {}


def test_samples_win_over_stock_names_and_n_picks_among_them(samples):
    audio = rendered([hit("bd"), hit("bd", 1, n=1.0)], 2, samples=samples)
    assert abs(measure.cents_off(between(audio, 0, 0.5), 69)) < 3
    assert abs(measure.cents_off(between(audio, 1, 1.5), 76)) < 3


def test_what_cannot_be_played_is_named_and_the_rest_plays(tmp_path):
    broken = [{"gain": math.nan}, {"note": 1e30}, {"pan": "left"}, {"orbit": "x"}, {"legato": -1}]
    events = [hit("kazoo"), hit("dirt_gate2"), *(hit("jam_pad", **bad) for bad in broken)]
    assert render([*events, hit("bd", 0.5)], 1, tmp_path / "a.wav") == {"kazoo", "dirt_gate2"}
    assert measure.onset(measure.read(tmp_path / "a.wav")) == pytest.approx(0.5, abs=0.001)


def test_a_runaway_line_is_thinned_and_another_orbit_still_plays():
    flood = [hit("jam_pad", i / 20_000, gain=0.0, delta=9) for i in range(10_000)]
    assert rms(rendered([*flood, hit("jam_kick", 0.6, orbit=1)], 1)) > -30


def test_a_failed_render_keeps_the_old_file(tmp_path):
    def events():
        yield hit("bd")
        raise KeyboardInterrupt

    out = tmp_path / "set.wav"
    out.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        render(events(), 1, out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "seconds", "error", "words"),
    [
        ("a.mp3", 1, UsageError, ".wav or .flac"),
        ("a.wav", math.nan, UsageError, "within a day"),
        ("missing/a.wav", 1, JamError, "Choose another place"),
    ],
)
def test_bad_requests_get_one_line(tmp_path, name, seconds, error, words):
    with pytest.raises(error, match=words):
        render([], seconds, tmp_path / name)
