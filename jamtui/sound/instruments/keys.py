"""Struck things: an FM electric piano, and a piano and a bell made of ringing partials."""

import math
from collections.abc import Sequence

from jamtui.sound.instruments.voice import (
    Signal,
    Voice,
    audible,
    band_pass,
    cents,
    fall,
    high_pass,
    low_pass,
    noise,
    sine,
    slow_fall,
    ugens,
    wave,
)

_MIDDLE_C = 261.63
_Mode = tuple[float, float, float]


def _ring_time(voice: Voice, at_middle_c: float) -> Signal:
    """Low notes ring for longer."""
    return (voice.freq / _MIDDLE_C) ** -0.55 * at_middle_c


def _partials(voice: Voice, strike: Signal, seconds: Signal, modes: Sequence[_Mode]) -> Signal:
    """A resonator for each (ratio, level, share of `seconds`). Any too high to hear is muted."""
    base = voice.freq
    ceiling = audible(20_000)
    return ugens.Klank.ar(
        source=strike,
        frequencies=[(base * ratio).min_(ceiling) for ratio, _, _ in modes],
        amplitudes=[(base * ratio < ceiling) * level for ratio, level, _ in modes],
        decay_times=[share for _, _, share in modes],
        decay_scale=seconds,
    )


def _hammer(hardness: Signal) -> Signal:
    return low_pass(ugens.Impulse.ar(frequency=0), hardness)


def epiano(voice: Voice) -> Signal:
    """A 1:1 pair for the bark, a high partial for the tine, and the suitcase's panning."""
    bark = (slow_fall(2.2) + 0.3) * voice.by_tone(0.7, 3.2) * (voice.freq / _MIDDLE_C) ** -0.35
    # A quarter of a cycle apart, or the fundamental would vanish at some depths.
    body = sine(voice.pitch, sine(voice.pitch, math.pi / 2) * bark.min_(3))
    tine = sine(audible(voice.freq * 7.02)) * (slow_fall(0.35) * voice.by_tone(0.06, 0.45))
    note = high_pass(body + tine, voice.freq * 0.7) * slow_fall(_ring_time(voice, 8))
    sway = wave(3.1) * 0.18
    return [note * (1 + sway), note * (1 - sway)]


def _scatter(number: int) -> int:
    """Signs that keep the partials from all peaking together, as a soundboard does."""
    return -1 if (number - 1 & (number - 1) >> 1).bit_count() % 2 else 1


def _string(count: int, detune: float, level: float, share: float) -> list[_Mode]:
    """A stiff string struck near an eighth of its length: stretched partials, the eighth weak."""
    return [
        (
            number * math.sqrt(1 + 0.0003 * (number**2 - 1)) * cents(detune),
            level * (abs(math.sin(number * math.pi / 8.3)) + 0.2) / number**1.1 * _scatter(number),
            share / (1 + 0.16 * (number - 1)),
        )
        for number in range(1, count + 1)
    ]


def piano(voice: Voice) -> Signal:
    """Two strings in near unison: one speaks and dies quickly, the other sings on."""
    strike = _hammer(voice.by_tone(600, 5000) + voice.freq * 1.5)
    seconds = _ring_time(voice, 11)
    prompt = _partials(voice, strike, seconds, _string(16, -0.6, 1.0, 0.33))
    after = _partials(voice, strike, seconds, _string(8, 0.9, 0.42, 1.0))
    note = prompt + band_pass(noise() * fall(0.08), voice.by_tone(200, 800), 1.5) * 0.6
    return [note + after * 1.25, note + after * 0.75]


def bell(voice: Voice) -> Signal:
    """Tuned like a celesta, with a few of a tubular bell's stray partials on top."""
    strike = _hammer(voice.by_tone(2, 20) * voice.freq)
    seconds = _ring_time(voice, 7)
    shared = _partials(voice, strike, seconds, [(1, 1, 1), (2, 0.3, 0.6), (6.27, 0.12, 0.12)])
    left = [(cents(-3), 0.25, 0.8), (3.003, 0.2, 0.4), (4.16, 0.15, 0.2), (8.2, 0.07, 0.07)]
    right = [(cents(3), 0.25, 0.8), (2.997, 0.2, 0.4), (5.43, 0.15, 0.17), (9.9, 0.06, 0.05)]
    return [shared + _partials(voice, strike, seconds, side) for side in (left, right)]
