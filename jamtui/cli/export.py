"""`jamtui export`: a recorded set as Tidal, audio, MIDI, a web page or training pairs."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from jamtui.cli.options import positive
from jamtui.config.folders import typed_path
from jamtui.config.settings import load_settings
from jamtui.errors import JamError, UsageError
from jamtui.sets.recording import Recording
from jamtui.sets.shelf import find_set, is_game
from jamtui.sets.step import Step

Writer = Callable[[Path, Path, argparse.Namespace], list[str]]
"""Writes a journal to a file, and returns its warnings."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("set", metavar="SET", help="a name, a path, or `demo`")
    add("--to", type=Path, required=True, metavar="OUT", help=f"ends in {', '.join(_WRITERS)}")
    add("--track", type=positive, metavar="N", help="only this track")
    add("--force", action="store_true", help="replace OUT if it exists")
    add("--trust", action="store_true", help="in a .tidal, write any Haskell as code")
    add("--config", type=Path, metavar="FILE", help="instead of your config.toml")


def run(arguments: argparse.Namespace) -> int:
    journal, out = find_set(arguments.set), typed_path(arguments.to)
    write = _game if is_game(journal) else _WRITERS.get(out.suffix.lower())
    if write is None:
        raise UsageError(f"cannot export to {out.name}; end its name in {', '.join(_WRITERS)}")
    try:
        if out.exists() and out.samefile(journal):
            raise UsageError(f"{out} is the set itself; export to another name")
        if out.exists() and not arguments.force:
            raise UsageError(f"{out} exists; choose another name, or replace it with --force")
        # Whatever goes wrong, a file that is already there stays whole.
        with tempfile.TemporaryDirectory(prefix=".jamtui-", dir=out.parent) as folder:
            draft = Path(folder, out.name)
            warnings = write(journal, draft, arguments)
            draft.replace(out)
    except OSError as error:
        raise JamError(f"cannot write {out}: {error.strerror}; choose another place") from error
    for warning in warnings:
        print(f"jamtui: {warning}", file=sys.stderr)
    print(f"Wrote {out}")
    return 0


def _read(journal: Path, track: int | None) -> tuple[Recording, list[Step]]:
    recording = Recording(journal)
    if not recording.steps:
        raise JamError(f"nothing was played in {journal}, so there is nothing to export")
    return recording, recording.track(track)


def _tidal(journal: Path, out: Path, arguments: argparse.Namespace) -> list[str]:
    from jamtui.export.tidal_file import TidalFile

    file = TidalFile(journal.stem, _read(journal, arguments.track)[1], trust=arguments.trust)
    out.write_text(file.text, encoding="utf-8")
    return file.warnings


def _page(journal: Path, out: Path, arguments: argparse.Namespace) -> list[str]:
    from jamtui.export.set_page import set_page

    out.write_text(set_page(_read(journal, arguments.track)[0], arguments.track), encoding="utf-8")
    return []


def _pairs(journal: Path, out: Path, arguments: argparse.Namespace) -> list[str]:
    from jamtui.export.pairs import training_pairs

    with out.open("wb") as file:
        file.writelines(training_pairs(*_read(journal, arguments.track)))
        return [] if file.tell() else ["no card was chosen in that set, so it gave no pairs"]


def _midi(journal: Path, out: Path, arguments: argparse.Namespace) -> list[str]:
    from jamtui.export.midi import export_midi

    return export_midi(journal, out, track=arguments.track)


def _audio(journal: Path, out: Path, arguments: argparse.Namespace) -> list[str]:
    from rich.console import Console
    from rich.progress import Progress

    from jamtui.export.audio import export_audio

    samples, console = load_settings(arguments.config).dirt.samples, Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Rendering", total=1)
        return export_audio(
            journal,
            out,
            track=arguments.track,
            samples=samples,
            progress=lambda share: bar.update(task, completed=share),
        )


def _game(journal: Path, out: Path, _arguments: argparse.Namespace) -> list[str]:
    from jamtui.studio.chorus.game import read_game
    from jamtui.studio.chorus.results import export_game

    export_game(read_game(journal), out)
    return []


_WRITERS: dict[str, Writer] = {
    ".tidal": _tidal,
    ".wav": _audio,
    ".flac": _audio,
    ".mid": _midi,
    ".html": _page,
    ".jsonl": _pairs,
}
