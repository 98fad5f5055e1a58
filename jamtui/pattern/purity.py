"""Whether a line can do nothing but describe a pattern, so that GHCi may have it unasked."""

import re

from jamtui.pattern import tree
from jamtui.pattern.errors import PatternError
from jamtui.pattern.library import LIBRARY
from jamtui.pattern.parser import children, parse
from jamtui.pattern.tokens import Token, scan

# GHCi acts on a line that starts with a colon before any Haskell is read, even inside a comment.
_COMMAND = re.compile(r"^[^\S\n]*+:", re.MULTILINE)
_PLAIN_SPACE = re.compile(r"[ \t\n]")
# A parameter must not borrow the name of an action that a stray line break could set free.
_PARAMETER = re.compile(r"[a-z_][a-z]{0,2}[0-9']?")


def is_pure(source: str) -> bool:
    """True for one expression of known functions, written so that GHC cannot read it otherwise."""
    source = source.replace("\r\n", "\n")
    try:
        root = parse(source)
    except PatternError:
        return False
    if _COMMAND.search(source) or not _PLAIN_SPACE.sub("", source).isprintable():
        return False
    return all(map(_is_plain, scan(source))) and _is_known(root, frozenset())


def _is_plain(token: Token) -> bool:
    if token.kind == "string":
        return "\\" not in token.text
    if token.kind != "comment":
        return token.text.isascii()
    if token.text.startswith("{-"):
        return "\n" not in token.text and "{-#" not in token.text
    # To GHC, dashes that run into a Unicode symbol are an operator, and what follows is code.
    return token.text.lstrip("-")[:1].isascii()


def _is_known(node: tree.Node, bound: frozenset[str]) -> bool:
    match node:
        case tree.Opaque():
            return False
        case tree.Name(name=name) | tree.Infix(operator=name) | tree.Section(operator=name):
            if name.strip("`") not in LIBRARY and name.strip("`") not in bound:
                return False
        case tree.Lambda():
            if not all(map(_PARAMETER.fullmatch, node.parameters)):
                return False
            bound |= set(node.parameters)
    return all(_is_known(child, bound) for child in children(node))
