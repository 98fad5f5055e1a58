"""Theme files: the shipped ones, and the user's, which win."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import asdict

from jamtui.config.files import read_toml
from jamtui.config.folders import overridable_files, shipped_folder
from jamtui.errors import JamError

DEFAULT_THEME = "dark"

Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Colours(_Table, frozen=True):
    background: Colour
    surface: Colour
    selected: Colour
    border: Colour
    text: Colour
    muted: Colour
    faint: Colour
    primary: Colour
    accent: Colour
    good: Colour
    warning: Colour
    error: Colour
    added: Colour
    removed: Colour


class Syntax(_Table, frozen=True):
    function: Colour
    control: Colour
    operator: Colour
    number: Colour
    string: Colour
    mini: Colour
    comment: Colour


class Channels(_Table, frozen=True):
    d1: Colour
    d2: Colour
    d3: Colour
    d4: Colour
    d5: Colour
    d6: Colour
    d7: Colour
    d8: Colour
    d9: Colour


class ThemeFile(_Table, frozen=True):
    dark: bool
    colours: Colours
    syntax: Syntax
    channels: Channels

    def inks(self) -> dict[str, str]:
        """Every colour, by the name that an ink calls it."""
        return asdict(self.colours) | asdict(self.syntax) | asdict(self.channels)


class Themes(NamedTuple):
    by_name: dict[str, ThemeFile]
    faults: tuple[str, ...]


def load_themes() -> Themes:
    """A faulty file is reported, and leaves any shipped theme of its name in place."""
    shipped = shipped_folder("themes")
    themes, faults = {}, []
    for name, path in overridable_files(shipped, ".toml").items():
        try:
            themes[name] = read_toml(path, ThemeFile)
        except JamError as error:
            cause, pattern, rest = str(error).partition("`str` matching regex")
            if pattern:
                cause += "a colour like #ff8800 - at" + rest.rpartition(" - at")[2]
            faults.append(cause)
            if (original := shipped / f"{name}.toml").exists():
                themes[name] = read_toml(original, ThemeFile)
    return Themes(themes, tuple(faults))
