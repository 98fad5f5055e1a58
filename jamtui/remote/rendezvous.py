"""How `jamtui-ghci` finds the running jamtui: a file that only its user can read."""

import json
import os
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection
from pathlib import Path

from jamtui.config.folders import data_folder

MAX_MESSAGE_BYTES = 4_000_000


def _card() -> Path:
    return data_folder() / "editor-link.json"


def announce(address: str, key: bytes) -> None:
    """Of several running sets, editors join the last one started."""
    path = _card()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"address": address, "key": key.hex()}, file)


def withdraw(address: str) -> None:
    with suppress(OSError, ValueError, KeyError):
        if json.loads(_card().read_bytes())["address"] == address:
            _card().unlink()


def connect() -> Connection | None:
    """Each side proves to the other that it knows the key. None if no jamtui is running."""
    try:
        card = json.loads(_card().read_bytes())
        return Client(card["address"], authkey=bytes.fromhex(card["key"]))
    except (OSError, EOFError, ValueError, KeyError, AuthenticationError):
        return None
