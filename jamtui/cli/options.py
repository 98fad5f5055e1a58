"""The options that `play` and `simulate` share, and the setup that they lead to."""

import argparse
import random
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from jamtui.agents.choices import open_panel
from jamtui.config.settings import MusicSettings, Settings, load_settings
from jamtui.engine.setup import Setup
from jamtui.errors import JamError, UsageError
from jamtui.music.plan import Plan
from jamtui.sets.journal import read_journal, recorded_sets, set_path
from jamtui.sets.records import SetStarted

# Each flag's place in the settings.
_SETTINGS = {
    "style": ("music", "style"),
    "brief": ("music", "brief"),
    "bpm": ("music", "bpm"),
    "mode": ("music", "mode"),
    "bars_per_move": ("music", "bars_per_move"),
    "model": ("agents", "model"),
    "judge": ("agents", "judge"),
    "tidal": ("tidal", "player"),
    "ghci": ("tidal", "ghci"),
    "boot": ("tidal", "boot"),
    "channels": ("tidal", "channels"),
    "tempo": ("tidal", "tempo"),
    "dirt": ("dirt", "target"),
    "stage": ("screen", "stage"),
    "blind": ("screen", "blind"),
    "theme": ("screen", "theme"),
    "audience": ("remote", "audience_port"),
}
_LATEST = ""


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_set_arguments(parser: argparse.ArgumentParser) -> None:
    music = parser.add_argument_group("music")
    music.add_argument("--style", metavar="S", help="a style, or style/subgenre (trance)")
    music.add_argument("--brief", metavar="TEXT", help="what the set should be like, in words")
    music.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same ideas")
    music.add_argument("--bpm", type=int, metavar="N", help="one tempo for the whole set")
    music.add_argument("--bars-per-move", type=int, metavar="N", help="overrides pace and phrase")
    agents = parser.add_argument_group("agents")
    agents.add_argument("--model", metavar="M", help="none, claude[:ID] or local:BASE_URL")
    agents.add_argument("--judge", metavar="J", help="builtin, jev[:URL] or a --model value")
    kept = parser.add_argument_group("the set")
    kept.add_argument("--record", metavar="SET", help="a name or a path for the journal")
    kept.add_argument(
        "--resume", nargs="?", const=_LATEST, metavar="SET", help="carry on with a set (the last)"
    )
    kept.add_argument("--tracks", type=positive, metavar="N", help="end after this many tracks")
    kept.add_argument("--moves", type=positive, metavar="N", help="end after this many moves")
    kept.add_argument("--config", type=Path, metavar="FILE", help="instead of your config.toml")


def settings_from(arguments: argparse.Namespace) -> Settings:
    merged: dict[str, Any] = msgspec.to_builtins(load_settings(arguments.config))
    if getattr(arguments, "resume", None) is not None:
        merged["music"] |= _recorded_music(_journal(arguments))
    for flag, (section, name) in _SETTINGS.items():
        if (value := getattr(arguments, flag, None)) is not None:
            merged[section][name] = value
            try:
                msgspec.convert(merged, Settings)
            except msgspec.ValidationError as error:
                cause = str(error).partition(" - at ")[0].lower()
                raise UsageError(f"--{flag.replace('_', '-')} {value}: {cause}") from error
    return msgspec.convert(merged, Settings)


def setup_from(arguments: argparse.Namespace, settings: Settings, plan: Plan | None) -> Setup:
    open_panel(settings.agents)
    return Setup(
        settings=settings,
        seed=random.randrange(10**6) if arguments.seed is None else arguments.seed,
        journal=str(_journal(arguments)),
        resume=arguments.resume is not None,
        plan=plan,
        tracks=arguments.tracks,
        moves=arguments.moves,
    )


def _recorded_music(journal: Path) -> dict[str, Any]:
    """A resumed set goes on as it was asked to be, unless a flag says otherwise."""
    opening = next(read_journal(journal))
    assert isinstance(opening, SetStarted)
    with suppress(msgspec.ValidationError, KeyError):
        music = msgspec.to_builtins(msgspec.convert(opening.settings["music"], MusicSettings))
        return {name: value for name, value in music.items() if name != "mode"}
    return {}


def _journal(arguments: argparse.Namespace) -> Path:
    if arguments.resume is None:
        return set_path(arguments.record)
    if (
        arguments.resume
        and arguments.record
        and set_path(arguments.resume) != set_path(arguments.record)
    ):
        raise UsageError("--resume appends to the same journal; leave out --record")
    if name := arguments.resume or arguments.record:
        return set_path(name)
    if not (sets := recorded_sets()):
        raise JamError("there is no set to resume; play one first")
    return sets[0]
