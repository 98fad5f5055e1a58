"""A Pygments lexer for Tidal that colours the inside of mini-notation too."""

import re
from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text
from pygments.token import _TokenType as TokenType

from jamtui.pattern.controls import CONTROLS
from jamtui.pattern.library import LIBRARY
from jamtui.pattern.statements import ACTIONS, TRANSITIONS
from jamtui.pattern.tokens import KEYWORDS, scan

_PLAIN = {
    "space": Text.Whitespace,
    "comment": Comment,
    "open_comment": Comment,
    "number": Number,
    "character": String.Char,
    "operator": Operator,
    "other": Text,
}
_MINI = re.compile(
    r"""(?P<number>-?[0-9]+(?:\.[0-9]+)?(?![^\W_]))
    |(?P<word>[^\W_][\w:'.-]*|["\s]+)
    |(?P<rest>~|-)
    |(?P<bracket>[][(){}<>,])
    |(?P<sign>.)""",
    re.VERBOSE,
)
_IN_STRING = {
    "number": Number,
    "word": String,
    "rest": String.Other,
    "bracket": String.Delimiter,
    "sign": String.Escape,
}


class TidalLexer(Lexer):
    """Channels and actions are keywords, controls attributes, and known functions functions.

    Inside a string, words are `String`, numbers `Number`, rests `String.Other`, brackets
    `String.Delimiter` and other signs `String.Escape`. Nothing is ever marked as an error.
    """

    name = "Tidal"
    aliases = ["tidal"]  # noqa: RUF012 - Pygments' own convention
    filenames = ["*.tidal"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, TokenType, str]]:
        for token in scan(text):
            if token.kind in ("string", "open_string"):
                for piece in _MINI.finditer(token.text):
                    yield token.start + piece.start(), _IN_STRING[str(piece.lastgroup)], piece[0]
            elif token.kind == "name":
                yield token.start, _type_of_name(token.text), token.text
            else:
                yield token.start, _PLAIN.get(token.kind, Punctuation), token.text


def _type_of_name(name: str) -> TokenType:
    if name in KEYWORDS or name in ACTIONS or name in TRANSITIONS or re.fullmatch(r"p|d\d+", name):
        return Keyword
    if name in CONTROLS:
        return Name.Attribute
    return Name.Function if name in LIBRARY else Name
