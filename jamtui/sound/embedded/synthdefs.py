"""Every SynthDef that the engine plays, compiled once and then read from the cache."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from jamtui.config.folders import cache_folder

_SOUND = Path(__file__).parent.parent


class Compiled(msgspec.Struct):
    code: bytes
    controls: list[str]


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
