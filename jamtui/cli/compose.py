"""`jamtui compose`: the band writes a song into a folder."""

import argparse
import sys
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from jamtui.config.folders import typed_path
from jamtui.config.settings import load_settings
from jamtui.errors import UsageError
from jamtui.text import one_line

LONGEST_REQUEST = 2000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("request", help='the song in words, such as "a slow bright waltz in G"')
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the song's folder")
    parser.add_argument("--model", metavar="M", help="none, claude[:ID] or local:BASE_URL")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same song")
    parser.add_argument("--force", action="store_true", help="replace a song that is in DIR")
    parser.add_argument("--config", type=Path, metavar="FILE", help="another config.toml")


def run(arguments: argparse.Namespace) -> int:
    from jamtui.studio.band.session import compose

    if not arguments.request.strip() or len(arguments.request) > LONGEST_REQUEST:
        raise UsageError(f"describe the song in 1 to {LONGEST_REQUEST} characters")
    request, folder = one_line(arguments.request, LONGEST_REQUEST), typed_path(arguments.out)
    agents = load_settings(arguments.config).agents
    agents = replace(agents, model=arguments.model or agents.model)
    tell = partial(print, flush=True)
    try:
        song = compose(request, folder, agents, tell, seed=arguments.seed, force=arguments.force)
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to continue.", file=sys.stderr)
        raise
    plan = folder / "plan.json"
    print(f"Listen    {folder / 'song.wav'}  (seed {song.start.seed})")
    print(f"Look      {folder / 'history.html'}")
    print("Perform   jamtui play", f'"{plan}"' if " " in str(plan) else plan)
    return 0
