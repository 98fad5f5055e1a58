"""Kicks, cymbals and the rest of the kit, after the analogue drum machines."""

import math

from jamtui.sound.instruments.voice import (
    Signal,
    Voice,
    band_pass,
    chance,
    envelope,
    fall,
    high_pass,
    low_pass,
    noise,
    sine,
    slow_fall,
)


def _swept_sine(voice: Voice, rest: float, punch: float, knock: Signal) -> Signal:
    """A kick's body: a fast sweep for the knock, and a slower one for the chest."""
    return sine((fall(0.19) * punch + fall(0.028) * knock + rest) * (voice.speed * voice.bend))


def _beater(voice: Voice, hertz: float, seconds: float) -> Signal:
    return band_pass(noise(), voice.speed * hertz, 1.2) * fall(seconds) * voice.by_tone(0.2, 2.5)


def kick(voice: Voice) -> Signal:
    body = _swept_sine(voice, 48, 135, voice.by_tone(200, 2400))
    shape = envelope([1, 0.8, 0], [0.075, 0.22], [0, -3])
    return high_pass((body * shape * 1.5).tanh_() + _beater(voice, 3800, 0.025) * 0.5, 26)


def kick_hard(voice: Voice) -> Signal:
    body = _swept_sine(voice, 47, 190, voice.by_tone(500, 3000))
    shape = envelope([1, 0.6, 0], [0.06, 0.24], [0, -3.5])
    driven = (body * shape * voice.by_tone(2.2, 6) + _beater(voice, 2600, 0.04)).tanh_()
    return high_pass(low_pass(driven * slow_fall(1.5), voice.by_tone(3000, 14000)), 28)


def kick_dist(voice: Voice) -> Signal:
    """The gabber kick: clip, boost the middle, clip again."""
    body = _swept_sine(voice, 55, 260, 1100)
    clipped = (body * slow_fall(1.3) * 7 + _beater(voice, 2000, 0.03)).tanh_()
    honk = band_pass(clipped, slow_fall(1.2) * 500 + 550, 0.45) * voice.by_tone(1.2, 7)
    driven = low_pass(((clipped + honk) * 2.2).tanh_(), voice.by_tone(2500, 11000))
    return high_pass(driven + body * 0.5, 32) * envelope([1, 0.8, 0], [0.17, 0.16], [0, "sine"])


def kick_soft(voice: Voice) -> Signal:
    body = _swept_sine(voice, 52, 75, voice.by_tone(40, 700)) * envelope([1, 0], [0.32], [-3])
    felt = _beater(voice, 900, 0.04) * 0.45
    return high_pass(low_pass((body * 1.2).tanh_() + felt, voice.by_tone(500, 6000)), 28)


def _metal(voice: Voice, centre: float, depth: float) -> Signal:
    """A thicket of inharmonic partials: one sine, bent by three that share no ratio."""
    first, second, third = (
        sine(voice.speed * hertz, chance(0, math.tau)) for hertz in (587.3, 833.9, 1369.1)
    )
    return sine((voice.speed * voice.bend).min_(1.4) * centre, (first + second + third) * depth)


def _cymbal(voice: Voice, source: Signal, floor: float) -> Signal:
    edge = voice.speed * voice.by_tone(floor * 0.7, floor * 1.4)
    return low_pass(high_pass(high_pass(source, edge), edge * 0.6), voice.by_tone(8500, 18000))


def hat(voice: Voice) -> Signal:
    return _cymbal(voice, _metal(voice, 8400, 1.7) * 0.45 + noise(), 7000) * fall(0.12)


def openhat(voice: Voice) -> Signal:
    shape = envelope([1, 0.55, 0], [0.06, 0.3], [-2, -3.5])
    return _cymbal(voice, _metal(voice, 8100, 1.8) * 0.55 + noise(), 6400) * shape


def ride(voice: Voice) -> Signal:
    stick = noise() * (fall(0.07) + 0.3)
    shape = envelope([1, 0.35, 0], [0.05, 0.78], [-3, -3.5])
    return _cymbal(voice, _metal(voice, 6700, 2.0) * 0.6 + stick, 4600) * shape


def crash(voice: Voice) -> Signal:
    metal = _metal(voice, 5600, 2.4) * 0.5
    wash = _cymbal(voice, [metal + noise(), metal + noise()], 3400)
    return low_pass(wash, slow_fall(7) * 12000 + 5000) * slow_fall(3.4)


def clap(voice: Voice) -> Signal:
    """Three hands a little early, then the fourth with the room."""
    hands = envelope(
        [1, 0.1, 0.9, 0.1, 0.85, 0.1, 1, 0.22, 0],
        [0.009, 0.0006, 0.01, 0.0006, 0.008, 0.0006, 0.045, 0.27],
        [-4, 0, -4, 0, -4, 0, -2.5, -5],
    )
    centre = voice.speed * voice.by_tone(850, 1900)
    shared = noise()
    air = high_pass([shared + noise() * 0.45, shared + noise() * 0.45], centre * 0.5)
    return ((band_pass(air, centre, 0.8) * 3 + band_pass(air, centre * 4, 1) * 0.6) * hands).tanh_()


def snare(voice: Voice) -> Signal:
    tuning = (fall(0.06) * 0.6 + 1) * (voice.speed * voice.bend)
    shell = sine(tuning * 185) * fall(0.2) + sine(tuning * 332) * fall(0.12) * 0.5
    wires = low_pass(high_pass(noise(), voice.speed * 1100), voice.by_tone(4000, 15000))
    return high_pass(((shell + wires * fall(0.32) * voice.by_tone(0.8, 1.4)) * 1.4).tanh_(), 110)


def rim(voice: Voice) -> Signal:
    wood = sine(voice.speed * 455) * fall(0.09) + sine(voice.speed * 1667) * fall(0.05) * 0.8
    struck = (wood * 1.8).tanh_() + _beater(voice, 4200, 0.015)
    return low_pass(high_pass(struck, 300), voice.by_tone(2500, 14000))


def tom(voice: Voice) -> Signal:
    pitch = voice.pitch * (fall(0.11) * 0.6 + 1)
    skin = sine(pitch) * fall(0.6) + sine(pitch * 1.59) * fall(0.16) * voice.by_tone(0.1, 0.7)
    return high_pass((skin * 1.3).tanh_() + _beater(voice, 1800, 0.035) * 0.5, 45)


def shaker(voice: Voice) -> Signal:
    beads = band_pass(noise(), voice.speed * voice.by_tone(4800, 10000) * chance(0.94, 1.06), 0.7)
    return high_pass(beads, 3200) * envelope([0, 1, 0], [0.016, 0.11], [1.5, -5])
