"""Do changes start on their bar, with no event lost or doubled? And how soon does hush act?

Usage: python -m benchmarks.landing [ghci] [builtin] [tmux]
"""

import gc
import math
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from pytest import MonkeyPatch

from jamtui.sound.schedule import Voice, gated, stacked
from jamtui.sound.timeline import Timeline
from tests.support.osc_listener import Played
from tests.support.rig import Rig, rigged

CHANGES = 300
CHANNELS = [f"d{number}" for number in range(1, 9)]
STEPS = 4
TEMPOS = (1.5, 2.0, 2.5, 3.0)
HUSHES = 10

Turns = dict[str, list[tuple[int, int]]]
"""For each channel, the cycle and the number of each change."""


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    burners = [subprocess.Popen([sys.executable, "-c", "while 1: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for burner in burners:
            burner.kill()
            burner.wait()


def expression(turns: list[tuple[int, int]], now: float) -> str | None:
    sounding = max(sum(cycle <= now for cycle, _ in turns) - 1, 0)
    voices = [(cycle, Voice(f's "bd*{STEPS}" # n {n}', cycle)) for cycle, n in turns[sounding:]]
    return stacked(gated(voices))


def perform(rig: Rig) -> tuple[Turns, dict[int, float], int]:
    """The changes and the tempos that were sent, and the cycle at which the trial ends."""
    chance, player = random.Random(1), rig.player
    turns: Turns = {channel: [] for channel in CHANNELS}
    tempos = {player.cue_up(TEMPOS[0]): TEMPOS[0]}
    sent = 0
    while sent < CHANGES:
        time.sleep(chance.uniform(0, 0.09))
        reading = player.reading()
        cycle = max(math.floor(reading.horizon) + 1, min(tempos))
        free = [c for c in CHANNELS if not turns[c] or turns[c][-1][0] < cycle]
        if not free:
            continue
        channel, sent = chance.choice(free), sent + 1
        turns[channel].append((cycle, sent))
        player.play(channel, expression(turns[channel], reading.cycle))
        if sent % 15 == 0 and cycle > max(tempos):
            tempos[cycle] = chance.choice([cps for cps in TEMPOS if cps != tempos[max(tempos)]])
            player.set_tempo([change for change in tempos.items() if change[0] > reading.cycle])
    end = max(changes[-1][0] for changes in turns.values()) + 1
    rig.wait_until_cycle(end + 1)
    return turns, tempos, end


def judge(events: list[Played], turns: Turns, tempos: dict[int, float], end: int) -> str:
    events = [event for event in events if event.cycle < end]
    heard = Counter((f"d{event['_id_']}", event.cycle, event["n"]) for event in events)
    expected = Counter(
        (channel, step / STEPS, number)
        for channel, changes in turns.items()
        for (begin, number), (until, _) in pairwise([*changes, (end, 0)])
        for step in range(begin * STEPS, until * STEPS)
    )
    landed = sum(heard[c, cycle, n] == 1 for c, changes in turns.items() for cycle, n in changes)
    plan = Timeline.through(0, min(tempos), TEMPOS[0])
    for cycle, cps in tempos.items():
        plan = plan.changed(cycle, cps)
    starts = [event.due - plan.time_of(event.cycle) for event in events]
    late = sum(event.arrived > event.due for event in events)
    return (
        f"{landed} of {CHANGES} on their bar (goal {CHANGES}); of {expected.total()} events "
        f"{(expected - heard).total()} lost and {(heard - expected).total()} doubled or stray "
        f"(goal 0), {late} sent late; {len(tempos) - 1} tempo changes, timestamps within "
        f"{(max(starts) - min(starts)) * 1000:.1f} ms of the plan"
    )


def hush_delay(rig: Rig) -> float:
    """Seconds from `hush` to the last event sent, while Tidal's prompt is taken."""
    for channel in CHANNELS:
        rig.player.play(channel, 's "hh*16"')
    rig.listener.wait_for(since=time.time(), _id_=CHANNELS[-1][1:], s="hh")
    rig.player.evaluate(0, "Control.Concurrent.threadDelay 400000")
    time.sleep(random.uniform(0.05, 0.1))
    hushed = time.time()
    rig.player.hush()
    time.sleep(0.5)
    return max(rig.listener.heard()[-1].arrived - hushed, 0)


def main() -> None:
    gc.freeze()  # as the engine does
    for player in sys.argv[1:] or ("ghci", "builtin", "tmux"):
        with MonkeyPatch.context() as monkeypatch, rigged(player, monkeypatch) as rig:
            rig.ready()
            for load, cores in (("idle", 0), ("every core busy", os.cpu_count() or 1)):
                with busy_cores(cores):
                    rig.listener.events.clear()
                    trial = perform(rig)
                    verdict = judge(rig.listener.heard(), *trial)
                    worst = max(hush_delay(rig) for _ in range(HUSHES))
                print(f"{player} ({rig.player.label}), {load}:\n  {verdict}")
                print(f"  hush to the last event sent: {worst * 1000:.0f} ms at worst (goal 50)")


if __name__ == "__main__":
    main()
