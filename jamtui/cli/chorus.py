"""`jamtui chorus`: play the four-voice game, score a grid, or replay a game."""

import argparse
import asyncio
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import randrange

import msgspec
from msgspec.structs import replace

from jamtui.config.folders import data_folder
from jamtui.config.settings import Settings, TidalSettings, load_settings
from jamtui.errors import UsageError
from jamtui.sets.journal import SUFFIX, JournalWriter, set_path
from jamtui.studio.chorus.game import BarPlayed, Game, GameRecord, TurnScored, read_game
from jamtui.studio.chorus.results import (
    heading_of,
    result_lines,
    result_of,
    score_file,
)
from jamtui.studio.chorus.rules import FEWEST_BARS, MOST_BARS, USUAL_BARS, VOICES
from jamtui.studio.chorus.table import HUMAN, Table
from jamtui.studio.keeping import cost_of, keep
from jamtui.text import counted

_NEWEST = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--seats",
        default="human,builtin,builtin,builtin",
        metavar="A,B,C,D",
        help="each is human, builtin, arpeggio, pedal, claude[:ID] or local:BASE_URL",
    )
    add("--seed", type=int, metavar="N", help="draws the voices, the key, the tempo and the chords")
    add("--bars", type=int, default=USUAL_BARS, metavar="N", help=f"{FEWEST_BARS} to {MOST_BARS}")
    add("--no-talk", action="store_true", help="seats cannot speak to one another")
    add("--record", metavar="GAME", help="a name or a path for the game's journal")
    add("--json", action="store_true", help="print the result as JSON")
    add("--tidal", choices=("builtin", "ghci"), default="builtin", help="who plays the loop")
    add("--dirt", metavar="WHERE", help="auto, embedded, none or HOST:PORT")
    add("--config", type=Path, metavar="FILE", help="another config.toml")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--score", type=Path, metavar="GRID.json", help="score a grid, and play nothing")
    instead(
        "--replay",
        nargs="?",
        const=_NEWEST,
        metavar="GAME",
        help="step through a game (the newest by default)",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.score:
        _print_json(score_file(arguments.score))
        return 0
    settings = load_settings(arguments.config)
    dirt = replace(settings.dirt, target=arguments.dirt or settings.dirt.target)
    # A practice game never joins the user's own Tidal, nor runs their boot file.
    tidal = TidalSettings(
        player=arguments.tidal, ghci=settings.tidal.ghci, latency=settings.tidal.latency
    )
    settings = replace(settings, dirt=dirt, tidal=tidal)
    path = None
    if arguments.replay is None:
        path = _game_path(arguments.record)
        game = _play(arguments, settings, path)
    else:
        game = read_game(_game_path(arguments.replay) if arguments.replay else _newest_game())
        if _has_terminal() and not arguments.json:
            from jamtui.ui.chorus.app import run_chorus

            run_chorus(game, settings)
    if not game.turn:
        print("No turn was finished, so there is no piece.", file=sys.stderr)
    elif arguments.json:
        _print_json(result_of(game))
    else:
        print(heading_of(game), *result_lines(game), sep="\n")
        if path:
            print(f"\nRecorded in {path}, for `jamtui replay` and `jamtui export`")
    return 0


def _play(arguments: argparse.Namespace, settings: Settings, path: Path) -> Game:
    if not FEWEST_BARS <= arguments.bars <= MOST_BARS:
        raise UsageError(f"--bars takes {FEWEST_BARS} to {MOST_BARS}")
    seed = randrange(10**6) if arguments.seed is None else arguments.seed
    seats, talk = arguments.seats.split(","), not arguments.no_talk
    table = Table(seats, seed, settings.agents, bars=arguments.bars, talk=talk)
    has_human = HUMAN in table.game.start.seats
    if has_human and not _has_terminal():
        raise UsageError("a human seat needs a terminal; try --seats builtin,builtin,builtin,pedal")
    if path.is_file() and path.stat().st_size:
        raise UsageError(f"{path} exists; record under another name")
    with _kept_only_if_begun(path, table.game), closing(JournalWriter(path)) as journal:

        def record(records: Sequence[GameRecord]) -> None:
            keep(journal, *records)
            if table.spending.calls and not has_human:
                _tell(records)

        if has_human:
            from jamtui.ui.chorus.app import run_chorus

            run_chorus(table.game, settings, partial(table.play, record))
        else:
            asyncio.run(table.play(record))
    if table.spending.calls:
        print(cost_of(table.spending), file=sys.stderr)
    return table.game


@contextmanager
def _kept_only_if_begun(path: Path, game: Game) -> Iterator[None]:
    """A game without a turn would only get in the way of `--replay`."""
    is_new = not path.exists()
    try:
        yield
    finally:
        if is_new and not game.turn:
            with suppress(OSError):
                path.unlink()


def _tell(records: Sequence[GameRecord]) -> None:
    """A game with a model takes minutes, so its turns are shown as they go."""
    for record in records:
        if isinstance(record, TurnScored):
            words = f"bar {record.turn + 1}: {record.piece:.2f}, {counted(record.faults, 'fault')}"
        elif isinstance(record, BarPlayed) and record.fallback:
            words = f"  the arpeggio played for the {VOICES[record.voice]}: {record.fallback}"
        elif isinstance(record, BarPlayed) and record.say:
            words = f"  {VOICES[record.voice]}: {record.say}"
        else:
            continue
        print(words, file=sys.stderr)


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _games_folder() -> Path:
    return data_folder() / "chorus"


def _game_path(name: str | None) -> Path:
    return set_path(name, _games_folder())


def _newest_game() -> Path:
    games = [path for path in _games_folder().glob(f"*{SUFFIX}") if path.stat().st_size]
    if not games:
        raise UsageError("no game has been recorded yet; play one with `jamtui chorus`")
    return max(games, key=lambda path: path.stat().st_mtime)


def _print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value).decode(), indent=0))
