"""How fast the embedded engine starts and renders, and what it costs while it plays.

python -m benchmarks.audio [SECONDS OF LIVE PLAY]. The live figures need PulseAudio.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from benchmarks.common import show
from jamtui.config.settings import DirtSettings
from jamtui.sound.dirt import connect_dirt
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from jamtui.sound.render import render
from tests.support.audio import between, gaps, lufs, rendered, true_peak
from tests.support.lines import BAR, TYPICAL, send, trance, typical_line
from tests.support.null_sink import NullSink
from tests.support.waiting import until

EMBEDDED = DirtSettings(target="embedded")


def levels():
    errors = {
        name: lufs(rendered(typical_line(name), 2 * BAR)) - TYPICAL[name][1] for name in INSTRUMENTS
    }
    worst = max(errors, key=lambda name: abs(errors[name]))
    show(f"furthest from its level ({worst})", f"{errors[worst]:+.1f} LU", "within 1")


def rendering(bars=172):
    events = trance(bars)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        render(events, bars * BAR, Path(folder, "track.wav"))
        speed = bars * BAR / (time.perf_counter() - start)
    show("nine lines for five minutes, offline", f"{speed:.1f}× real time", "25× or more")


def starting():
    returned, ready = [], []
    for _ in range(5):
        start = time.perf_counter()
        with closing(connect_dirt(EMBEDDED, lambda _report: None)) as dirt:
            returned.append(time.perf_counter() - start)
            until(lambda: dirt.ready)
            ready.append(time.perf_counter() - start)
            assert dirt.label == "embedded"
    show("connect_dirt returns", f"{statistics.median(returned) * 1000:.1f} ms", "50 or less")
    show("embedded engine ready", f"{statistics.median(ready):.2f} s", "0.6 or less")


def playing(sink, seconds):
    with closing(connect_dirt(EMBEDDED, lambda _report: None)) as dirt:
        until(lambda: dirt.ready)
        children = psutil.Process().children()
        engine = next(child for child in children if "embedded.live" in " ".join(child.cmdline()))
        engine.cpu_percent()
        sink.record(3)
        show("idle", f"{engine.cpu_percent():.1f}% of a core", "next to nothing")
        start = sink.seconds
        send(dirt.address, trance(round(seconds / BAR)), ahead=0.1)
        show("nine lines, live", f"{engine.cpu_percent():.1f}% of a core", "33 or less")
        audio = sink.audio(start)
    show(f"dropouts in {seconds:g} s", len(gaps(audio)), "0")
    show("true peak", f"{true_peak(between(audio, 0, 60)):.1f} dBTP", "under -1")


def main():
    levels()
    rendering()
    with NullSink() as sink:
        os.environ.update(sink.environment)
        starting()
        playing(sink, float(sys.argv[1]) if sys.argv[1:] else 30)


if __name__ == "__main__":
    main()
