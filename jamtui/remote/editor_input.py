"""Reads what an editor writes to GHCi, and sorts out the part that would boot a second Tidal."""

import re
from collections.abc import Iterable, Iterator

from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.statements import Statement

_BOOTING = re.compile(
    r"""\b(?:startTidal|startStream|mkTidal\w*|tidalInst|Tidally|hSetEncoding)\b
    |^import\s+(?:Sound\.Tidal\.(?:Context|Boot)|System\.IO)\b(?!\.)
    |^:set\s+(?:prompt|-f|-W|-XOverloadedStrings\s*$)
    |^default\b""",
    re.VERBOSE,
)
_JAMTUIS_OWN = frozenset({"p", "d1", "hush", "tidal"})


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


def is_booting(code: str) -> bool:
    """Whether this starts Tidal or ties names to it. jamtui's Tidal has done that already."""
    return any(_boots(found) for block in split_blocks(code) for found in block.statements)


def _boots(found: Statement) -> bool:
    if found.kind == "channel":
        return False
    return bool(_BOOTING.search(found.code) or _JAMTUIS_OWN.intersection(found.defines))
