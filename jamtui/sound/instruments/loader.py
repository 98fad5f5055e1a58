"""Puts the instruments where a real SuperDirt can load them."""

from pathlib import Path

from jamtui.config.folders import data_folder
from jamtui.errors import JamError
from jamtui.sound.instruments.catalogue import INSTRUMENTS

_SCRIPT = Path(__file__).with_name("instruments.scd")


def loader_line() -> str:
    """Write the SynthDefs and their script, and return the SuperCollider that loads them."""
    try:
        from jamtui.sound.embedded.synthdefs import compiled_synthdefs

        compiled = compiled_synthdefs()
    except ImportError as error:
        raise JamError(
            "The instruments cannot be built here, because nanosynth is not installed. "
            "SuperDirt's own synths stand in for them."
        ) from error
    folder = data_folder() / "instruments"
    script = folder / _SCRIPT.name
    rows = ",\n".join(
        f"\t[\\{name}, {instrument.release}, {instrument.ring or 'nil'}]"
        for name, instrument in INSTRUMENTS.items()
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in INSTRUMENTS:
            (folder / f"{name}.scsyndef").write_bytes(compiled[name].code)
        script.write_text(_SCRIPT.read_text("utf-8").replace("INSTRUMENTS", rows), "utf-8")
    except OSError as error:
        raise JamError(f"Cannot write to {folder}: {error.strerror}. Make it writable.") from error
    quoted = script.as_posix().replace("\\", "\\\\").replace('"', '\\"')
    return f'load("{quoted}");'
