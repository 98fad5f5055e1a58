"""Haskell's tokens, read as GHC reads them, and nested by their brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jamtui.pattern.errors import PatternError
from jamtui.pattern.limits import MAX_BRACKETS, too_many_brackets

SYMBOL = r"[-!#$%&*+./<=>?@\\^|~:]"
CLOSERS = {"(": ")", "[": "]", "{": "}"}
KEYWORDS = frozenset({"let", "in", "if", "then", "else", "case", "of", "do", "where", "import"})

_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    |(?P<comment>--+(?!{SYMBOL})[^\n]*)
    |(?P<block_comment>\{{-)
    |(?P<name>(?:[A-Z][\w']*+\.(?=[^\W\d]))*+[^\W\d][\w']*)
    |(?P<number>0[xX][0-9a-fA-F]+|0[oO][0-7]+|[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
    |(?P<string>"(?:[^"\\\n]|\\\s++\\|\\.)*+")
    |(?P<open_string>"[^\n]*)
    |(?P<character>'(?:[^'\\\n]|\\.\w{{0,6}})')
    |(?P<operator>{SYMBOL}+|`[^\W\d][\w'.]*+`)
    |(?P<open>[(\[{{])
    |(?P<close>[)\]}}])
    |(?P<comma>,)
    |(?P<other>.)""",
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"\{-|-\}")


class Token(NamedTuple):
    """A token, or a `group`: a pair of brackets (`text` is the opener) and what they hold."""

    kind: str
    text: str
    start: int
    end: int
    inner: tuple["Token", ...] = ()


def scan(source: str, position: int = 0) -> Iterator[Token]:
    """Every token, spaces too. Half-typed code gives an `open_string` or an `open_comment`."""
    while match := _TOKEN.match(source, position):
        kind, end = match.lastgroup or "other", match.end()
        if kind == "block_comment":
            kind, end = _block_comment(source, position)
        yield Token(kind, source[position:end], position, end)
        position = end


def _block_comment(source: str, start: int) -> tuple[str, int]:
    depth = 0
    for mark in _COMMENT_MARK.finditer(source, start):
        depth += 1 if mark[0] == "{-" else -1
        if depth == 0:
            return "comment", mark.end()
    return "open_comment", len(source)


def nest(source: str) -> tuple[Token, ...]:
    """The tokens that matter, with each pair of brackets made into one group."""
    level: list[Token] = []
    outer: list[tuple[Token, list[Token]]] = []
    for token in scan(source):
        match token.kind:
            case "space" | "comment":
                pass
            case "open":
                if len(outer) == MAX_BRACKETS:
                    raise too_many_brackets(token.start, source)
                outer.append((token, level))
                level = []
            case "close":
                if not outer:
                    message = f"this {token.text} closes nothing; remove it"
                    raise PatternError(message, token.start, source)
                opener, parent = outer.pop()
                if token.text != CLOSERS[opener.text]:
                    message = f"expected {CLOSERS[opener.text]} here, to close the {opener.text}"
                    raise PatternError(message, token.start, source)
                parent.append(Token("group", opener.text, opener.start, token.end, tuple(level)))
                level = parent
            case "open_string":
                message = 'this string never ends; add a " on the same line'
                raise PatternError(message, token.start, source)
            case "open_comment":
                raise PatternError("this comment never ends; add -}", token.start, source)
            case _:
                level.append(token)
    if outer:
        opener = outer[-1][0]
        message = f"this {opener.text} is never closed; add {CLOSERS[opener.text]}"
        raise PatternError(message, opener.start, source)
    return tuple(level)
