"""`jamtui replay`: step through a recorded set, practise from it, or take it over."""

import argparse
import random
import sys
from pathlib import Path

from msgspec.structs import replace

from jamtui.cli.options import settings_from
from jamtui.config.settings import Settings
from jamtui.errors import UsageError
from jamtui.sets.journal import set_path
from jamtui.sets.shelf import find_set, is_game
from jamtui.sets.step import Step


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("set", nargs="?", metavar="SET", help="a name, a path, or `demo`; without it, pick one")
    add("--tidal", metavar="WHO", help="auto, ghci or builtin")
    add("--dirt", metavar="WHO", help="auto, embedded, none or HOST:PORT")
    add("--theme", metavar="NAME", help="the name of a theme")
    add("--trust", action="store_true", help="run any Haskell in the set unasked")
    add("--config", type=Path, metavar="FILE", help="instead of your config.toml")
    live = parser.add_argument_group("after taking over").add_argument
    live("--record", metavar="SET", help="a name or a path for the new set")
    live("--model", metavar="M", help="none, claude[:ID] or local:BASE_URL")
    live("--judge", metavar="J", help="builtin, jev[:URL] or a --model value")


def run(arguments: argparse.Namespace) -> int:
    from jamtui.sets.practice import report_text
    from jamtui.ui.live import check_screen_settings
    from jamtui.ui.replay import playable, run_replay

    settings = settings_from(arguments)
    path = find_set(arguments.set) if arguments.set else None
    if path and is_game(path):
        return _replay_game(path, arguments)
    check_screen_settings(settings)
    if settings.tidal.player.strip().lower().startswith("tmux:"):
        # A recorded set writes on every channel, and that Tidal is someone's instrument.
        settings = replace(settings, tidal=replace(settings.tidal, player="builtin", channels=None))
    if arguments.record and (new := set_path(arguments.record)).exists():
        raise UsageError(f"{new} exists; record under another name")
    recording = playable(path) if path else None
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("replay needs a terminal; `jamtui export SET --to OUT.html` needs none")
    outcome = run_replay(recording, settings, trust=arguments.trust)
    if outcome and outcome.report:
        print(report_text(outcome.report))
    if outcome and outcome.taken_over:
        return _play_on(outcome.taken_over, outcome.path, settings, arguments)
    return 0


def _play_on(step: Step, old: Path, settings: Settings, arguments: argparse.Namespace) -> int:
    from jamtui.agents.choices import open_panel
    from jamtui.cli.performing import perform
    from jamtui.engine.setup import Setup
    from jamtui.music.library import style_names
    from jamtui.sets.takeover import take_over

    # Of the old set's settings only its style carries on: its model may be anyone's address.
    if (track := step.scene.track) and track.style in style_names():
        settings = replace(settings, music=replace(settings.music, style=track.style))
    open_panel(settings.agents)
    path, seed = set_path(arguments.record), random.randrange(10**6)
    take_over(step, old.stem, path, seed)
    return perform(
        Setup(settings=settings, seed=seed, journal=str(path), resume=True, trust=arguments.trust)
    )


def _replay_game(path: Path, arguments: argparse.Namespace) -> int:
    from jamtui.cli.main import main

    flags = {"replay": path.absolute(), "dirt": arguments.dirt, "config": arguments.config}
    return main(["chorus", *(f"--{flag}={value}" for flag, value in flags.items() if value)])
