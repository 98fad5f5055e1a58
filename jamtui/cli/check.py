"""`jamtui check`: list what a .tidal file holds. Nothing in it is evaluated."""

import argparse
import json
from pathlib import Path
from typing import Any

from jamtui.config.files import read_text
from jamtui.pattern.blocks import Block, Statement, split_blocks
from jamtui.pattern.errors import PatternError
from jamtui.pattern.parser import parse
from jamtui.text import counted, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.tidal")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    report = _report(split_blocks(read_text(arguments.file)))
    print(json.dumps(report) if arguments.json else _in_words(report))
    return 0


def _report(blocks: list[Block]) -> dict[str, Any]:
    statements = [statement for block in blocks for statement in block.statements]
    return {
        "statements": [
            {"line": s.line, "channel": s.channel, "code": s.code, "transition": s.transition}
            for s in statements
            if s.channel is not None
        ],
        "others": [
            {"line": s.line, "kind": s.kind, "code": s.code, "defines": s.defines}
            for s in statements
            if s.channel is None
        ],
        "blocks": [{"line": block.line, "statements": len(block.statements)} for block in blocks],
        "problems": list(filter(None, map(_problem, statements))),
    }


def _problem(statement: Statement) -> dict[str, Any] | None:
    if statement.expression is None:
        return None
    try:
        parse(statement.expression)
    except PatternError as error:
        error.inside(statement.code, len(statement.code) - len(statement.expression))
        line = statement.line + error.line - 1
        return {"line": line, "column": error.column, "message": error.message}
    return None


def _in_words(report: dict[str, Any]) -> str:
    statements = sorted(report["statements"] + report["others"], key=lambda s: s["line"])
    rows = [
        f"{s['line']:>5}  {one_line(s.get('kind') or s['channel'], 10):<10}  "
        + one_line(s["code"], 60)
        for s in statements
    ]
    rows += [
        f"line {problem['line']}, column {problem['column']}: {one_line(problem['message'])}"
        for problem in report["problems"]
    ]
    nouns = {"blocks": "block", "statements": "channel statement", "problems": "problem"}
    return "\n".join([*rows, ", ".join(counted(len(report[k]), n) for k, n in nouns.items())])
