"""Events to a sound file, offline, through the embedded engine's instruments and limiter."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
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
    OfflineJob,
    Unplayable,
)

Events = Iterable[tuple[float, Controls]]
Progress = Callable[[float], None]

_FORMATS = {".wav": "WAV", ".flac": "FLAC"}
_LONGEST_SECONDS = 24 * 3600
_LONGEST_PLAIN_WAV_SECONDS = 4 * 3600
_LONGEST_ON_ONE_CORE_SECONDS = 40
_FLOAT_FRAME_BYTES = 8
_SPARE_BYTES = 2048
# An orbit cannot be woken in the very block that makes it, so the score starts a little late.
_LEAD_IN = 0.02
_FIRST_SOUND = _LEAD_IN + ORBIT_LOOKAHEAD + MASTER_LOOKAHEAD
# The progress at which the events have all been read, and at which the sound has been made.
_SCORED, _RENDERED = 0.2, 0.9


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
            mix, draft = Path(folder, "mix.w64"), Path(folder, f"sound{out.suffix.lower()}")
            job = OfflineJob(str(mix), seconds + _FIRST_SOUND + 0.01, tuple(samples))
            if seconds > _LONGEST_ON_ONE_CORE_SECONDS:
                unplayable = _synthesise_in_halves(events, job, show)
            else:
                unplayable = _synthesise(events, [job], show)
            _encode(mix, draft, seconds)
            draft.replace(out)
    except OSError as error:
        raise JamError(f"Cannot write {out}: {error.strerror}. Choose another place.") from error
    show(1.0)
    return unplayable


def _synthesise_in_halves(events: Events, job: OfflineJob, show: Progress) -> set[str]:
    """Orbits meet only at the master, so two cores can share them. The master then has its turn."""
    first, second = (Path(job.audio).with_stem(stem) for stem in ("first", "second"))
    halves = [OfflineJob(str(half), job.seconds, job.samples, False) for half in (first, second)]
    unplayable = _synthesise(events, halves, show)
    _add(second, first)
    second.unlink()
    _synthesise((), [OfflineJob(job.audio, job.seconds, source=str(first))], lambda _share: None)
    first.unlink()
    return unplayable


def _synthesise(events: Events, jobs: Sequence[OfflineJob], show: Progress) -> set[str]:
    files, seconds = [Path(job.audio) for job in jobs], jobs[0].seconds
    size = seconds * SAMPLE_RATE * _FLOAT_FRAME_BYTES
    for file in files:
        file.touch()
    with ThreadPoolExecutor(len(jobs)) as readers, ExitStack() as stack:
        children = [stack.enter_context(Child("offline", job)) for job in jobs]
        answers = [readers.submit(list, child.messages()) for child in children]
        _deal(events, children, seconds, show)
        while wait(answers, timeout=0.1).not_done:
            share = min(1, *(file.stat().st_size / size for file in files))
            show(_SCORED + (_RENDERED - _SCORED) * share)
    messages = [message for answer in answers for message in answer.result()]
    for message in messages:
        if isinstance(message, Failed):
            raise JamError(f"Cannot render: {message.why}. `jamtui doctor` says more.")
    if any(file.stat().st_size < size - _SPARE_BYTES for file in files):
        raise JamError("The render stopped before its end. Check that the disk has room.")
    return {message.sound for message in messages if isinstance(message, Unplayable)}


def _deal(events: Events, children: Sequence[Child], seconds: float, show: Progress) -> None:
    """Two orbits to each child in turn, which shares the usual nine roles about evenly."""
    with suppress(BrokenPipeError):  # a child that failed has said why
        for count, (when, controls) in enumerate(events):
            if when >= seconds:
                break
            orbit = controls.get("orbit", 0)
            owner = children[int(orbit) // 2 % len(children) if orbit in range(64) else 0]
            line = msgspec.json.encode((when + _LEAD_IN, dict(controls)), enc_hook=float) + b"\n"
            for child in children if controls.get("s") == "superpanic" else [owner]:
                child.input.write(line)
            if count % 500 == 0:
                show(_SCORED * max(when, 0) / seconds)
    for child in children:
        with suppress(BrokenPipeError):
            child.input.close()


def _add(source: Path, target: Path) -> None:
    import soundfile

    with soundfile.SoundFile(target, "r+") as total:
        for block in soundfile.blocks(source, SAMPLE_RATE, dtype="float32"):
            start = total.tell()
            block += total.read(len(block), dtype="float32")
            total.seek(start)
            total.write(block)


def _encode(mix: Path, out: Path, seconds: float) -> None:
    import soundfile

    first, frames = round(_FIRST_SOUND * SAMPLE_RATE), round(seconds * SAMPLE_RATE)
    kind = _FORMATS[out.suffix]
    if kind == "WAV" and seconds > _LONGEST_PLAIN_WAV_SECONDS:
        kind = "RF64"
    try:
        with soundfile.SoundFile(out, "w", SAMPLE_RATE, 2, "PCM_24", format=kind) as target:
            for block in soundfile.blocks(mix, SAMPLE_RATE, 0, frames, first, dtype="float32"):
                target.write(block)
    except soundfile.LibsndfileError as error:
        raise JamError("The sound file could not be finished. Check the disk has room.") from error
