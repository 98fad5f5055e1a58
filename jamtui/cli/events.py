"""`jamtui events`: print the onsets of a Tidal expression, one JSON object each."""

import argparse
import json
import sys

from jamtui.errors import JamError, UsageError
from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.errors import PatternError
from jamtui.pattern.limits import MAX_CYCLES
from jamtui.pattern.query import Event, onsets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("expression", help="""such as 's "bd(3,8)" # lpf 800'; d1 $ may lead""")
    parser.add_argument("--cycles", type=int, default=1, metavar="N", help="how many (default 1)")


def run(arguments: argparse.Namespace) -> int:
    if not 1 <= arguments.cycles <= MAX_CYCLES:
        raise UsageError(f"--cycles must be from 1 to {MAX_CYCLES:,}")
    typed = arguments.expression.removeprefix("\ufeff").replace("\r\n", "\n")
    expression = _without_channel(typed)
    for cycle in range(arguments.cycles):
        try:
            events = onsets(expression, cycle, cycle + 1)
        except PatternError as error:
            raise error.inside(typed, max(typed.find(expression), 0)) from None
        sys.stdout.write("".join(map(_as_json, events)))
    return 0


def _without_channel(typed: str) -> str:
    statements = [statement for block in split_blocks(typed) for statement in block.statements]
    if not statements or statements[0].expression is None:
        return typed
    if len(statements) > 1:
        raise UsageError("this is several statements; give one at a time")
    return statements[0].expression


def _as_json(event: Event) -> str:
    record = {"begin": str(event.begin), "end": str(event.end), "value": event.value}
    if event.uncertain:
        record["uncertain"] = True
    try:
        return json.dumps(record, allow_nan=False, default=float) + "\n"
    except (TypeError, ValueError):
        raise JamError(f"the event at {event.begin} holds no finite number or name") from None
