"""`jamtui simulate`: Auto on a virtual clock."""

import argparse
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from jamtui.cli.options import add_set_arguments, settings_from, setup_from
from jamtui.config.settings import TidalSettings
from jamtui.errors import UsageError
from jamtui.sets.journal import kept_only_if_played
from jamtui.text import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", nargs="?", type=Path, metavar="PLAN.json", help="the first track")
    add_set_arguments(parser)
    parser.set_defaults(mode="auto")


def run(arguments: argparse.Namespace) -> int:
    from jamtui.agents.plan_file import read_plan
    from jamtui.engine.virtual import VirtualSet

    if not (arguments.tracks or arguments.moves):
        raise UsageError("say how much to simulate, with --tracks N or --moves N")
    settings = settings_from(arguments)
    # Nothing reaches a Tidal, so the rig's settings do not apply.
    settings = replace(settings, tidal=TidalSettings(player="builtin"))
    plan = read_plan(arguments.plan, settings.music.bars_per_move) if arguments.plan else None
    setup = replace(setup_from(arguments, settings, plan), remember=False)
    with kept_only_if_played(Path(setup.journal)), closing(VirtualSet(setup)) as virtual:
        virtual.run_unattended()
    minutes, bars = round(virtual.player.seconds / 60), int(virtual.fold.position)
    print(
        f"{setup.journal}: {counted(bars, 'bar')}, {counted(minutes, 'minute')}, seed {setup.seed}"
    )
    return 0
