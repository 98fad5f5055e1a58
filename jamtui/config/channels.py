"""The `--channels` setting."""

import re

from jamtui.errors import UsageError
from jamtui.text import one_line

LAST_CHANNEL = 16


def parse_channels(text: str) -> tuple[str, ...]:
    """`6-9`, `d2,d4` or `1 3-5`."""
    numbers: set[int] = set()
    for part in text.lower().replace(",", " ").split() or [""]:
        match = re.fullmatch(r"d?([0-9]{1,2})(?:-d?([0-9]{1,2}))?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= LAST_CHANNEL:
            raise UsageError(
                f"`{one_line(text, 40)}` names no channels; write them like `6-9` or `2,4`, "
                f"from 1 to {LAST_CHANNEL}"
            )
        numbers.update(range(first, last + 1))
    return tuple(f"d{number}" for number in sorted(numbers))
