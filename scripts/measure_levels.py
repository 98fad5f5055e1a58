"""Renders the instruments and the blocks, and writes down how loud they are.

    python scripts/measure_levels.py             the instruments, then every shipped style
    python scripts/measure_levels.py STYLE...    only these; yours go in your own styles folder

It needs the `dev` extra, for pyloudnorm.
"""

import argparse
import json
import math
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np
import pyloudnorm
import soundfile

from jamtui.config.settings import load_settings
from jamtui.errors import JamError
from jamtui.music import loudness
from jamtui.music.arc import track_of
from jamtui.music.effects import block_code, sound_of
from jamtui.music.hooks import write_hook
from jamtui.music.library import SHIPPED, find_style, is_shipped, measurements_of
from jamtui.music.loudness import Measurements, Response
from jamtui.music.mixer import mix_of, variant_key
from jamtui.music.plan import Plan
from jamtui.music.program import Line, Scene, Track
from jamtui.music.roles import ROLES
from jamtui.music.style import Block, Style
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.query import onsets
from jamtui.sound.instruments.catalogue import INSTRUMENTS, Instrument
from jamtui.sound.osc import Controls, play_controls
from jamtui.sound.render import render
from jamtui.sound.schedule import Voice, gated

Take = tuple[list[tuple[float, Controls]], float]
"""Timed events, and how many seconds to listen for."""

RATE = 48_000
LENGTHS = (0.04, 0.12, 0.4, 1.5, 6.0)
USUAL_LENGTH = 0.4
REPEATS = 3
REST = 2
"""Seconds between one block and the next."""
KNOBS = {
    "lpf": (250, 600, 1500, 4000, 14000),
    "hpf": (20, 250, 700, 2500),
    "tone": (0.0, 0.25, 0.5, 0.75, 1.0),
    "acid": (0.0, 0.5, 1.0),
    "shape": (0.0, 0.15, 0.35),
}
# These act alike on every sound. A room rings unevenly under a note, so a snare measures them.
SENDS = {"room": (0.0, 0.2, 0.35, 0.5, 0.7), "delay": (0.0, 0.3, 0.6)}
NOISE = "jam_snare"
# Quiet enough that no limiter acts; the 12 dB are added back.
HEADROOM_GAIN, HEADROOM_DB = 10 ** (-12 / 80), 12


def recordings(takes: Sequence[Take]) -> Iterator[Any]:
    """All in one render. Each has the next orbit, so that no echo is heard in another's take."""
    starts = list(accumulate((seconds for _, seconds in takes), initial=0.0))
    events = [
        (
            start + at,
            controls | {"gain": HEADROOM_GAIN * float(controls.get("gain", 1)), "orbit": index % 3},
        )
        for index, (start, (notes, _)) in enumerate(zip(starts, takes, strict=False))
        for at, controls in notes
    ]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "takes.wav")
        if lacking := render(events, starts[-1], out, samples=load_settings().dirt.samples):
            raise JamError(
                f"no sample folder has {', '.join(sorted(lacking))}; add it to `samples`"
            )
        with soundfile.SoundFile(out) as file:
            for _, seconds in takes:
                yield file.read(round(seconds * RATE))


def energy(audio: Any) -> float:
    """In LUFS for one second: K-weighted as a meter has it, but with no gate."""
    for stage in pyloudnorm.Meter(RATE)._filters.values():
        audio = np.stack([stage.apply_filter(side) for side in audio.T], axis=1)
    return HEADROOM_DB - 0.691 + 10 * math.log10(np.square(audio).sum() / RATE)


def effect_defaults(knob: str) -> Controls:
    line = Line(f's "x" # {knob} 1', "keys", level=0)
    return dict(mix_of(Scene(), line).defaults)


def response(instrument: Instrument) -> Response:
    sent = {"lpf": "cutoff", "hpf": "hcutoff"}
    low, high = instrument.register if instrument.pitched and instrument.register else (60, 60)
    pitches = [round(low + (high - low) * step / 5) - 60 for step in range(6)] if low < high else []
    plain: Controls = {"s": instrument.name, "delta": USUAL_LENGTH, "cps": 0.5, "cycle": 0.0}
    plain |= {"note": pitches[2]} if pitches else {}
    trials: dict[tuple[str, float], Controls] = {
        ("length", seconds): {"delta": seconds}
        for seconds in ((USUAL_LENGTH,) if instrument.ring else LENGTHS)
    }
    trials |= {("pitch", pitch): {"note": pitch} for pitch in pitches}
    knobs = {
        knob: values
        for knob, values in (KNOBS | SENDS if instrument.name == NOISE else KNOBS).items()
        if not vocabulary().knobs[knob].own or knob in instrument.controls
    }
    for knob, values in knobs.items():
        for value in values:
            trials[knob, value] = {sent.get(knob, knob): value} | effect_defaults(knob)

    def take(name: str, changes: Controls) -> Take:
        controls = plain | changes
        apart = (instrument.ring or float(controls["delta"])) + instrument.release
        # Oscillators start at random phases, so short notes are heard several times over.
        notes = [(apart * index, controls) for index in range(max(1, min(REPEATS, int(6 / apart))))]
        return notes, apart * len(notes) + (3 if name in SENDS else 0.1)

    takes = [take(name, changes) for (name, _), changes in trials.items()]
    heard = {
        trial: energy(audio) - 10 * math.log10(len(notes))
        for trial, (notes, _), audio in zip(trials, takes, recordings(takes), strict=True)
    }

    def curve(name: str, zero: float) -> loudness.Curve:
        return tuple((x, round(db - zero, 1)) for (of, x), db in heard.items() if of == name)

    usual = heard["length", USUAL_LENGTH]
    curves = {knob: curve(knob, usual) for knob in knobs}
    return Response(curve("length", 0), curve("pitch", usual), curves, instrument.ring)


def typical_track(style: Style) -> Track:
    mode, progressions = next(iter(style.progressions.items()))
    plan = Plan(
        title="",
        style=style.name,
        subgenre="",
        key=f"B {mode}",
        bpm=240 / style.bar_seconds,
        progression=progressions[0],
    )
    return track_of(plan, style, 0)


def block_take(code: str, block: Block, track: Track) -> Take:
    bars = 8 if block.role == "texture" or block.use == "rise" else 4
    line = Line(code, block.role, level=0)
    kick = {} if block.use == "rise" else {ROLES["beat"].channel: Line("silence", "beat")}
    mix = mix_of(Scene(track, lines=kick), line)
    # Slow waves are hurried, so that a few bars hear all of them.
    hurried = re.sub(r"slow \d+ sine", "slow 4 sine", code)
    [source] = gated([(-math.inf, Voice(hurried, mix=mix))])
    notes = [(e.begin, play_controls(e, "d1", track.cps)) for e in onsets(source, 0, bars)]
    timed = [(float(begin) / track.cps, controls) for begin, controls in notes if controls]
    return timed, bars / track.cps + REST


def corrections(style: Style) -> dict[str, float]:
    track = typical_track(style)
    hook = write_hook(style.hook, track.progression, Random(0))
    lines = {}
    for block in style.blocks:
        pattern = hook if block.use == "hook" else None
        for sound in (sound_of(block.code), *block.sounds):
            name = f"{block.role}/{block.name}/{sound}"
            lines[name] = block_code(block, track, pattern, sound), block
        for variant in block.variants:
            name = variant_key(block.role, block.name, variant)
            lines[name] = block_code(block, track, variant, None), block
    takes = [block_take(code, block, track) for code, block in lines.values()]
    found: dict[str, float] = {}
    for (name, (code, block)), audio in zip(lines.items(), recordings(takes), strict=True):
        heard = pyloudnorm.Meter(RATE).integrated_loudness(audio[: -REST * RATE]) + HEADROOM_DB
        if not math.isfinite(heard):
            raise JamError(f"{name} made no sound; mend that block")
        own = found[f"{block.role}/{block.name}/{sound_of(block.code)}"] if ":" in name else 0
        found[name] = round(float(heard) - loudness.estimate(code, style.bar_seconds) - own, 1)
    return {f"{style.name}/{name}": decibels for name, decibels in found.items()}


def save(path: Path, measurements: Measurements) -> None:
    """One row for each instrument and block, so that a change reads well in a diff."""
    tables = [
        f'"{table}": {{\n'
        + ",\n".join(
            f"{json.dumps(name)}: {msgspec.json.encode(row).decode()}"
            for name, row in sorted(rows.items())
        )
        + "\n}"
        for table, rows in msgspec.structs.asdict(measurements).items()
    ]
    path.write_text("{" + ",\n".join(tables) + "}\n", encoding="utf-8")
    loudness.shipped.cache_clear()


def measure(names: Sequence[str]) -> None:
    if not names:
        sounds = {name: response(instrument) for name, instrument in INSTRUMENTS.items()}
        sends = {knob: sounds[NOISE].knobs[knob] for knob in SENDS}
        for found in sounds.values():
            found.knobs.update(sends)
        save(loudness.SHIPPED, Measurements(sounds, loudness.shipped().blocks))
    for name in names or sorted(path.stem for path in SHIPPED.glob("*.toml")):
        style, _ = find_style(name)
        if not names and not is_shipped(style):
            continue
        path = measurements_of(style)
        old = loudness.read_measurements(path) if path.exists() else Measurements()
        others = {key: db for key, db in old.blocks.items() if key.split("/")[0] != style.name}
        found = corrections(style)
        save(path, Measurements(old.sounds, others | found))
        print(f"{style.name}: measured {len(found)} lines into {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("styles", nargs="*", metavar="STYLE")
    try:
        measure(parser.parse_args().styles)
    except JamError as error:
        sys.exit(str(error))
