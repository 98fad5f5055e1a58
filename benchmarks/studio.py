"""The band over 100 seeds, Chorus over 200, and the time that a song and a card's clashes take."""

import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

from benchmarks.common import own_folders, show
from jamtui.music.clashes import clashes
from jamtui.music.hearing import hear
from jamtui.music.program import Line, Track
from jamtui.music.theory import diatonic_chords, parse_key
from jamtui.studio.chorus.game import standing_of
from tests.support import studio


def band(title, requests):
    songs = [studio.builtin_song(requests[seed % len(requests)], seed) for seed in range(100)]
    counts = [studio.fault_counts(song) for song in songs]
    rises = sum(after > before for rounds in counts for before, after in pairwise(rounds))
    dull = sum(any(f.kind == "bland" for f in studio.final_draft(song).faults) for song in songs)
    print(f"The band, 100 seeds of {title}")
    final = median(rounds[-1] for rounds in counts)
    show("  revisions that raised the fault count", rises, "0", not rises)
    show("  median faults, first draft", median(rounds[0] for rounds in counts))
    show("  median faults, final", final, "at most 1", final <= 1)
    show("  most faults, final", max(rounds[-1] for rounds in counts))
    show("  songs dull by any rule", dull, "not the median song", dull < len(songs) / 2)


def whole_song():
    seconds, sounds = [], []
    # The first only compiles the modules, as installing does.
    for request in ("short", "a very slow ambient piece", "euphoric trance", "euphoric trance"):
        with tempfile.TemporaryDirectory() as folder:
            command = ["compose", request, "--out", folder, "--seed", "1", "--model", "none"]
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "jamtui", *command], check=True, capture_output=True
            )
            seconds.append(time.perf_counter() - started)
            sounds.append(Path(folder, "song.wav").read_bytes())
    slowest, same = max(seconds[1:]), sounds[-2] == sounds[-1]
    show("Slowest of three songs, audio included", f"{slowest:.1f} s", "10 s", slowest <= 10)
    show("The same seed gives the same WAV bytes", same, "True", same)


def chorus():
    games = [studio.played_game(["builtin"] * 4, seed) for seed in range(200)]
    rivals = [studio.played_game(["arpeggio"] * 4, seed) for seed in range(200)]
    ours, theirs = ([standing_of(g.grid, g.setup) for g in side] for side in (games, rivals))
    worse = sum(one.faults > other.faults for one, other in zip(ours, theirs, strict=True))
    score, baseline = (mean(s.score.piece for s in side) for side in (ours, theirs))
    astray = sum(map(studio.beats_off_the_chord, games))
    repeated = max(map(studio.most_repetition, games))
    faults = (f"{mean(s.faults for s in side):.2f}" for side in (ours, theirs))
    print("Chorus, 200 seeds")
    show("  four builtin seats, mean", f"{score:.2f}", "at least 87", score >= 87)
    show("  four arpeggios, mean", f"{baseline:.2f}", "about 74.6", abs(baseline - 74.6) < 0.5)
    show("  notes on a beat outside the chord", astray, "0", not astray)
    show("  most repeated notes in a voice", f"{repeated:.0%}", "a third", repeated <= 1 / 3)
    show("  mean faults, builtin / arpeggio", " / ".join(faults))
    show("  seeds with more faults than the arpeggios", worse, "0", not worse)


def card_clashes():
    roots = (0, 5, 2, 6)
    chords = diatonic_chords(parse_key("A minor"), roots)
    track = Track(bar=1, style="", subgenre="", title="", key="A minor", bpm=138, chords=chords)

    def line(degrees, shift):
        return Line(f'note (scale "minor" ("{degrees}" |+ "<0 5 2 6>") + ({shift})) # s "jam_lead"')

    lines = {channel: Line('s "jam_hat*16"') for channel in ("d1", "d7", "d8")}
    lines |= {"d2": line("[~ 0]*4", -27), "d3": line("[0,2,4]", -3), "d4": line("0 2 4 2", -3)}
    lines |= {"d6": line("<0 4 0 7 2>*16", -15), "d9": line("[0 2 4 7]*4", 9)}
    seconds = []
    for number in range(200):
        lead = line(f"0 ~ {number % 7} [{number // 7 % 7} 4] 2 ~ {number // 49} 7", 9)
        hear(lead.code, 4)  # The validator has already heard a card's line.
        started = time.process_time()
        clashes(track, lines | {"d5": lead})
        seconds.append(time.process_time() - started)
    show("Clashes with one line of nine changed", f"{1000 * median(seconds):.2f} ms")


if __name__ == "__main__":
    with own_folders():
        band("a slow bright waltz", studio.REQUESTS[:1])
        band("ten requests", studio.REQUESTS)
        whole_song()
        chorus()
        card_clashes()
