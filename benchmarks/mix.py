"""How each style's tracks measure, from renders, and how quickly the built-in performer deals.

python -m benchmarks.mix [STYLE...] [--seed N] [--pictures FOLDER]
"""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from itertools import islice, takewhile
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.common import show
from jamtui.agents.builtin import arranger, judge
from jamtui.agents.builtin.performer import Performer
from jamtui.agents.situation import Situation
from jamtui.export.audio import timed
from jamtui.export.performance import Performance
from jamtui.music.arc import GROOVES, section_end
from jamtui.music.library import find_style, style_names
from jamtui.music.mixer import gain_for, mix_of, target_for
from jamtui.music.roles import ROLES
from tests.support import audio as sound
from tests.support.tracks import scenes_by_bar, share_on_target, simulated

EXCERPT_BARS = 4
EXCERPT_EVERY = 3
"""One excerpt in three, which meets every part of a wave of 8, 16 or 32 bars."""
INTO_NEXT_TRACK = 12


def stems(performance, style):
    """Each role's excerpts from the grooves, less what the mix asks of it at that moment."""
    events, ends = defaultdict(list), defaultdict(float)
    for stretch in performance.stretches():
        scene = stretch.scene
        for note in performance.notes_in(stretch) if scene.phase in GROOVES else ():
            line = scene.lines.get(note.channel)
            excerpt, within = divmod(note.bar - scene.track.bar, EXCERPT_BARS * EXCERPT_EVERY)
            if not line or within >= EXCERPT_BARS or (line.fade_in and note.bar < line.fade_in.end):
                continue
            block = style.block(line.role, line.block)
            if block and block.use == "drop":
                continue
            asked = mix_of(scene, line).decibels - line.level + (block.louder if block else 0)
            gain = note.controls.get("gain", 1) / gain_for(asked)
            start = excerpt * EXCERPT_BARS / stretch.cps
            events[line.role].append((start + within / stretch.cps, note.controls | {"gain": gain}))
            ends[line.role] = start + EXCERPT_BARS / stretch.cps
    for role, notes in events.items():
        # Tempos differ a little from one excerpt to the next, so their times may overlap.
        yield role, sound.rendered(sorted(notes, key=lambda event: event[0]), ends[role])


def roles(journal, style):
    errors = {
        role: sound.lufs(stem) - target_for(style, role, "")
        for role, stem in stems(Performance(journal, 1), style)
    }
    print("  " + "  ".join(f"{role} {errors[role]:+.1f}" for role in ROLES if role in errors))
    worst = max(errors, key=lambda role: abs(errors[role]))
    met = abs(errors[worst]) <= 1.5
    show(f"furthest from target ({worst})", f"{errors[worst]:+.1f} LU", "within 1.5", met)


def sections(journal):
    """The start and end in seconds of the last section of each phase."""
    starts, spans = {}, {}
    for stretch in Performance(journal, 1).stretches():
        start = starts.setdefault(stretch.scene.progress.section, stretch.seconds)
        spans[stretch.scene.phase] = start, stretch.seconds_at(stretch.end)
    return spans


def onsets_of(events):
    """Where an edge belongs: a note's start, its first echo, and a pluck's first saw teeth."""
    found = []
    for at, controls in events:
        echoes = (0, controls["delaytime"] / controls["cps"]) if "delay" in controls else (0,)
        teeth = (0, 0.01, 0.02, 0.03, 0.04) if controls["s"] == "jam_pluck" else (0,)
        found += [at + controls.get("lag", 0) + echo + tooth for echo in echoes for tooth in teeth]
    return found


def whole_track(journal, style):
    spans = sections(journal)
    end = spans["outro"][1]
    notes = takewhile(
        lambda note: note.seconds < end + INTO_NEXT_TRACK, Performance(journal).notes()
    )
    events = list(timed(notes))
    audio = sound.rendered(events, end + INTO_NEXT_TRACK)
    pieces = np.array_split(audio, 24)

    loudness, peak = sound.lufs(sound.between(audio, 0, end)), max(map(sound.true_peak, pieces))
    show("length", f"{end / 60:.1f} min", "5 to 7", 300 <= end <= 420)
    show("loudness", f"{loudness:.1f} LUFS", "-20 to -12", -20 <= loudness <= -12)
    show("true peak", f"{peak:.1f} dBTP", "under -1", peak < -1)
    offset = sound.dc_offset(audio)
    show("DC, or NaN", f"{offset:.5f}", "under 0.001", offset < 0.001)
    clicks = sound.clicks(audio, onsets_of(events))
    clean = [event for event in events if event[1]["s"] != "jam_vinyl"]
    if clicks and clean != events:
        # A record's crackle is made of clicks, on purpose.
        clicks = sound.clicks(sound.rendered(clean, end + INTO_NEXT_TRACK), onsets_of(clean))
    show("clicks", f"{len(clicks)} {[round(at, 2) for at in clicks[:3]] or ''}", "none", not clicks)
    join = sound.between(audio, end - INTO_NEXT_TRACK, end + INTO_NEXT_TRACK)
    gap = np.diff(np.flatnonzero(np.abs(join).max(axis=1) > 0.001)).max() / sound.RATE
    beat = style.bar_seconds / 4
    show("longest silence at the join", f"{gap:.2f} s", f"under a beat, {beat:.2f}", gap < beat)

    def level(phase, start=0.0, stop=1.0):
        first, last = spans[phase]
        return sound.lufs(sound.between(audio, *np.interp((start, stop), (0, 1), (first, last))))

    for what, step, least in (
        ("peak over breakdown", level("groove2") - level("breakdown"), 3),
        ("rebuild's end over its start", level("rebuild", 0.75) - level("rebuild", 0, 0.25), 1),
        ("drop over the rebuild's end", level("groove2", 0, 0.1) - level("rebuild", 0.75), 2),
    ):
        show(what, f"{step:+.1f} LU", f"{least} or more", step >= least)
    return audio


def save_piano_roll(journal, path):
    from matplotlib.figure import Figure

    performance, rows = Performance(journal, 1), defaultdict(list)
    drums = defaultdict(lambda: -42 - 1.5 * len(drums))
    for note in performance.notes():
        pitch = note.controls["note"] if "note" in note.controls else drums[note.controls["s"]]
        end = note.end if "note" in note.controls else note.bar + 0.06
        rows[note.role].append((pitch, note.bar, end - 0.02))
    figure = Figure(figsize=(20, 7), layout="constrained")
    axes = figure.add_subplot(title=path.stem, xlabel="bar", ylabel="semitones from middle C")
    for index, role in enumerate(ROLES):
        if rows[role]:
            width = 4 if role == "lead" else 2
            axes.hlines(*zip(*rows[role], strict=True), f"C{index}", label=role, linewidth=width)
    for bar, phase in {
        s.scene.progress.since: s.scene.phase for s in performance.stretches()
    }.items():
        axes.axvline(bar, color="grey", linewidth=0.5)
        axes.annotate(phase, (bar + 0.5, 0.97), xycoords=("data", "axes fraction"))
    axes.legend(loc="center right")
    figure.savefig(path, dpi=90)


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def three_cards(situation, rng):
    judge.odds(list(islice(Performer(situation, rng).ideas(), 3)), lambda _move: 0.0)


def next_change(situation, rng):
    if idea := arranger.change(situation, rng, surprising=True):
        situation.check(idea)


def dealing(folder):
    """Every set is played first, so that the caches no longer hold the lines that are timed."""
    style, _ = find_style("trance")
    journals = [simulated(folder / f"{seed}.jsonl", "trance", seed=seed) for seed in range(8)]
    cards, changes = [], []
    for stretch in (s for journal in journals for s in Performance(journal).stretches()):
        scene, rng = stretch.scene, Random(len(cards))
        situation = Situation(scene, style, int(stretch.end))
        spent = milliseconds(three_cards, situation, rng)
        if len(scene.heard()) == len(ROLES):
            cards.append(spent)
        if stretch.end == section_end(scene):
            changes.append(milliseconds(next_change, situation, rng))
    print("built-in performer")
    for what, times in (("three cards over nine lines", cards), ("a change of phase", changes)):
        slowest = statistics.quantiles(times, n=20, method="inclusive")[-1]
        show(f"{what}, p95", f"{slowest:.0f} ms", "50 or less", slowest <= 50)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("styles", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pictures", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in arguments.styles or style_names():
            style, _ = find_style(name)
            journal = simulated(folder / f"{style.name}.jsonl", name, seed=arguments.seed, tracks=2)
            scenes = scenes_by_bar(journal)
            track = scenes[0].track
            print(f"{style.name}/{track.subgenre}, {track.key}, {track.bpm:g} bpm")
            share = min(share_on_target(scenes))
            show("groove bars within 2 of target", f"{share:.0%}", "most", share > 0.5)
            roles(journal, style)
            audio = whole_track(journal, style)
            if arguments.pictures:
                arguments.pictures.mkdir(parents=True, exist_ok=True)
                start = sections(journal)["groove2"][0]
                panels = {name: audio, "the drop": sound.between(audio, start - 8, start + 16)}
                sound.save_spectrograms(panels, arguments.pictures / f"{style.name}.png")
                save_piano_roll(journal, arguments.pictures / f"{style.name}-roll.png")
        if not arguments.styles:
            dealing(folder)


if __name__ == "__main__":
    main()
