"""Tidal source as rows: highlighted, wrapped, and with the part that changed marked."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pygments.token import Token

from jamtui.music.roles import CHANNELS
from jamtui.pattern.lexer import TidalLexer
from jamtui.ui.rows import Row, cut, inked, joined, lines_of, marked, plain, wrapped

_INKS = {
    Token.Comment: "comment italic",
    Token.Keyword: "bold function",
    Token.Name.Function: "function",
    Token.Name.Attribute: "control",
    Token.Operator: "operator",
    Token.Punctuation: "operator",
    Token.Number: "number",
    Token.String: "string",
    Token.String.Escape: "mini",
    Token.String.Delimiter: "mini",
    Token.String.Other: "operator",
}
_LEXER = TidalLexer()
_WORDS = re.compile(r""""[^"\n]*"|[\w.']+|\s+|.""")
_STEPS = re.compile(r"[\w.']+|.")
_SCALE = re.compile(r'\(scale "\w+" \(?')
_STRING = re.compile(r'(scale )?"[^"]*"')
SHORT_STRING = 20


class Difference(NamedTuple):
    """Two texts are the same up to `start`, and again from each one's end."""

    start: int
    end_before: int
    end_after: int


def channel_ink(channel: str) -> str:
    return channel if channel in CHANNELS else "primary"


def head_of(channel: str) -> str:
    """What comes before a channel's expression in its statement."""
    if number := re.fullmatch(r"d([0-9]+)", channel):
        return f"{channel} $ " if 1 <= int(number[1]) <= 16 else f"p {number[1]} $ "
    return f'p "{channel}" $ '


@lru_cache(maxsize=256)
def highlighted(code: str) -> Row:
    """The same characters, inked."""
    runs: list[tuple[str, str]] = []
    for _, kind, text in _LEXER.get_tokens_unprocessed(code):
        ink = next((_INKS[known] for known in reversed(kind.split()) if known in _INKS), "")
        if runs and (runs[-1][1] == ink or text.isspace()):
            runs[-1] = (runs[-1][0] + text, runs[-1][1])
        elif text:
            runs.append((text, ink))
    return tuple(runs)


def difference(before: str, after: str) -> Difference:
    """The span that changed, in whole words, and whole strings if they are short."""
    old, new = _words(before), _words(after)
    head = _shared_start(old, new)
    tail = _shared_start(old[len(head) :][::-1], new[len(head) :][::-1])
    kept = sum(map(len, tail))
    return Difference(sum(map(len, head)), len(before) - kept, len(after) - kept)


def folded(code: Row) -> Row:
    """On one row."""
    lines = lines_of(code)
    return joined((cut(line, _indent(line)) for line in lines), inked(" "))


def wrapped_code(code: Row, width: int, indent: int = 3, most: int | None = None) -> list[Row]:
    """Broken where a live coder would break it."""
    return wrapped(code, width, indent, before=("# ", "$ ", "|", "("), most=most)


def with_change(code: Row, start: int, end: int, ink: str) -> Row:
    """With a span marked, but for the spaces at its ends."""
    span = plain(code)[start:end]
    start += len(span) - len(span.lstrip())
    return marked(code, start, start + len(span.strip()), ink)


def place_to_edit(before: str | None, after: str) -> int:
    """Inside the end of what changed, or of a new line's first pattern."""
    if before is None:
        patterns = (found for found in _STRING.finditer(after) if not found[1])
        return next((found.end() - 1 for found in patterns), len(after))
    changed = difference(before, after)
    return max(changed.start, len(after[: changed.end_after].rstrip('$ ")')))


def _words(code: str) -> list[str]:
    words: list[str] = []
    for word in _WORDS.findall(code):
        words += _STEPS.findall(word) if len(word) > SHORT_STRING and word[0] == '"' else [word]
    return words


def _shared_start(old: list[str], new: list[str]) -> list[str]:
    pairs = zip(old, new, strict=False)
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def shown_from(code: Row, start: int, end: int, room: int) -> int:
    """Where a row must begin for a span to fit, keeping as much before it as there is room for."""
    if end < room or start < 12:
        return 0
    earliest = min(end + 3 - room, max(start - 8, 0))
    space = plain(code).find(" ", earliest, start)
    return earliest if space < 0 else space


def elided(code: Row, start: int) -> Row:
    return inked("…" * bool(start), "muted") + cut(code, start)


def abridged(code: Row) -> Row:
    """Without the scale that every pitched line begins with, to leave room for its notes."""
    if scale := _SCALE.search(plain(code)):
        return cut(code, 0, scale.start()) + elided(code, scale.end())
    return code


def _indent(line: Row) -> int:
    text = plain(line)
    return len(text) - len(text.lstrip())
