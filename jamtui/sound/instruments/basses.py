"""The basses. All are mono, and keep a steady fundamental under whatever moves above it."""

from jamtui.sound.instruments.voice import (
    Signal,
    Voice,
    cents,
    dark_saws,
    high_pass,
    low_pass,
    resonant,
    saw,
    sine,
    slow_fall,
)


def _punchy_saw(voice: Voice) -> Signal:
    """Its first edge comes just after the attack, while the filter is still wide open."""
    return dark_saws(voice.pitch, [(0, (1 - voice.freq * 0.007).max_(-1), 1)])


def sub(voice: Voice) -> Signal:
    """A sine, with enough of its next harmonics to be heard on a small speaker."""
    rounded = (sine(voice.pitch) * voice.by_tone(0.6, 2.4)).tanh_() * voice.by_tone(1.7, 0.75)
    return rounded + sine(voice.pitch * 2) * voice.by_tone(0.07, 0.45)


def reese(voice: Voice) -> Signal:
    """Two saws that beat against each other. A sine replaces their wavering fundamental."""
    pair = saw(voice.pitch * cents(-16)) + saw(voice.pitch * cents(16))
    growl = high_pass((high_pass(pair, voice.freq * 1.6) * 1.8).tanh_(), voice.freq * 1.6)
    cutoff = voice.by_tone(220, 2600) + voice.freq * 2
    return low_pass(resonant(growl, cutoff, 0.9), cutoff * 2.5) + sine(voice.pitch) * 0.55


def roll(voice: Voice) -> Signal:
    """The trance and psy bass: the same saw each time, under a filter that snaps shut."""
    cutoff = voice.freq * 2.2 + (slow_fall(0.2) + 0.07) * voice.by_tone(700, 7000)
    snapped = low_pass(resonant(_punchy_saw(voice), cutoff, 0.8), cutoff * 1.8)
    return high_pass((snapped * 1.7).tanh_(), 20) * (slow_fall(0.7) * 0.55 + 0.45)


def acid(voice: Voice) -> Signal:
    """A 303. `acid` turns up resonance, envelope and overdrive together; `tone` is the cutoff."""
    squelch = voice.acid
    sweep = slow_fall(squelch * 0.45 + 0.35) * squelch.linexp(0, 1, 500, 4200)
    cutoff = voice.freq * 1.5 + (sweep + squelch.linexp(0, 1, 200, 520)) * voice.by_tone(0.5, 2)
    source = high_pass(_punchy_saw(voice), 45)
    filtered = low_pass(resonant(source, cutoff, squelch.linexp(0, 1, 0.45, 0.07)), cutoff * 1.7)
    driven = (filtered * squelch.linexp(0, 1, 1.3, 4)).tanh_() * squelch.linexp(0, 1, 1.6, 0.62)
    return high_pass(low_pass(driven, 7500), 55)
