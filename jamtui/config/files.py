"""Reading the files that people write, with errors that name the file and the field."""

from pathlib import Path
from typing import TypeVar

from jamtui.errors import JamError

MAX_FILE_BYTES = 4_000_000

T = TypeVar("T")


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise JamError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB; split it")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise JamError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise JamError(f"{path} is not UTF-8 (byte {error.start}); save it as UTF-8") from error


def read_toml(path: Path, shape: type[T]) -> T:
    # Imported here because `jamtui check` reads text only, and must start at once.
    import msgspec
    import tomli

    try:
        return msgspec.convert(tomli.loads(read_text(path)), shape)
    except (tomli.TOMLDecodeError, msgspec.ValidationError) as error:
        raise JamError(f"{path}: {str(error).replace('`$.', '`')}") from error
