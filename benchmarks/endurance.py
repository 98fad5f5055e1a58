"""Long runs through the real screen.

python -m benchmarks.endurance day            24 hours of music on the virtual clock
python -m benchmarks.endurance hour [MINUTES] real Tidal, a model that misbehaves, random keys
python -m benchmarks.endurance sound [MINUTES] the embedded engine, no GHCi, keys being pressed
"""

import math
import os
import sys
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from random import Random

import psutil

from benchmarks.common import own_folders, show
from benchmarks.engine import TRACKS_A_DAY
from benchmarks.screen import running
from jamtui.config.folders import cache_folder
from jamtui.export.performance import Performance
from jamtui.sets import records as r
from tests.support.audio import gaps, lufs
from tests.support.model_servers import ClaudeServer
from tests.support.musician import CAUSES, Musician
from tests.support.null_sink import NullSink
from tests.support.osc_listener import OscListener
from tests.support.processes import editor, records

VIRTUAL_DAY = """
import sys
from contextlib import closing
from jamtui.engine.client import EngineClient
from jamtui.ui.live import run_live
from tests.support.virtual import setup_for
auto = {"music": {"mode": "auto"}}
setup = setup_for(sys.argv[1], seed=902, tracks=int(sys.argv[2]), settings=auto)
with closing(EngineClient(setup, "benchmarks.virtual_host")) as client:
    run_live(client)
"""
UP, DOWN, ESCAPE = "\x1b[A", "\x1b[B", "\x1b"
# Each is pressed key by key. These leave the music playing.
HARMLESS = [[UP], [DOWN], ["j"], ["k"], ["r"], ["?", ESCAPE], ["x", ESCAPE], ["e", " ", ESCAPE]]
ANYTHING = [
    *HARMLESS,
    *[["\r"]] * 3,
    *[[key] for key in "uUcp[]+->b"],
    *[[digit, digit] for digit in "123456789"],
    ["e", "\x05", ESCAPE],
    ["e", "(", "\x05", ESCAPE],
    ["/", *"darker", "\r"],
    ["g", ESCAPE],
    ["a", "a"],
    ["\x07", "u", "a"],
]


def megabytes(pid):
    """By process: the screen, the engine and GHCi."""
    sizes = {}
    for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
        words = " ".join(process.cmdline())
        name = "screen" if process is parent else "engine" if "host" in words else None
        if name := "GHCi" if process.name().startswith("ghc") else name:
            sizes.setdefault(name, round(process.memory_info().rss / 1e6))
    return sizes


def show_memory(early, late, span):
    for name, size in early.items():
        figure = f"{size} to {late[name]} MB"
        show(f"{name}'s memory, {span}", figure, "within 10%", late[name] <= 1.1 * size)


def show_health(journal):
    faults = [n.text for n in records(journal, r.Noted) if n.level == "error"]
    faults += ["the screen crashed"] * (cache_folder() / "screen-crash.txt").exists()
    show("exceptions and errors", len(faults), "0", not faults)
    print(*dict.fromkeys(faults), sep="\n", end="\n" * bool(faults))
    starts = sorted(phase.bar for phase in records(journal, r.PhaseStarted))
    longest = max(b - a for a, b in pairwise([*starts, records(journal, r.Record)[-1].at]))
    show(
        "tracks, and moves",
        f"{len(records(journal, r.TrackStarted))}, {len(records(journal, r.Moved))}",
    )
    show("the longest phase", f"{longest:.0f} bars", "none stuck", longest <= 160)


def day(folder):
    journal, sizes = folder / "day.jsonl", []
    os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)
    with running("-c", VIRTUAL_DAY, str(journal), str(TRACKS_A_DAY)) as screen:
        while screen.process.poll() is None:
            try:
                screen.read_for(1)
                sizes.append((journal.stat().st_size, megabytes(screen.process.pid)))
            except (OSError, psutil.Error):
                time.sleep(0.5)
    hours = Performance(journal).seconds() / 3600
    show("music played", f"{hours:.1f} hours")
    whole = [sample for sample in sizes if len(sample[1]) == 2]
    early = next(size for at, size in whole if at >= whole[-1][0] / hours)
    show_memory(early, whole[-1][1], "first hour to last")
    show_health(journal)


def fidget(screen, gestures, seconds, rng, pause):
    presses, end = 0, time.monotonic() + seconds
    while time.monotonic() < end:
        for key in rng.choice(gestures):
            screen.press(key)
            screen.read_for(0.25)
            presses += 1
        screen.read_for(rng.expovariate(1 / pause))
    return presses


def hour(folder, minutes=60):
    journal, rng = folder / "hour.jsonl", Random(903)
    # A refused key would rest the model for the remainder of the run.
    faults = [name for name in CAUSES if name != "401"]
    script = [rng.choice(faults) if rng.random() < 0.3 else None for _ in range(10_000)]
    with OscListener() as listener, ClaudeServer(Musician(), script=script, retry_after=5) as model:
        os.environ |= model.env
        flags = ("--tidal", "ghci", "--dirt", f"127.0.0.1:{listener.port}", "--model", "claude")
        with running("-m", "jamtui", *flags, "--mode", "auto", "--record", str(journal)) as screen:
            screen.read_until("▸ ")
            presses = fidget(screen, ANYTHING, minutes * 10, rng, 3)
            early = megabytes(screen.process.pid)
            presses += fidget(screen, ANYTHING, minutes * 50, rng, 3)
            late = megabytes(screen.process.pid)
    exchanges = records(journal, r.Exchanged)
    bad = sum(exchange.outcome not in ("ok", "repaired") for exchange in exchanges)
    show("keys pressed; model calls; of those, bad", f"{presses}; {len(exchanges)}; {bad}")
    show_memory(early, late, f"minute {minutes / 6:g} to {minutes:g}")
    show_health(journal)
    _show_missed_bars(journal, listener.heard())


def _show_missed_bars(journal, events):
    """A bar is missed if Tidal sent a channel's events at other times than the journal implies."""
    (clock,) = records(journal, r.ClockSet)
    sent, wanted = defaultdict(set), defaultdict(set)
    for event in events:
        position = event.cycle - clock.cycle + clock.bar
        sent[math.floor(position + 1e-3), f"d{event['orbit'] + 1}"].add(round(position * 96))
    for note in Performance(journal).notes():
        wanted[int(note.bar), note.channel].add(round(note.bar * 96))
    # What acts at once reaches Tidal in mid-bar, and a tried card is no part of the journal.
    unsure = {
        change.bar + step
        for change in records(journal, r.Change)
        if change.position <= change.at
        for step in (0, 1)
    }
    for note in records(journal, r.Noted):
        if note.text.startswith("trying from bar"):
            unsure |= set(range(int(note.at), int(note.text.split()[3].rstrip(":")) + 4))
    last = records(journal, r.Record)[-1].at - 2
    checked = [place for place in wanted | sent if place[0] not in unsure and place[0] < last]
    missed = sorted(place for place in checked if wanted[place] != sent[place])
    show(f"channel-bars missed, of {len(checked)}", len(missed), "0", not missed)
    for place in missed[:20]:
        lost, extra = wanted[place] - sent[place], sent[place] - wanted[place]
        print(f"  bar {place[0]} {place[1]}: {len(lost)} lost, {len(extra)} extra")
    show(f"events sent after their time, of {len(events)}", sum(e.arrived > e.due for e in events))


def sound(folder, minutes=10):
    journal = folder / "sound.jsonl"
    with NullSink() as sink:
        os.environ |= sink.environment | {
            "PATH": str(Path(sys.executable).parent),
            "HOME": str(folder),
        }
        flags = ("--dirt", "embedded", "--mode", "auto", "--seed", "904", "--record", str(journal))
        with running("-m", "jamtui", *flags) as screen:
            screen.read_until("▸ ")
            # Under a steady bed of noise, any digital silence is a dropout and not a rest.
            with editor() as ghci:
                ghci.evaluate('d12 $ s "jam_wind*2" # legato 2')
            screen.read_for(4)
            since = sink.seconds
            presses = fidget(screen, HARMLESS, minutes * 60, Random(904), 0.2)
            family = psutil.Process(screen.process.pid).children(recursive=True)
            busy = sum(sum(process.cpu_times()[:2]) for process in family) / (minutes * 60)
            audio = sink.audio(since)
    dropouts = gaps(audio)
    show("keys pressed; loudness", f"{presses}; {lufs(audio):.1f} LUFS")
    show("dropouts", len(dropouts), "0", not len(dropouts))
    print(*(f"{at:.2f}" for at in dropouts[:20]), end="\n" * bool(len(dropouts)))
    show("the engine and the audio together", f"{busy:.0%} of a core", "33%", busy <= 1 / 3)
    show_health(journal)


if __name__ == "__main__":
    with own_folders() as private:
        run = {"day": day, "hour": hour, "sound": sound}[sys.argv[1]]
        run(private, *map(float, sys.argv[2:]))
