"""Events to a sound file, offline, through the embedded engine's instruments and limiter."""

import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import msgspec

from jamtui.errors import JamError, UsageError
from jamtui.sound.embedded.protocol import (
    MASTER_LOOKAHEAD,
    ORBIT_LOOKAHEAD,
    SAMPLE_RATE,
    Child,
    Controls,
    Failed,
    Message,
    OfflineJob,
    Unplayable,
)

Events = Iterable[tuple[float, Controls]]
Progress = Callable[[float], None]

_FORMATS = {".wav": "WAV", ".flac": "FLAC"}
_LONGEST_SECONDS = 24 * 3600
_LONGEST_PLAIN_WAV_SECONDS = 4 * 3600
_RAW_FRAME_BYTES = 8
# An orbit cannot be woken in the very block that makes it, so the score starts a little late.
_LEAD_IN = 0.02
_FIRST_SOUND = _LEAD_IN + ORBIT_LOOKAHEAD + MASTER_LOOKAHEAD
# The progress at which the events have all been read, and at which the sound has been made.
_SCORED, _RENDERED = 0.2, 0.95


def render(
    events: Events,
    seconds: float,
    out: Path,
    *,
    samples: Iterable[str] = (),
    progress: Progress | None = None,
) -> set[str]:
    """Write `seconds` of 24-bit stereo to `out`, and return the sounds that could not be played.

    Each event is its time and its `/dirt/play` controls; they come in time order. `progress` is
    called with a share that rises to 1. If anything fails, a file already at `out` is kept.
    """
    if out.suffix.lower() not in _FORMATS:
        raise UsageError(f"Cannot write sound to {out.name}. End its name in .wav or .flac.")
    if not 0 < seconds <= _LONGEST_SECONDS:
        raise UsageError(f"Cannot render {seconds:g} seconds. It must be over 0 and within a day.")
    show = progress or (lambda _share: None)
    try:
        with tempfile.TemporaryDirectory(prefix=".jamtui-", dir=out.parent) as folder:
            raw, draft = Path(folder, "sound.raw"), Path(folder, f"sound{out.suffix.lower()}")
            job = OfflineJob(str(raw), seconds + _FIRST_SOUND + 0.01, tuple(samples))
            messages = _synthesise(events, job, show)
            for message in messages:
                if isinstance(message, Failed):
                    raise JamError(f"Cannot render: {message.why}. `jamtui doctor` says more.")
            _encode(raw, draft, seconds)
            draft.replace(out)
    except OSError as error:
        raise JamError(f"Cannot write {out}: {error.strerror}. Choose another place.") from error
    show(1.0)
    return {message.sound for message in messages if isinstance(message, Unplayable)}


def _synthesise(events: Events, job: OfflineJob, show: Progress) -> list[Message]:
    raw, size = Path(job.audio), job.seconds * SAMPLE_RATE * _RAW_FRAME_BYTES
    raw.touch()
    with ThreadPoolExecutor(1) as reader, Child("offline", job) as child:
        messages = reader.submit(list, child.messages())
        with suppress(BrokenPipeError), child.input:  # a child that failed has said why
            for count, (when, controls) in enumerate(events):
                if when >= job.seconds:
                    break
                line = msgspec.json.encode((when + _LEAD_IN, dict(controls)), enc_hook=float)
                child.input.write(line + b"\n")
                if count % 500 == 0:
                    show(_SCORED * max(when, 0) / job.seconds)
        while wait([messages], timeout=0.1).not_done:
            show(_SCORED + (_RENDERED - _SCORED) * min(raw.stat().st_size / size, 1))
        return messages.result()


def _encode(raw: Path, out: Path, seconds: float) -> None:
    import soundfile

    first, frames = round(_FIRST_SOUND * SAMPLE_RATE), round(seconds * SAMPLE_RATE)
    if raw.stat().st_size < (first + frames) * _RAW_FRAME_BYTES:
        raise JamError("The render stopped before its end. Check that the disk has room.")
    kind = _FORMATS[out.suffix]
    if kind == "WAV" and seconds > _LONGEST_PLAIN_WAV_SECONDS:
        kind = "RF64"
    try:
        with (
            soundfile.SoundFile(raw, "r", SAMPLE_RATE, 2, "FLOAT", format="RAW") as source,
            soundfile.SoundFile(out, "w", SAMPLE_RATE, 2, "PCM_24", format=kind) as target,
        ):
            source.seek(first)
            for block in source.blocks(SAMPLE_RATE, frames=frames, dtype="float32"):
                target.write(block)
    except soundfile.LibsndfileError as error:
        raise JamError("The sound file could not be finished. Check the disk has room.") from error
