"""How fast patterns are compiled, queried and refused, and how soon their commands start."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from statistics import median

from jamtui.pattern.errors import LimitError
from jamtui.pattern.query import onsets

ACID = (
    'jux rev $ note (scale "minor" ((every 4 (fast 2) $ off 0.125 (+ 7) $ "<0 4 0 7 2>*16")'
    ' |+ "<0 -2 2 -1>") |- 15) # s "jam_acid" # pF "acid" 0.4'
    " # lpf (range 400 2000 $ slow 16 sine) # hpf (range 20 900 $ rotR 12 $ slow 8 envL)"
)
BASS = 'note (scale "minor" ("[~ 0]*4" |+ "<0 5 2 6>") - 27) # s "jam_sub" # legato 0.8'
HATS = 's "jam_hat*16" # gain "[0.9 0.6 0.8 0.6]*4" # pan (range 0.3 0.7 $ slow 4 sine)'
EXPLOSIONS = [
    'n "[[0*999]*999]*999"',
    'n "0!99999999"',
    'n "0 .. 1e9"',
    'fast 100000 $ s "bd"',
    'fast "<1 100000>" $ s "bd"',
    'ply 999 $ ply 999 $ s "bd"',
    "n (run 99999999)",
    'stut 99999 0.5 0.1 $ s "bd"',
    'chunk 999 (chunk 999 (chunk 999 rev)) $ iter 4000 $ s "bd"',
    's "' + "[" * 10_000 + '"',
    "(" * 10_000,
    "rev $ " * 3_000 + "silence",
]


def gated(line: str) -> str:
    return (
        f"stack [filterWhen (< 48) $ filterWhen (>= 8) $ rotR 8 $ ({line}) |* gain 0.83"
        " |* gain (range 0.4 1 $ rotR 4 $ slow 4 envL),"
        f" filterWhen (>= 48) $ rotR 8 $ ({BASS})]"
    )


def cpu_ms(action: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    action(*arguments)
    return (time.process_time() - start) * 1000


def fresh_line_ms(line: str, bars: int) -> float:
    """Trailing spaces make each a line that has not been seen, from parts that have."""
    return median(cpu_ms(onsets, line + " " * (bars * 20 + n), 0, bars) for n in range(15))


def play(lines: list[str], bars: int) -> None:
    for step in range(8 * 32, (8 + bars) * 32):
        for line in lines:
            onsets(line, Fraction(step, 32), Fraction(step + 1, 32))


def refuse(source: str) -> None:
    try:
        onsets(source, 0, 1)
    except LimitError:
        return
    raise AssertionError(f"not refused: {source[:60]}")


def start_ms(folder: str, *arguments: str) -> float:
    """As installed, with bytecode kept between runs."""
    cache = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}

    def once() -> float:
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, *arguments], check=True, capture_output=True, env=os.environ | cache
        )
        return (time.perf_counter() - start) * 1000

    return median(once() for _ in range(9))


def main() -> None:
    for name, line in (("acid", ACID), ("bass", BASS), ("hats", HATS)):
        times = ", ".join(f"{n} bars {fresh_line_ms(line, n):.1f} ms" for n in (0, 4, 32))
        print(f"new {name} line, {len(onsets(line, 0, 4)) // 4} events a bar: {times}")
    print("  (goal: a card, of several lines, in 15 ms)")
    lines = [gated(line) + " " * n for n in range(3) for line in (ACID, BASS, HATS)]
    print(f"nine gated lines in 32 slices a bar: {cpu_ms(play, lines, 32) / 32:.1f} ms a bar")
    print(f"slowest refusal: {max(cpu_ms(refuse, s) for s in EXPLOSIONS):.1f} ms (goal 50)")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "set.tidal")
        file.write_text("".join(f"d1 $ {BASS} # orbit {n}\n\n" for n in range(50)))
        goal = 3 * start_ms(folder, "-c", "pass") + 100
        for command, argument in (("events", ACID), ("check", str(file))):
            took = start_ms(folder, "-m", "jamtui", command, argument)
            print(f"{command}: {took:.0f} ms (goal {goal:.0f})")


if __name__ == "__main__":
    main()
