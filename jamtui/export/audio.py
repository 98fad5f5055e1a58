"""A recorded set as a WAV or FLAC file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from jamtui.export.performance import Note, Performance
from jamtui.sound.osc import Controls
from jamtui.sound.render import Progress, render
from jamtui.text import one_line

RING_OUT_SECONDS = 4.0


def export_audio(
    journal: Path,
    out: Path,
    *,
    track: int | None = None,
    samples: Iterable[str] = (),
    progress: Progress | None = None,
) -> list[str]:
    """Returns a sentence for each line or sound that could not be rendered."""
    performance = Performance(journal, track)
    seconds = performance.seconds() + RING_OUT_SECONDS
    lacking = render(timed(performance.notes()), seconds, out, samples=samples, progress=progress)
    return performance.unplayed + [
        f"the sound {one_line(sound, 40)} is left out: it is no instrument, and no sample folder "
        "has it"
        for sound in sorted(lacking)
    ]


def timed(notes: Iterable[Note]) -> Iterator[tuple[float, Controls]]:
    for note in notes:
        # The renderer takes events in order, and `lag` puts one off without breaking that.
        late = [note.controls.get(name, 0) for name in ("nudge", "lag")]
        lag = sum(value for value in late if not isinstance(value, str))
        yield note.seconds, note.controls | {"lag": lag} if lag else note.controls
