"""How fast a long set opens and steps, and how that grows with its length.

python -m benchmarks.replay [DAY.jsonl]. Without a journal it simulates a day, in a few minutes.
"""

import gc
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

from benchmarks.screen import report, running
from jamtui.sets.cursor import Cursor
from jamtui.sets.recording import Recording

TRACKS_A_DAY = 240
KEYS = 60
_SHIFTED = {"at", "bar", "cycle", "origin", "since", "last_bar"}


def shifted(value, bars, cards):
    if isinstance(value, list):
        return [shifted(item, bars, cards) for item in value]
    if not isinstance(value, dict):
        return value
    steps = dict.fromkeys(_SHIFTED, bars) | {"card": cards, "chosen": cards}
    return {
        key: item + steps[key] if key in steps else shifted(item, bars, cards)
        for key, item in value.items()
    }


def repeated(day, out, times):
    first, *records, stop = map(json.loads, day.read_text(encoding="utf-8").splitlines())
    bars, cards = int(stop["at"]), 1 + max(record.get("card", 0) for record in records)
    with out.open("w", encoding="utf-8") as file:
        print(json.dumps(first), file=file)
        for turn in range(times):
            for record in records:
                print(json.dumps(shifted(record, turn * bars, turn * cards)), file=file)
    return out


def at_the_screen(recording):
    """From the key to the paint of the new step's number, through a pseudo-terminal."""
    rng, cursor, times = random.Random(1), Cursor(recording), defaultdict(list)
    ways = {"step": ("\x1b[C", cursor.by_step), "phase": ("]", cursor.by_phase)}
    ways["track"] = ("}", cursor.by_track)
    with running("-m", "jamtui", "replay", str(recording.path), "--dirt", "none") as terminal:
        launch = terminal.read_until("step 1/") - terminal.started
        for kind in (kind for kind in (*ways, "jump") for _ in range(KEYS)):
            if kind == "jump":
                key, bar = "\r", rng.randrange(1, int(recording.end))
                cursor.index = recording.index_at(bar)
                terminal.press("g")
                terminal.read_until("go to bar")
                terminal.press(str(bar))
            else:
                key, cursor.index = ways[kind][0], ways[kind][1](1)
            terminal.read_for(rng.uniform(0.1, 0.3))
            start = time.perf_counter()
            terminal.press(key)
            times[kind].append(terminal.read_until(f"step {cursor.index + 1}/") - start)
        memory = psutil.Process(terminal.process.pid).memory_info().rss
    return launch, times, memory


def measure(path):
    start = time.perf_counter()
    recording = Recording(path)
    seconds, size = time.perf_counter() - start, path.stat().st_size / 1e6
    gc.freeze()
    name = f"{recording.seconds / 3600:.0f} hours, {len(recording.steps)} steps, {size:.0f} MB"
    launch, times, memory = at_the_screen(recording)
    print(f"{name}: read in {seconds:.2f} s, on screen in {launch:.2f} s, {memory / 1e6:.0f} MB")
    for kind, taken in times.items():
        median, slow = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        figure = f"median {median * 1000:.0f} ms, 95th percentile {slow * 1000:.0f} ms"
        report(f"  {kind}", figure, "50 ms", slow <= 0.05)
    return launch, memory


def main():
    with tempfile.TemporaryDirectory() as folder:
        day = Path(sys.argv[1]) if sys.argv[1:] else Path(folder, "day.jsonl")
        if not sys.argv[1:]:
            simulate = ["simulate", "--tracks", str(TRACKS_A_DAY), "--seed", "7", "--record", day]
            subprocess.run([sys.executable, "-m", "jamtui", *simulate], check=True)
        launch, memory = measure(day)
        report("a day, from launch to the screen", f"{launch:.2f} s", "1 s", launch <= 1)
        longer = measure(repeated(day, Path(folder, "ten-days.jsonl"), 10))
        for what, one, ten in zip(("time", "memory"), (launch, memory), longer, strict=True):
            report(f"ten days, {what}", f"{ten / one:.1f}x", "at most 10x", ten <= 10 * one)


if __name__ == "__main__":
    main()
