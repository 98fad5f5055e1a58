"""`jamtui stats`: the measures of recorded sets, as tables or as JSON."""

import argparse
from collections.abc import Iterator, Sequence

import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from jamtui.cli.options import positive
from jamtui.music.complexity import complexity
from jamtui.sets.measures.summary import Measures, Summary, summarise
from jamtui.sets.measures.tables import MOVE_MEASURES, Cell, cell_of, tables
from jamtui.sets.recording import Recording
from jamtui.sets.shelf import find_set

PLOT_CELLS = 21
ARC_CELLS = 16
_LABEL_CELLS, _FIGURE_CELLS = 26, 27
_EIGHTHS = "▁▂▃▄▅▆▇█"
_TRACK_COLUMNS = ("moves", "bits", "novel", "repeats", "fit", "motif", "reasons")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sets", nargs="+", metavar="SET", help="a name, a path, or `demo`")
    parser.add_argument("--track", type=positive, metavar="N", help="this track, in full")
    parser.add_argument("--json", action="store_true", help="every measure, for each track too")


def run(arguments: argparse.Namespace) -> int:
    recordings = [Recording(find_set(name)) for name in arguments.sets]
    for recording in recordings:
        recording.track(arguments.track)
    summaries = [summarise(recording) for recording in recordings]
    if arguments.track:
        summaries = [_only(summary, arguments.track) for summary in summaries]
    if arguments.json:
        print(msgspec.json.format(msgspec.json.encode({"sets": summaries})).decode())
        return 0
    console = Console(markup=False, emoji=False, highlight=False)
    columns = [s.tracks[0] if arguments.track else s.set for s in summaries]
    abreast = max(1, (console.width - _LABEL_CELLS) // _FIGURE_CELLS)
    for first in range(0, len(columns), abreast):
        console.print(_side_by_side(columns[first : first + abreast]), "")
    for recording, summary in zip(recordings, summaries, strict=True):
        if summary.tracks and not arguments.track:
            console.print(_by_track(recording, summary), "")
    console.print(
        "Ranges are 95% intervals. A dash means that there was nothing to measure.", style="dim"
    )
    return 0


def _only(summary: Summary, track: int) -> Summary:
    return msgspec.structs.replace(summary, tracks=[summary.tracks[track - 1]])


def _side_by_side(columns: Sequence[Measures]) -> Table:
    grid = Table(box=None, pad_edge=False)
    grid.add_column(no_wrap=True)
    for column in columns:
        grid.add_column(Text(column.title), justify="right", no_wrap=True, max_width=17)
        grid.add_column(style="dim", no_wrap=True)
    for table in tables(columns):
        if grid.rows:
            grid.add_row()
        grid.add_row(Text(table.title, "bold cyan"))
        for line in table.lines:
            label = Text(f"    {line.label}", "dim") if line.is_part else Text(f"  {line.label}")
            figures = [Text(text) for cell in line.cells for text in (cell.text, cell.aside)]
            grid.add_row(label, *figures, *([_plot(line.cells[0])] if len(columns) == 1 else []))
    return grid


def _plot(cell: Cell) -> Text:
    """A count is a bar. A rate is a point with its interval, on a scale from 0 to 100%."""
    if cell.span is None:
        return Text()
    low, point, high = (round(share * (PLOT_CELLS - 1)) for share in cell.span)
    if not cell.text.endswith(")"):
        return Text("■" * max(1, high), "cyan")
    interval = "━" * (point - low) + "●" + "━" * (high - point)
    return Text.assemble(
        ("·" * low, "dim"), (interval, "cyan"), ("·" * (PLOT_CELLS - 1 - high), "dim")
    )


def _by_track(recording: Recording, summary: Summary) -> Table:
    grid = Table(box=None, pad_edge=False, header_style="bold cyan")
    grid.add_column(Text(f"Tracks of {summary.set.title}"), no_wrap=True, max_width=20)
    for name in _TRACK_COLUMNS:
        grid.add_column(name, justify="right", no_wrap=True)
    for number, track in enumerate(summary.tracks, 1):
        arc = "".join(_arc(recording, number))
        title = Text.assemble(f"{number} {track.title}\n", (arc, "cyan"), ("\ncomplexity", "dim"))
        cells = (cell_of(figure(track.all)) for figure in MOVE_MEASURES.values())
        grid.add_row(title, *map(_stacked, cells))
    return grid


def _stacked(cell: Cell) -> Text:
    figure, _, counts = cell.text.partition(" ")
    return Text.assemble(
        figure, *((f"\n{t}", "dim") for t in (counts.strip("()"), cell.aside) if t)
    )


def _arc(recording: Recording, number: int) -> Iterator[str]:
    steps = recording.track(number)
    start, end = steps[0].position, recording.end_of(steps[-1])
    places = (start + (end - start) * (cell + 0.5) / ARC_CELLS for cell in range(ARC_CELLS))
    values = [complexity(recording.steps[recording.index_at(place)].scene) for place in places]
    return (_EIGHTHS[round(7 * value / max(1, *values))] for value in values)
