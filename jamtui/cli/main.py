"""The `jamtui` command: picks a subcommand and imports only that one."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from jamtui import __version__
from jamtui.errors import JamError, UsageError
from jamtui.text import one_line

# Each name is a module here with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "play": "play a set (the default)",
    "simulate": "record a set on a virtual clock, with no sound",
    "replay": "step through a recorded set, or practise from it",
    "stats": "measure recorded sets",
    "export": "write a set as Tidal, audio, MIDI, HTML or training pairs",
    "events": "print the onsets of a Tidal expression",
    "check": "list what a .tidal file holds, without running it",
    "compose": "have the band write a song",
    "chorus": "play the four-voice composing game",
    "doctor": "check Tidal, SuperDirt, the audio device and the model",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def _overview() -> str:
    rows = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    return (
        "usage: jamtui [COMMAND] [options]\n\nA terminal co-pilot for TidalCycles.\n\n"
        f"commands:\n{rows}\n\n`jamtui COMMAND --help` lists a command's options."
    )


def _dispatch(words: list[str]) -> int:
    if words[:1] in (["-h"], ["--help"]):
        print(_overview())
        return 0
    if words[:1] == ["--version"]:
        print(f"jamtui {__version__}")
        return 0
    name = words.pop(0) if words and words[0] in COMMANDS else "play"
    command = import_module(f"jamtui.cli.{name}")
    parser = Parser(prog=f"jamtui {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(words)))


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except JamError as error:
        print(f"jamtui: {one_line(str(error), 2000)}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; keep the exit flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
