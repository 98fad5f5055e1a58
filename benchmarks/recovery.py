"""How soon is the program back after GHCi is killed or freezes, and does its memory settle?"""

import time

from jamtui.sound.player import Notice
from tests.support.rig import Rig, ghcis_under, rigged
from tests.support.waiting import until

LINE = 'note (scale "minor" ("[~ {n}]*4" |+ "<0 5 2 6>") - 27) # s "jam_sub*4" # legato 0.8'
FREEZE = 's "bd" # n (pure (fromIntegral (length (cycle [()]))))'
CHANNELS = 9
ROUNDS, LINES_A_ROUND = 5, 2000


def play_lines(rig: Rig, count: int) -> None:
    for n in range(count):
        rig.player.play(f"d{n % CHANNELS + 1}", LINE.format(n=n))
        if n % 500 == 499 or n == count - 1:
            rig.evaluate("return ()")
            rig.listener.events.clear()


def recovery(rig: Rig, fault: str) -> str:
    rig.reports.clear()
    began = time.time()
    if fault == "killed":
        ghcis_under()[0].kill()
    else:
        rig.player.play("d10", FREEZE)
    until(lambda: [notice for notice in rig.of_kind(Notice) if notice.level == "error"])
    seen = time.time()
    back = max(rig.listener.wait_for(since=seen, orbit=n)[0].arrived for n in range(CHANNELS))
    return (
        f"{fault}: seen after {seen - began:.2f} s, "
        f"all nine lines back {back - seen:.2f} s later (goal 2)"
    )


def main() -> None:
    began = time.time()
    with rigged("ghci") as rig:
        rig.ready()
        print(f"{rig.player.label} boots in {time.time() - began:.2f} s")
        rig.wait_until_cycle(rig.player.cue_up(2))
        play_lines(rig, CHANNELS)
        for fault in ("killed", "frozen"):
            print(recovery(rig, fault))
        sizes = []
        for _ in range(ROUNDS):
            play_lines(rig, LINES_A_ROUND)
            sizes.append(ghcis_under()[0].memory_info().rss // 2**20)
        print(f"GHCi's megabytes after every {LINES_A_ROUND} lines: {sizes} (goal: level)")


if __name__ == "__main__":
    main()
