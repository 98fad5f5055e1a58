"""Leads and pads."""

from jamtui.sound.instruments.voice import (
    Signal,
    Voice,
    band_pass,
    cents,
    chance,
    dark_saws,
    free_saws,
    high_pass,
    low_pass,
    noise,
    resonant,
    saw,
    sine,
    slow_fall,
    ugens,
    wave,
)


def _with_vibrato(voice: Voice, depth: float) -> Signal:
    """A player's vibrato, which comes only on notes that are held."""
    onset = ugens.Line.kr(start=-0.6, stop=1, duration=0.7).max_(0)
    return voice.pitch * (wave(5.3) * onset * (cents(depth) - 1) + 1)


def supersaw(voice: Voice) -> Signal:
    """Seven saws, spaced unevenly so that they never beat in step, and fanned across the field."""
    centre, *sides = free_saws(voice.pitch, (0, -23, 5.5, 16, 24, -6.5, -15))
    centre *= 0.9
    left, right = sum(sides[:3], centre), sum(sides[3:], centre)
    cutoff = (slow_fall(1.2) * 0.5 + 0.8) * voice.by_tone(1500, 16000) + voice.freq * 2
    return low_pass(high_pass([left, right], voice.freq * 0.8), cutoff)


def pluck(voice: Voice) -> Signal:
    """Two saws that start in step, for a firm attack, and drift apart across the field."""
    left, right = saw(voice.pitch * cents(-7)), saw(voice.pitch * cents(7))
    middle, spread = high_pass(left + right, voice.freq * 0.7), (left - right) * 0.5
    cutoff = voice.freq * 1.4 + (slow_fall(0.36) + 0.04) * voice.by_tone(1800, 16000)
    return resonant([middle + spread, middle - spread], cutoff, 0.85) * slow_fall(1.3)


def lead(voice: Voice) -> Signal:
    """A saw and a pulse whose width drifts, as on a two-oscillator monosynth."""
    pitch = _with_vibrato(voice, 14)
    pulse = ugens.Pulse.ar(frequency=pitch * cents(-3), width=wave(0.6) * 0.1 + 0.36)
    source = high_pass(saw(pitch * cents(6)) * 0.55 + pulse, voice.freq * 0.7)
    cutoff = voice.freq * 1.5 + (slow_fall(0.9) * 0.9 + 0.6) * voice.by_tone(900, 9000)
    return low_pass(resonant(source, cutoff, 0.7), cutoff * 2.5)


def softlead(voice: Voice) -> Signal:
    """Between a flute and a triangle wave, with a little breath at the start."""
    pitch = _with_vibrato(voice, 12)
    colour = (slow_fall(1.0) * 0.4 + 0.7) * voice.by_tone(0.2, 1.6)
    overtones = sine(pitch * 2) * colour + sine(pitch) * (colour * 0.45)
    breath = band_pass(noise(), voice.freq * 3, 0.5) * (slow_fall(0.5) * 0.1 + 0.015)
    return high_pass(sine(pitch, overtones) + breath, voice.freq * 0.5)


def pad(voice: Voice) -> Signal:
    """A string machine: two saws a side, under a filter that breathes."""
    sides = [
        dark_saws(voice.pitch, [(near, chance(-1, 1), 1), (far, chance(-1, 1), 0.7)])
        for near, far in ((4, -9), (-3.5, 8.5))
    ]
    cutoff = (wave(0.13) * 0.22 + 1) * voice.by_tone(450, 6000) + voice.freq * 1.5
    return resonant(sides, cutoff, 1.1)


def glasspad(voice: Voice) -> Signal:
    """Sines a few cents apart, with overtones that swell and fade on their own."""
    glint = sine(voice.pitch * 3) * ((wave(0.21) * 0.35 + 0.65) * voice.by_tone(0.15, 1.5))
    octave = sine(voice.pitch * 2) * (wave(0.17) * 0.15 + 0.3)
    return [sine(voice.pitch * cents(detune), glint) + octave for detune in (-3.5, 3.5)]
