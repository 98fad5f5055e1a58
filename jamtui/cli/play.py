"""`jamtui play`: a set on the real clock, with the screen or without."""

import argparse
import sys
from pathlib import Path

from msgspec.structs import replace

from jamtui.cli.options import add_set_arguments, settings_from, setup_from
from jamtui.config.channels import parse_channels
from jamtui.config.files import read_text
from jamtui.config.settings import Settings
from jamtui.engine.setup import Setup
from jamtui.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a .tidal file to fire, or a plan.json"
    )
    add_set_arguments(parser)
    sound = parser.add_argument_group("sound")
    sound.add_argument("--tidal", metavar="WHO", help="auto, ghci, builtin or tmux:PANE")
    sound.add_argument("--dirt", metavar="WHO", help="auto, embedded, none or HOST:PORT")
    sound.add_argument("--ghci", metavar="COMMAND", help="the command that starts GHCi")
    sound.add_argument("--boot", metavar="FILE", help="your own BootTidal.hs")
    sound.add_argument("--channels", metavar="6-9", help="the only channels that jamtui may write")
    sound.add_argument("--tempo", choices=("lead", "follow"), help="set the tempo, or leave it")
    screen = parser.add_argument_group("screen")
    screen.add_argument("--mode", choices=("ask", "auto"), help="wait for you, or count down")
    screen.add_argument("--stage", action="store_const", const=True, help="bare code, one card")
    screen.add_argument("--blind", action="store_const", const=True, help="hide sources and odds")
    screen.add_argument("--theme", metavar="NAME", help="the name of a theme")
    screen.add_argument("--audience", type=int, metavar="PORT", help="serve the audience page")
    screen.add_argument("--headless", action="store_true", help="Auto, with the log on stdout")
    screen.add_argument(
        "--trust", action="store_true", help="run any Haskell in the set, style or plan unasked"
    )


def run(arguments: argparse.Namespace) -> int:
    from jamtui.cli.performing import perform

    file = arguments.file
    if file and not file.exists() and not file.suffix:
        raise UsageError(f"`{file}` is no command and no file; see `jamtui --help`")
    if arguments.headless:
        arguments.mode = "auto"
    elif not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("the screen needs a terminal; use --headless to play without one")
    is_plan = file is not None and file.suffix.lower() == ".json"
    scratchpad = None if is_plan else file
    if scratchpad:
        read_text(scratchpad)
    setup = _setup(arguments, file if is_plan else None, own_file=scratchpad is not None)
    return perform(setup, file=scratchpad, headless=arguments.headless)


def _setup(arguments: argparse.Namespace, plan_path: Path | None, *, own_file: bool) -> Setup:
    settings, plan = settings_from(arguments), None
    joins = settings.tidal.player.startswith("tmux:")
    if joins and not settings.tidal.channels:
        settings = _with_channels_asked_for(settings)
    if settings.tidal.channels:
        parse_channels(settings.tidal.channels)
    if plan_path:
        from jamtui.agents.plan_file import read_plan

        plan = read_plan(plan_path, settings.music.bars_per_move)
        plan = replace(plan, bpm=settings.music.bpm or plan.bpm)
    setup = setup_from(arguments, settings, plan)
    return replace(setup, own_material=own_file or (joins and not plan), trust=arguments.trust)


def _with_channels_asked_for(settings: Settings) -> Settings:
    question = "Which channels of that Tidal may jamtui write"
    if not sys.stdin.isatty():
        raise UsageError(f"{question}? Name them, as in --channels 6-9")
    try:
        channels = input(f"{question} (such as 6-9)? ")
    except EOFError:
        channels = ""
    parse_channels(channels)
    return replace(settings, tidal=replace(settings.tidal, channels=channels))
