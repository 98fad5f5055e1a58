"""Keys: read from the environment, and kept out of everything that is shown or stored."""

import os
import re
from functools import cache

from jamtui.errors import JamError

CLAUDE_KEY = "ANTHROPIC_API_KEY"
JEV_KEY = "TYPESAFE_API_KEY"
OTHER_JEV_KEY = "JAMTUI_JEV_API_KEY"
LOCAL_KEY = "JAMTUI_LOCAL_API_KEY"

# Anything shorter is a placeholder, and blanking each "x" or "none" would ruin good replies.
_SHORTEST_SECRET = 6


def read_key(variable: str) -> str:
    """The key, or nothing if the variable is not set."""
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise JamError(f"{variable} holds a space or a character that no key has; copy it again")
    return key


def require_key(variable: str, service: str) -> str:
    if key := read_key(variable):
        return key
    raise JamError(f"{service} needs a key; set {variable} in the environment")


def without_keys(text: str) -> str:
    """Use this before shortening a text, or half a key may be left."""
    for variable in (CLAUDE_KEY, JEV_KEY, OTHER_JEV_KEY, LOCAL_KEY):
        key = os.environ.get(variable, "").strip()
        if len(key) >= _SHORTEST_SECRET:
            text = _spellings(key).sub("[key]", text)
    return text


@cache
def _spellings(key: str) -> re.Pattern[str]:
    """The key, with any of its characters escaped as JSON allows."""
    return re.compile("".join(rf"(?:\\?{re.escape(c)}|\\u(?i:{ord(c):04x}))" for c in key))
