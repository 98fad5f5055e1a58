"""Prompt files: a fixed part, a marker line, and a fresh part, with `$name` fields in both."""

import re
from dataclasses import dataclass
from pathlib import Path

from jamtui.config.files import read_text
from jamtui.config.folders import overridable_files, shipped_folder
from jamtui.errors import JamError

MARKER = "--- fresh ---"

_MARKER_LINE = re.compile(r"^[ \t]*-{3,}[ \t]*fresh[ \t]*-{3,}[ \t]*$", re.I | re.M)
# Tidal's `d1 $ s` and `<$>` are no fields; `$$` writes a dollar directly before a word.
_FIELD = re.compile(r"\$(\$|[A-Za-z_][A-Za-z0-9_]*)")


@dataclass(frozen=True)
class Prompt:
    path: Path
    fixed: str
    fresh: str

    def fill(self, **fields: object) -> tuple[str, str]:
        """The fixed and the fresh part. A `$` inside a field's value stays as it is."""

        def value(field: re.Match[str]) -> str:
            name = field[1].lower()
            if name == "$":
                return "$"
            if name not in fields:
                known = ", ".join(f"${known}" for known in fields) or "none"
                raise JamError(
                    f"{self.path} has an unknown field {field[0]}; "
                    f"write ${field[0]} to keep it as text (the fields are: {known})"
                )
            return str(fields[name])

        return _FIELD.sub(value, self.fixed), _FIELD.sub(value, self.fresh)


def load_prompt(name: str) -> Prompt:
    """`prompts/NAME.md`, the user's before jamtui's. With no marker line, all of it is fresh."""
    shipped = shipped_folder("prompts")
    path = overridable_files(shipped, ".md").get(name, shipped / f"{name}.md")
    *fixed, fresh = (part.strip() for part in _MARKER_LINE.split(read_text(path)))
    if len(fixed) > 1:
        raise JamError(f"{path} has more than one `{MARKER}` line; keep one")
    if not fresh:
        raise JamError(f"{path} asks nothing; write the changing part below a `{MARKER}` line")
    return Prompt(path, "".join(fixed), fresh)
