"""Every SynthDef that the engine plays, compiled once and then read from the cache."""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import msgspec

from jamtui.config.folders import cache_folder

_SOUND = Path(__file__).parent.parent


class Compiled(msgspec.Struct):
    code: bytes
    controls: list[str]


class _Unused(ModuleType):
    __all__ = ()

    def __getattr__(self, name: str) -> None:
        return None


def synthdefs_for_playing() -> dict[str, Compiled]:
    """For a child process, before it imports nanosynth. It can build no SynthDef afterwards.

    nanosynth and nanodirt generate a class for every UGen as they are imported. That takes
    0.7 s, and is of no use once the SynthDefs are compiled.
    """
    compiled = compiled_synthdefs()
    for module in ("nanosynth.ugens", "nanosynth.ugens.sc3", "nanosynth.ugens.sc3_custom"):
        sys.modules.setdefault(module, _Unused(module))
    return compiled


def compiled_synthdefs() -> dict[str, Compiled]:
    path = cache_folder() / f"synthdefs-{_fingerprint():08x}.msgpack"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.msgpack.decode(path.read_bytes(), type=dict[str, Compiled])
    compiled = _compile()
    with suppress(OSError):  # without a cache, starting is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in path.parent.glob("synthdefs-*.msgpack"):
            stale.unlink()
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(msgspec.msgpack.encode(compiled))
        draft.replace(path)
    return compiled


def _fingerprint() -> int:
    import nanodirt

    embedded = [_SOUND / "embedded" / f"{name}.py" for name in ("master", "protocol", "synthdefs")]
    sources = [*sorted((_SOUND / "instruments").glob("*.py")), *embedded]
    return zlib.crc32(b"".join(map(Path.read_bytes, sources)) + nanodirt.__version__.encode())


def _compile() -> dict[str, Compiled]:
    from nanodirt.effects import effect_synthdefs
    from nanodirt.synthdefs import core_synthdefs

    from jamtui.sound.embedded.master import master_synthdefs
    from jamtui.sound.instruments.build import instrument_synthdefs

    ours = [*master_synthdefs(), *instrument_synthdefs()]
    return {
        synthdef.effective_name: Compiled(synthdef.compile(), list(synthdef.parameters))
        for synthdef in (*core_synthdefs(2), *effect_synthdefs(2), *ours)
    }
