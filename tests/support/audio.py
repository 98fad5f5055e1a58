"""Measures of sound. `audio` is an array of frames by channels, at `RATE` unless said otherwise."""

import tempfile
from pathlib import Path

import numpy as np
import pyloudnorm
import soundfile
from scipy import ndimage, signal

from jamtui.sound.render import render

RATE = 48_000


def read(path):
    audio, rate = soundfile.read(path, always_2d=True)
    return audio if rate == RATE else signal.resample_poly(audio, RATE, rate)


def rendered(events, seconds, **options):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "sound.wav")
        render(events, seconds, out, **options)
        return read(out)


def between(audio, start, end):
    return audio[round(start * RATE) : round(end * RATE)]


def decibels(amplitude):
    return 20 * np.log10(np.maximum(amplitude, 1e-10))


def rms(audio):
    """In dBFS."""
    return float(decibels(np.sqrt(np.mean(np.square(audio)))))


def lufs(audio):
    """Integrated loudness, by BS.1770."""
    return float(pyloudnorm.Meter(RATE).integrated_loudness(audio))


def true_peak(audio):
    """In dBTP."""
    return float(decibels(np.abs(signal.resample_poly(audio, 4, 1)).max()))


def dc_offset(audio):
    return float(np.abs(audio.mean(axis=0)).max())


def brightness(audio):
    """The spectrum's centre of gravity, in hertz."""
    hertz, power = signal.welch(audio.mean(axis=1), RATE, nperseg=4096)
    return float(np.average(hertz, weights=np.sqrt(power)))


def clicks(audio, onsets=()):
    """The times of jumps that stand far out from the sound round them, but for those at onsets."""
    edges = np.abs(np.diff(audio, n=4, axis=0)).max(axis=1)
    usual = ndimage.uniform_filter1d(edges, RATE // 40)
    times = np.flatnonzero(edges > np.maximum(usual * 30, 0.002)) / RATE
    firsts = times[np.diff(times, prepend=-1) > 0.005]
    return [float(at) for at in firsts if not any(-0.002 < at - on < 0.01 for on in onsets)]


def gaps(audio, longest=0.002):
    """The times of digital silences, such as dropouts, between the first sound and the last."""
    sounding = np.flatnonzero(np.abs(audio).max(axis=1) > 1e-5)
    return [float(at) / RATE for at in sounding[:-1][np.diff(sounding) > longest * RATE]]


def onset(audio, threshold=0.003):
    """Seconds until the first sound."""
    return int(np.flatnonzero(np.abs(audio).max(axis=1) > threshold)[0]) / RATE


def cents_off(audio, midi_note):
    """How far the energy within half an octave of the note lies from it.

    Detuned oscillators are weighed together, as the ear weighs them. Where the note's
    fundamental is all but absent, the answer is infinite.
    """
    expected = 440 * 2 ** ((midi_note - 69) / 12)
    hertz, power = signal.periodogram(audio.T, RATE, "hann", nfft=len(audio) * 4)
    power = power.sum(axis=0)
    near = (hertz > expected / 1.414) & (hertz < expected * 1.414)
    if power[near].sum() < 0.02 * power.sum():
        return float("inf")
    return float(np.average(1200 * np.log2(hertz[near] / expected), weights=power[near]))


def save_spectrograms(sounds, path, columns=1):
    """A PNG with one panel for each entry of `sounds`, from title to audio."""
    from matplotlib.figure import Figure

    rows = -(-len(sounds) // columns)
    figure = Figure(figsize=(18, max(2.8 * rows, 7)), layout="constrained")
    bands = np.geomspace(25, RATE / 2, 320)
    for place, (title, audio) in enumerate(sounds.items(), 1):
        hop = min(max(len(audio) * columns // 1800, 64), 2048)
        hertz, times, spectrum = signal.stft(audio.mean(axis=1), RATE, "hann", 2048, 2048 - hop)
        levels = np.array([np.interp(bands, hertz, frame) for frame in decibels(abs(spectrum.T))])
        axes = figure.add_subplot(rows, columns, place, title=title, yscale="log")
        axes.pcolormesh(times, bands, levels.T, vmin=-105, vmax=-15, cmap="magma")
    figure.savefig(path, dpi=100)
