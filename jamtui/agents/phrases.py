"""Finds keywords in what someone wrote."""

import re
from collections.abc import Iterable

LONGEST = 400


def plain(text: str) -> str:
    """Lower-case words with one space round each, so that a phrase is found by `in`."""
    return f" {' '.join(re.findall(r'[a-z0-9#]+', text[:LONGEST].lower()))} "


def mentions(words: str, phrases: Iterable[str]) -> bool:
    return any(f" {phrase} " in words for phrase in phrases)


def clauses(text: str) -> list[str]:
    """Each as plain words."""
    parts = re.split(r"[,;.&+]|\b(?:and|but|then)\b", text[:LONGEST].lower())
    return [words for words in map(plain, parts) if words.strip()]


def is_negated(words: str) -> bool:
    return mentions(words, ("less", "fewer", "too", "not", "no", "never", "nothing", "without"))
