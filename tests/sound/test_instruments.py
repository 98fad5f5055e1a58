"""The instruments, measured from renders."""

import numpy as np
import pytest

from jamtui.sound.instruments.catalogue import INSTRUMENTS
from tests.support import audio as measure
from tests.support.audio import between, cents_off, lufs, rendered, rms
from tests.support.lines import BAR, CPS, TYPICAL, in_turn, line, typical_line

TUNED = [name for name, instrument in INSTRUMENTS.items() if instrument.register]
# These begin with an edge on purpose.
STRUCK = [name for name, it in INSTRUMENTS.items() if it.ring] + [
    "jam_pluck",
    "jam_acid",
    "jam_roll",
]
DUCKING = [name for name, instrument in INSTRUMENTS.items() if "duck" in instrument.controls]


def each_rendered(lines, seconds):
    """From key to events, into from key to sound, by one render."""
    audio = rendered(in_turn(lines.values(), seconds), seconds * len(lines))
    return {key: between(audio, i * seconds, (i + 1) * seconds) for i, key in enumerate(lines)}


def note(sound, delta=1.0, **controls):
    return [(0, {"s": sound, "delta": delta, "cps": CPS, "cycle": 0.0} | controls)]


@pytest.fixture(scope="module")
def typical():
    return each_rendered({name: typical_line(name) for name in INSTRUMENTS}, 5.5)


@pytest.mark.parametrize("name", INSTRUMENTS)
def test_a_typical_line_is_clean_and_at_its_level(typical, name):
    audio = typical[name]
    assert lufs(between(audio, 0, 2 * BAR)) == pytest.approx(TYPICAL[name][1], abs=1)
    assert measure.true_peak(audio) < -3
    assert measure.dc_offset(audio) < 0.001
    assert rms(between(audio, 5.3, 5.5)) < -120
    if name != "jam_vinyl":
        struck = [at for at, _ in typical_line(name)] if name in STRUCK else []
        assert measure.clicks(audio, struck) == []


def test_the_click_detector_hears_a_note_that_is_cut_off(typical):
    cut = typical["jam_pad"].copy()
    cut[np.abs(cut[:, 0]).argmax() :] = 0
    assert len(measure.clicks(cut)) == 1


def test_every_tuned_instrument_is_within_ten_cents_over_its_register():
    notes = {
        (name, int(midi)): note(name, 1.6, note=midi - 60.0)
        for name in TUNED
        for midi in np.linspace(*INSTRUMENTS[name].register, 4).round()
    }
    sounds = each_rendered(notes, 3.2)
    errors = {key: cents_off(between(audio, 0.1, 1.6), key[1]) for key, audio in sounds.items()}
    assert {key: cents for key, cents in errors.items() if abs(cents) > 10} == {}


def test_n_is_a_note_too_and_speed_tunes():
    sounds = each_rendered({1: note("jam_sub", n=-15), 2: note("jam_sub", n=-27, speed=2)}, 1.2)
    assert all(abs(cents_off(audio, 45)) < 5 for audio in sounds.values())


def test_tone_goes_from_dark_to_bright():
    notes = {(name, tone): note(name, tone=tone) for name in INSTRUMENTS for tone in (0.0, 1.0)}
    bright = {key: measure.brightness(audio) for key, audio in each_rendered(notes, 3.2).items()}
    assert [name for name in INSTRUMENTS if bright[name, 1] < bright[name, 0] * 1.15] == []


def test_acid_opens_the_filter_without_changing_the_level():
    mild, wild = each_rendered({x: typical_line("jam_acid", acid=x) for x in (0, 1)}, 4).values()
    assert measure.brightness(wild) > 2 * measure.brightness(mild)
    assert lufs(wild) == pytest.approx(lufs(mild), abs=2)


def test_a_drum_is_the_same_whatever_its_step_unless_legato_chokes_it():
    notes = {delta: note("jam_openhat", delta) for delta in (0.01, 4)}
    sounds = each_rendered(notes | {"choked": note("jam_openhat", 0.1, legato=0.5)}, 1)
    tails = {key: rms(between(audio, 0.15, 0.25)) for key, audio in sounds.items()}
    assert tails[0.01] == pytest.approx(tails[4], abs=1)
    assert tails[4] > -50
    assert tails["choked"] < -120


def test_a_note_holds_for_its_length_times_legato_and_sustain_is_the_whole_of_it():
    sounds = each_rendered(
        {"legato": note("jam_lead", 0.5, legato=2), "sustain": note("jam_lead", 0.1, sustain=1)}, 2
    )
    assert rms(between(sounds["legato"], 0.9, 1)) > -26
    assert -50 < rms(between(sounds["legato"], 1.04, 1.06)) < -28
    assert rms(between(sounds["sustain"], 0.7, 0.8)) > -26
    assert rms(between(sounds["sustain"], 1.01, 2)) < -120
    assert measure.clicks(sounds["sustain"]) == []


@pytest.mark.parametrize("name", ["jam_pad", "jam_glasspad", "jam_wind"])
def test_pads_leave_no_hole_between_chords(name):
    audio = rendered(line(name, "-3,0,4 -2,2,5", 6), 6 * BAR)
    joins, middles = (
        np.mean([rms(between(audio, at, at + 0.2)) for at in (np.arange(1, 11) + part) * BAR / 2])
        for part in (0.03, 0.6)
    )
    assert joins == pytest.approx(middles, abs=2.5)


def test_a_riser_grows_louder_and_brighter_over_its_event():
    audio = rendered(note("jam_riser", 6), 6)
    thirds = [between(audio, at, at + 2) for at in (0, 2, 4)]
    assert all(np.diff([rms(third) for third in thirds]) > 4)
    assert all(np.diff([measure.brightness(third) for third in thirds]) > 1000)


@pytest.mark.parametrize(("beats", "cycle"), [(4, 0), (3, 1000.1)])
def test_duck_dips_on_each_beat_of_the_grid(beats, cycle):
    held = {"note": 0, "cycle": cycle, "beats": beats}
    lines = {duck: note("jam_sub", 2, duck=duck, **held) for duck in (0, 1)}
    plain, ducked = each_rendered(lines, 2.4).values()

    def cut(beat):
        at = (beat / beats - cycle % 1) * BAR
        return rms(between(ducked, at, at + 0.02)) - rms(between(plain, at, at + 0.02))

    assert max(cut(1), cut(2)) < -18
    assert cut(1.7) == pytest.approx(0, abs=0.2)
    assert measure.clicks(ducked) == []


def test_all_but_the_kicks_duck():
    notes = {(name, duck): note(name, duck=duck) for name in DUCKING for duck in (0, 1)}
    first = {key: rms(between(audio, 0, 0.05)) for key, audio in each_rendered(notes, 3.2).items()}
    assert [name for name in DUCKING if first[name, 1] > first[name, 0] - 6] == []


def test_wild_controls_leave_every_instrument_stable():
    extremes = [
        {"note": 70, "tone": 9, "acid": 9, "speed": 9, "accelerate": 9},
        {"note": -90, "tone": -1, "speed": 0, "accelerate": -9, "duck": 9, "beats": 0},
    ]
    lines = {
        name: in_turn([note(name, 0.3, legato=1, **controls) for controls in extremes], 0.3)
        for name in INSTRUMENTS
    }
    # The orbit's limiter would hold a filter that had blown up at full scale.
    assert [name for name, audio in each_rendered(lines, 2.2).items() if rms(audio) > -16] == []


def test_only_core_ugens_are_used():
    from jamtui.sound.instruments.build import instrument_synthdefs

    modules = {type(ugen).__module__ for made in instrument_synthdefs() for ugen in made.ugens}
    assert "nanosynth.ugens.osc" in modules
    assert [module for module in modules if "sc3" in module] == []
