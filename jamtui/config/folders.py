"""Where jamtui keeps things. Nothing here creates a folder."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent


def config_folder() -> Path:
    return platformdirs.user_config_path("jamtui", appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path("jamtui", appauthor=False)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("jamtui", appauthor=False)


def sets_folder() -> Path:
    return data_folder() / "sets"


def shipped_folder(name: str) -> Path:
    """`themes` or `prompts`: inside the package in a wheel, beside it in a checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def overridable_files(shipped: Path, suffix: str) -> dict[str, Path]:
    """The files of a shipped folder by name; the user's folder of the same name wins."""
    folders = (shipped, config_folder() / shipped.name)
    return {
        path.stem.lower(): path
        for folder in folders
        for path in sorted(folder.glob("*"))
        if path.suffix.lower() == suffix and not path.name.startswith(".")
    }


def typed_path(path: str | Path) -> Path:
    """A path as a user wrote it. A `~name` that is nobody's stays as it is, as in a shell."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser would raise
