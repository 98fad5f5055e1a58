"""Risers, impacts and beds of noise."""

from jamtui.sound.instruments.voice import (
    Signal,
    Voice,
    band_pass,
    fall,
    free_saws,
    high_pass,
    low_pass,
    noise,
    sine,
    slow_fall,
    ugens,
)


def riser(voice: Voice) -> Signal:
    """Noise and a smear of saws, which climb and swell until the event ends."""
    progress = ugens.Line.kr(start=0, stop=1, duration=voice.held)
    centre = progress.linexp(0, 1, 350, 7000) * voice.by_tone(0.55, 1.7) * voice.speed
    saws = free_saws(progress.linexp(0, 1, 130, 1040) * voice.speed, (-35, 35))
    swept = band_pass([noise() + side * 0.3 for side in saws], centre, 0.9 - progress * 0.35)
    return high_pass(swept, 200) * (progress * 0.85 + 0.15)


def impact(voice: Voice) -> Signal:
    """A boom that sinks, under a burst of noise that darkens."""
    boom = sine((fall(0.5) * 70 + slow_fall(6) * 18 + 32) * voice.speed) * slow_fall(2.6)
    cutoff = slow_fall(3.2) * voice.by_tone(2500, 14000) + 250
    burst = low_pass([noise(), noise()], cutoff) * slow_fall(3.4)
    return high_pass(burst * 0.9 + (boom * 1.5).tanh_(), 26)


def wind(voice: Voice) -> Signal:
    def side() -> Signal:
        gust = ugens.LFNoise1.kr(frequency=0.3)
        centre = gust.linexp(-1, 1, 0.6, 1.7) * voice.by_tone(400, 2400) * voice.speed
        # A higher band holds more of the noise, so it is turned down to match.
        level = (1 - gust * 0.15) * voice.by_tone(1.85, 0.54)
        return low_pass(band_pass(noise(), centre, 0.5), centre * 3) * level

    return [side(), side()]


def vinyl(voice: Voice) -> Signal:
    """Hiss that swells with each turn of the record, fine crackle, and now and then a pop."""
    turn = ugens.SinOsc.kr(frequency=0.555) * 0.015 + 0.1
    pops = low_pass(ugens.Dust2.ar(density=2.5), 1500) * 3

    def side() -> Signal:
        return ugens.PinkNoise.ar() * turn + ugens.Dust2.ar(density=30).cubed() * 0.7 + pops

    return low_pass(high_pass([side(), side()], 350), voice.by_tone(2400, 11000))
