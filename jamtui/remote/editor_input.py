"""Reads what an editor writes to GHCi, and takes out the part that would boot a second Tidal."""

import re
from collections.abc import Iterable, Iterator

from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.statements import ACTIONS, Statement

_BOOTING = re.compile(
    r"""\b(?:startTidal|startStream|mkTidal\w*|tidalInst|Tidally|hSetEncoding)\b
    |^import\s+(?:Sound\.Tidal\.(?:Context|Boot)|System\.IO)\b(?!\.)
    |^:set\s+(?:prompt|-f|-W|-XOverloadedStrings\s*$)
    |^default\b""",
    re.VERBOSE,
)
# An equation that ties a name to the stream, or gives one of the stock names built on those.
_STOCK_EQUATION = re.compile(
    rf"""(?:d[0-9]+|only|{"|".join(ACTIONS)})\b|.*\b(?:stream\w+|transition)\s+tidal\b""", re.DOTALL
)


def inputs(lines: Iterable[str]) -> Iterator[str]:
    """Each thing that GHCi would run: a line, or all that stands between `:{` and `:}`."""
    block: list[str] | None = None
    for line in lines:
        line = line.rstrip("\r\n")
        if block is None and line.strip() == ":{":
            block = []
        elif block is None:
            yield line
        elif line.strip() == ":}":
            yield "\n".join(block)
            block = None
        else:
            block.append(line)


def without_booting(code: str) -> str:
    """What is left to run. jamtui's Tidal has started, and has the stock names already."""
    statements = [found for block in split_blocks(code) for found in block.statements]
    if len(statements) != 1 or statements[0].scope is not None or statements[0].kind == "channel":
        return code
    return "" if _BOOTING.search(statements[0].code) else _own_equations(statements[0], code)


def _own_equations(found: Statement, code: str) -> str:
    opening = re.match(r"let\s+", found.code)
    if found.kind != "definition" or opening is None:
        return code
    text = (re.sub(r"\S", " ", opening[0]) + found.code[opening.end() :]).expandtabs().lstrip("\n")
    margin = " " * (len(text) - len(text.lstrip()))
    equations = re.split(rf"\n{margin}(?=\S)", text.lstrip())
    kept = [equation for equation in equations if not _STOCK_EQUATION.match(equation)]
    if kept == equations:
        return code
    has_code = any(not equation.startswith("--") for equation in kept)
    return "let" + "".join(f"\n{margin}{equation}" for equation in kept) if has_code else ""
