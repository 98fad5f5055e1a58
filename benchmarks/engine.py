"""Times a set from outside: the next card, the first sound, hush, and a simulated day.

python -m benchmarks.engine [cards] [start] [hush] [commands] [day]
"""

import os
import statistics
import subprocess
import sys
import time
from contextlib import closing
from queue import SimpleQueue

import numpy as np
import psutil

from benchmarks.common import own_folders, p95, show, show_ms
from benchmarks.screen import NINE_LINES, running
from jamtui.engine import commands as c
from jamtui.engine.client import EngineClient
from jamtui.engine.events import View
from jamtui.music.roles import CHANNELS
from jamtui.sets.records import TrackStarted
from tests.support.audio import RATE
from tests.support.null_sink import NullSink
from tests.support.osc_listener import OscListener
from tests.support.processes import JAMTUI, records
from tests.support.virtual import setup_for
from tests.support.waiting import until

DECISIONS = 30
RUNS = 7
TRACKS_A_DAY = 240


def cards(folder):
    """From sending a decision to the view with the next cards, through the engine's process."""
    for manner, pause, queued in (("nine lines", 0.25, 4), ("hammered", 0.03, 8)):
        times = []
        for seed in (900, 901, 902):
            settings = {
                "music": {"bpm": 240, "bars_per_move": 1},
                "tidal": {"player": "builtin"},
                "dirt": {"target": "none"},
            }
            setup = setup_for(folder / f"{manner}{seed}.jsonl", seed=seed, settings=settings)
            with closing(EngineClient(setup)) as client:
                if manner == "nine lines":
                    _hold_a_full_peak(client)
                times += _decide(client, pause, queued)
        lines, seconds = zip(*times, strict=True)
        what = f"next card, {manner} (median {statistics.median(lines):g}), p95 of {len(times)}"
        show_ms(what, p95(seconds), 0.05)


def _hold_a_full_peak(client):
    client.send(c.Accept(until(lambda: client.view.cards)[0].id))
    for command in [c.NextPhase()] * 4 + [c.HoldPhase()]:
        client.send(command)
    until(lambda: client.view.now.phase == "groove2")
    for channel, line in zip(CHANNELS, NINE_LINES.splitlines(), strict=True):
        if channel not in client.view.next.lines:
            client.send(c.Evaluate(0, line))


def _decide(client, pause, queued):
    """`queued` is the most cards that are left waiting to land."""
    views = SimpleQueue()
    client.subscribe(lambda event: isinstance(event, View) and views.put(event))
    until(lambda: client.view.cards)
    for _ in range(DECISIONS):
        time.sleep(pause)
        until(lambda: len(client.view.queue) <= queued)
        card = next(card for card in client.view.cards if not card.withdrawn)
        while not views.empty():
            views.get()
        started = time.perf_counter()
        client.send(c.Accept(card.id))
        while not (view := views.get(timeout=10)).cards or card.id in {k.id for k in view.cards}:
            pass
        yield len(view.next.heard()), time.perf_counter() - started


def start(_folder):
    """To the first sound at a PulseAudio sink, with the screen and the embedded engine."""
    for player in ("builtin", "ghci"):
        for mode in ("auto", "ask"):
            times = [_first_sound(player, mode) for _ in range(RUNS + 1)][1:]
            what, most = ("launch", 1.5) if mode == "auto" else ("enter", 1)
            show_ms(f"{what} to first sound, {player}, median", statistics.median(times), most)


def _first_sound(player, mode):
    with NullSink() as sink:
        os.environ |= sink.environment
        since = sink.seconds
        with running(
            "-m", "jamtui", "--tidal", player, "--dirt", "embedded", "--mode", mode
        ) as screen:
            if mode == "ask":
                screen.read_until("▸ ")
                screen.read_for(2)
                since = sink.seconds
                screen.press("\r")
            while not (loud := np.flatnonzero(np.abs(sink.audio(since)).max(axis=1) > 0.003)).size:
                screen.read_for(0.1)
    return loud[0] / RATE


def hush(folder):
    """From the key to the last event that reaches SuperDirt's place, with nine dense lines."""
    file = folder / "nine.tidal"
    file.write_text(NINE_LINES.replace("*16", "*32"))
    for player in ("builtin", "ghci"):
        with OscListener() as listener:
            dirt = f"127.0.0.1:{listener.port}"
            with running("-m", "jamtui", str(file), "--tidal", player, "--dirt", dirt) as screen:
                screen.read_until("block 1 of 1")
                screen.press("\r")
                screen.read_until("playing")
                worst = max(_hush_once(screen, listener, n) for n in range(12))
        show_ms(f"hush key to the last event sent, {player}, worst of 12", worst, 0.05)


def _hush_once(screen, listener, number):
    since = time.time()
    while not listener.heard(since):
        screen.read_for(0.05)
    screen.read_for(0.5 + 0.013 * number)
    pressed = time.time()
    screen.press("\x07")
    screen.read_for(0.6)
    last = max((event.arrived for event in listener.heard(pressed)), default=pressed)
    screen.press("u")
    return last - pressed


def commands(folder):
    def seconds(*words):
        started = time.perf_counter()
        subprocess.run(words, check=True, capture_output=True)
        return time.perf_counter() - started

    def median(*words):
        return statistics.median(seconds(*words) for _ in range(3 * RUNS))

    most = 3 * median(sys.executable, "-c", "pass") + 0.1
    small, large = folder / "small.tidal", folder / "large.tidal"
    small.write_text(NINE_LINES)
    large.write_text("\n\n".join(NINE_LINES.replace("4000", str(n)) for n in range(500, 520)))
    for words in (
        ["--help"],
        ["play", "--help"],
        ["events", 'jux rev $ s "bd(3,8) [hh*4]" # lpf 800'],
        ["check", small],
        ["check", large],
    ):
        name = " ".join(getattr(word, "name", word) for word in words)[:30]
        show_ms(f"jamtui {name}, median", median(*JAMTUI, *words), most)


def day(folder):
    journal, sizes = folder / "day.jsonl", []
    started = time.perf_counter()
    words = ["simulate", "--tracks", str(TRACKS_A_DAY), "--seed", "901", "--record", journal]
    process = psutil.Popen([*JAMTUI, *words], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        if journal.exists() and (size := process.memory_info().rss):
            sizes.append((journal.stat().st_size, size))
        time.sleep(0.2)
    taken, tracks = time.perf_counter() - started, records(journal, TrackStarted)
    hours = sum(sum(s.bars for s in t.plan.arc) / t.track().cps for t in tracks) / 3600
    show(f"simulate {hours:.1f} hours", f"{taken:.0f} s", "180 s for 24", taken * 24 / hours <= 180)
    hour = sizes[-1][0] / hours
    first, last = (max(size for at, size in sizes if at <= n * hour) for n in (1, 24))
    figure = f"{first / 1e6:.0f} to {last / 1e6:.0f} MB"
    show("its memory, from the first hour to the 24th", figure, "within 10%", last <= 1.1 * first)


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (cards, start, hush, commands, day)}
    with own_folders() as private:
        for chosen in sys.argv[1:] or measures:
            measures[chosen](private)
