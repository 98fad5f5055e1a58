"""How fast a long set opens and steps, and how that grows with its length.

python -m benchmarks.replay [DAY.jsonl]. Without a journal it simulates a day, in a few minutes.
"""

import gc
import json
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import psutil

from benchmarks.common import own_folders, p95, show, show_ms
from benchmarks.screen import running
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


def cpu_seconds(terminal):
    """Of the screen's own thread, which other work on the machine hardly changes."""
    return int(Path(f"/proc/{terminal.process.pid}/schedstat").read_text().split()[0]) / 1e9


def at_the_screen(recording):
    """From the key to the paint of the new step's number, through a pseudo-terminal."""
    rng, cursor, times = random.Random(1), Cursor(recording), defaultdict(list)
    ways = {"step": ("\x1b[C", cursor.by_step), "phase": ("]", cursor.by_phase)}
    ways["track"] = ("}", cursor.by_track)
    with running("-m", "jamtui", "replay", str(recording.path), "--dirt", "none") as terminal:
        launch = terminal.read_until("step 1/") - terminal.started
        show("  from launch to the screen", f"{launch:.2f} s, CPU {cpu_seconds(terminal):.2f} s")
        for kind in (kind for kind in (*ways, "jump") for _ in range(KEYS)):
            if kind == "jump":
                key, bar = "\r", rng.randrange(1, int(recording.end))
                cursor.index = recording.index_at(bar)
                terminal.press("g")
                terminal.read_until("go to bar")
                terminal.press(str(bar))
                terminal.read_for(0.4)
            else:
                key, cursor.index = ways[kind][0], ways[kind][1](1)
            terminal.read_for(rng.uniform(0.1, 0.3))
            start, used = time.perf_counter(), cpu_seconds(terminal)
            terminal.press(key)
            painted = terminal.read_until(f"step {cursor.index + 1}/")
            times[kind].append(painted - start)
            times[f"{kind}'s CPU"].append(cpu_seconds(terminal) - used)
        memory = psutil.Process(terminal.process.pid).memory_info().rss
    return launch, times, memory


def measure(path):
    start = time.perf_counter()
    recording = Recording(path)
    seconds, size = time.perf_counter() - start, path.stat().st_size / 1e6
    gc.freeze()
    name = f"{recording.seconds / 3600:.0f} hours, {len(recording.steps)} steps, {size:.0f} MB"
    print(name)
    show("  reading the journal", f"{seconds:.2f} s")
    launch, times, memory = at_the_screen(recording)
    show("  memory", f"{memory / 1e6:.0f} MB")
    for kind, taken in times.items():
        median = f"{statistics.median(taken) * 1000:.0f} ms"
        show_ms(f"  {kind}, 95th percentile (median {median})", p95(taken), 0.05)
    return launch, memory


def main():
    with own_folders() as folder:
        day = Path(sys.argv[1]) if sys.argv[1:] else folder / "day.jsonl"
        if not sys.argv[1:]:
            simulate = ["simulate", "--tracks", str(TRACKS_A_DAY), "--seed", "7", "--record", day]
            subprocess.run([sys.executable, "-m", "jamtui", *simulate], check=True)
        with running("-m", "jamtui", "replay", "demo", "--dirt", "none") as compiling:
            compiling.read_until("step 1/")
            compiling.press("g")
            compiling.read_until("go to bar")
        launch, memory = measure(day)
        longer = measure(repeated(day, folder / "ten-days.jsonl", 10))
        show_ms("a day, from launch to the screen", launch, 1)
        for what, one, ten in zip(("time", "memory"), (launch, memory), longer, strict=True):
            show(f"ten days, {what}", f"{ten / one:.1f}×", "10× or less", ten <= 10 * one)


if __name__ == "__main__":
    main()
