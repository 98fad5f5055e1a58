"""Times the screen through a pseudo-terminal, beside bare Textual apps in the same run.

python -m benchmarks.screen [launch] [keys] [idle] [memory]
"""

import asyncio
import fcntl
import gc
import os
import pty
import random
import select
import statistics
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from benchmarks.common import own_folders, show

COLUMNS, ROWS = 160, 48
LAUNCHES = 9
KEYS = 200
IDLE_SECONDS = 20
HOURS, MOVES_AN_HOUR, BARS_A_MOVE = 24, 240, 8
JAMTUI = ("-m", "jamtui", "--tidal", "builtin", "--dirt", "none", "--bpm", "138", "--seed", "1")
FIRST_CARD = "start "  # its words, which nothing drawn before it has
# No other part of either screen draws these, so one that comes back is the key's own paint.
GLYPHS = "αβγδεζηθικλμνξπρστυφχψω"

NINE_LINES = "\n".join(
    f'd{number} $ every 4 (fast 2) $ note (scale "minor" ("<0 4 {number} 7 2>*16" |+ "<0 5 2 6>"))'
    f' # s "superpiano" # lpf (range 400 4000 (slow 16 sine)) # room 0.{number}'
    for number in range(1, 10)
)
BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("painted")
Bare().run()
"""
BARE_EDITOR = """
from textual.app import App
from textual.widgets import TextArea
class Bare(App):
    def compose(self):
        yield TextArea("painted")
Bare().run()
"""


class Terminal:
    def __init__(self, arguments):
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        self.started = time.perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), child)
        self.process = subprocess.Popen([sys.executable, *arguments], **streams)
        os.close(child)

    def press(self, keys):
        os.write(self.fd, keys.encode())

    def read_until(self, text):
        seen = b""
        deadline = time.perf_counter() + 60
        while text.encode() not in seen:
            if not select.select([self.fd], [], [], max(deadline - time.perf_counter(), 0))[0]:
                raise TimeoutError(f"never saw {text!r}")
            seen = seen[-64:] + os.read(self.fd, 1 << 16)
        return time.perf_counter()

    def read_for(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self.fd], [], [], left)[0]:
                os.read(self.fd, 1 << 16)

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def running(*arguments):
    terminal = Terminal(arguments)
    try:
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.fd)


@contextmanager
def nine_lines_playing(folder):
    file = folder / "nine.tidal"
    file.write_text(NINE_LINES)
    with running(*JAMTUI, str(file)) as terminal:
        terminal.read_until("block 1 of 1")
        terminal.press("\r")
        terminal.read_until("playing")
        terminal.press("f")
        terminal.read_for(3)
        yield terminal


def compare(name, ours, bare, most):
    figure = f"{ours * 1000:.1f} ms, bare {bare * 1000:.1f} ms, {ours / bare:.2f}x"
    show(name, figure, f"at most {most}x", ours <= most * bare)


def launch(folder):
    def seconds(arguments, sign):
        with running(*arguments) as terminal:
            taken = terminal.read_until(sign) - terminal.started
        time.sleep(0.5)
        return taken

    pairs = [
        (seconds(JAMTUI, FIRST_CARD), seconds(("-c", BARE_APP), "painted")) for _ in range(LAUNCHES)
    ]
    compare("launch to first card, median", *map(statistics.median, zip(*pairs, strict=True)), 2)


def keys(folder):
    """The two take turns, so that both meet the same load and the same pauses."""
    dice = random.Random(1)
    with nine_lines_playing(folder) as ours, running("-c", BARE_EDITOR) as bare:
        bare.read_until("painted")
        ours.press("jw")
        ours.read_until("your own code")
        times = {ours: [], bare: []}
        for glyph in islice(cycle(GLYPHS), KEYS):
            for terminal, taken in times.items():
                terminal.read_for(dice.uniform(0.03, 0.15))
                pressed = time.perf_counter()
                terminal.press(glyph)
                taken.append(terminal.read_until(glyph) - pressed)
                if glyph == GLYPHS[-1]:
                    terminal.press("\x7f" * len(GLYPHS))
                    terminal.read_for(0.5)
    p95 = (statistics.quantiles(taken, n=20)[-1] for taken in times.values())
    compare("key to paint with nine lines playing, p95", *p95, 1.5)


def idle(folder):
    with nine_lines_playing(folder) as terminal:
        before = terminal.cpu_seconds()
        terminal.read_for(IDLE_SECONDS)
        share = (terminal.cpu_seconds() - before) / IDLE_SECONDS
    show("the screen untouched, nine lines", f"{share:.1%} of a core", "10%", share <= 0.1)


def memory(folder):
    first, last = asyncio.run(_a_days_moves())
    figure = f"{first:.1f} MB after an hour, {last:.1f} MB after {HOURS}, {last / first - 1:+.1%}"
    show("the screen's memory over a day's moves", figure, "within 10%", last <= 1.1 * first)


async def _a_days_moves():
    """Each move brings new code, cards and a log entry, with no waiting between them."""
    from msgspec.structs import replace

    from jamtui.engine.events import LineChange
    from jamtui.music.program import Line
    from jamtui.sets.records import Noted
    from tests.support import views
    from tests.support.screen import at_the_screen

    codes = dict(line.split(" $ ", 1) for line in NINE_LINES.split("\n"))
    client, lines, sizes = views.StillClient(views.view()), {}, []
    async with at_the_screen(client, size=(COLUMNS, ROWS)) as player:
        for move in range(1, HOURS * MOVES_AN_HOUR + 1):
            channel, bar = f"d{move % 9 + 1}", move * BARS_A_MOVE
            lines[channel] = Line(f"{codes[channel]} # cutoff {move}", origin=1)
            change = LineChange(channel, lines[channel].code, f"rev $ {lines[channel].code}")
            cards = [views.card(4 * move + place, changes=(change,)) for place in range(4)]
            client.tell(Noted(at=bar, who="Performer", text=f"move {move} on {channel}"))
            client.tell(replace(client.pulse, position=bar + move % 16 / 16))
            client.tell(views.view(*cards, now=views.with_lines(**lines)))
            painted = asyncio.Event()
            player.app.call_after_refresh(painted.set)
            await painted.wait()
            if move % MOVES_AN_HOUR == 0:
                gc.collect()
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                sizes.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
    return sizes[0], sizes[-1]


def main():
    measures = {measure.__name__: measure for measure in (launch, keys, idle, memory)}
    with own_folders() as folder:
        for name in sys.argv[1:] or measures:
            measures[name](folder)


if __name__ == "__main__":
    main()
