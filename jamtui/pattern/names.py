"""The names that a performer can type, and what each does in plain words."""

from functools import cache
from pathlib import Path

from jamtui.pattern.controls import CONTROLS
from jamtui.pattern.library import LIBRARY
from jamtui.pattern.statements import ACTIONS, TRANSITIONS


def known_names() -> list[str]:
    """Functions, controls, actions and transitions, in order, for completion."""
    return sorted(name for name in {*LIBRARY, *ACTIONS, *TRANSITIONS} if name[0].isalpha())


def describe(name: str, *, in_string: bool = False) -> str | None:
    """What a function, control or sign does.

    Some signs mean one thing in mini-notation and another outside it, as `*` and `.` do. A sign is
    taken as mini-notation if it has no other meaning, or is `in_string`.
    """
    accounts = _accounts()
    sign = accounts.get(f'"{name}"')
    if in_string:
        return sign
    if name in CONTROLS and name not in accounts:
        sent = CONTROLS[name][0]
        return accounts.get(sent, f"sets {sent}, for a synth or MIDI device that listens to it")
    return accounts.get(name, sign)


@cache
def _accounts() -> dict[str, str]:
    rows = Path(__file__).with_name("names.txt").read_text(encoding="utf-8").splitlines()
    pairs = (row.split(" -- ") for row in rows if " -- " in row)
    return {name: account for names, account in pairs for name in names.split()}
