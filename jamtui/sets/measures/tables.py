"""The measures as tables of text, for the terminal and for the web page."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from jamtui.music.moves import Source
from jamtui.sets.measures.figures import Mean, Rate
from jamtui.sets.measures.preference import Preference
from jamtui.sets.measures.summary import OUTCOMES, SOURCES, Measures, MoveMeasures
from jamtui.sets.step import SOURCE_NAMES, clock_time
from jamtui.text import one_line

NOTHING = "–"


class Cell(NamedTuple):
    text: str
    aside: str = ""
    """A rate's interval, or what a mean was taken over."""
    span: tuple[float, float, float] | None = None
    """For a plot from 0 to 1: where its bar starts, its point, and where its bar ends."""


class Line(NamedTuple):
    label: str
    cells: list[Cell]
    is_part: bool = False
    """One source's part of the line above."""


class Table(NamedTuple):
    title: str
    lines: list[Line]


def cell_of(figure: Rate | Mean | float | None) -> Cell:
    match figure:
        case Rate(low=float(low), share=float(share), high=float(high)):
            return Cell(str(figure), figure.interval, (low, share, high))
        case Mean(mean=float(value)):
            return Cell(f"{value:.2f}", f"n={figure.of}")
        case int():
            return Cell(f"{figure:,}")
        case float():
            return Cell(f"{figure:.2f}")
    return Cell(NOTHING)


MOVE_MEASURES: dict[str, Callable[[MoveMeasures], Rate | Mean | float | None]] = {
    "Moves": lambda m: m.moves,
    "Operation entropy, bits": lambda m: m.operation_entropy,
    "Novel material": lambda m: m.novel_material,
    "Self-repetition": lambda m: m.self_repetition,
    "Phase fit": lambda m: m.phase_fit,
    "Motivic development": lambda m: m.motivic_development,
    "Reason consistency": lambda m: m.reason_consistency,
}


def tables(columns: Sequence[Measures]) -> list[Table]:
    """A column for each set or track. Lines and tables with nothing to say are left out."""
    whole = [
        Table("Music", list(_music(columns))),
        Table("Operations", _spread([column.all.operations for column in columns])),
        Table("Breadth", _spread([column.all.breadth for column in columns])),
        Table("Decisions", list(_decisions(columns))),
        Table("Judge preference", _preference([c.judge_preference for c in columns])),
        Table(
            "Human preference",
            [
                *_preference([c.human_preference for c in columns]),
                Line("Agreement with judge", [cell_of(c.agreement_with_judge) for c in columns]),
            ],
        ),
        Table("Model", list(_usage(columns)) if any(c.usage.calls for c in columns) else []),
    ]
    kept = (Table(title, [line for line in lines if _says(line)]) for title, lines in whole)
    return [table for table in kept if table.lines]


def _says(line: Line) -> bool:
    return not line.is_part or any(cell.text != NOTHING for cell in line.cells)


def _music(columns: Sequence[Measures]) -> Iterator[Line]:
    yield Line("Length", [Cell(clock_time(c.seconds), f"{c.bars:,} bars") for c in columns])
    sources: list[Source] = [s for s in SOURCES if any(s in c.by_source for c in columns)]
    for label, figure in MOVE_MEASURES.items():
        yield Line(label, [cell_of(figure(column.all)) for column in columns])
        for source in sources if len(sources) > 1 else ():
            parts = (column.by_source.get(source) for column in columns)
            cells = [cell_of(figure(part) if part else None) for part in parts]
            yield Line(SOURCE_NAMES[source], cells, is_part=True)


def _spread(counts: Sequence[Mapping[str, int]]) -> list[Line]:
    def cell(column: Mapping[str, int], name: str) -> Cell:
        count, total = column.get(name, 0), sum(column.values())
        if not count:
            return Cell("0")
        length = count / max(column.values())
        return Cell(f"{count:,}", f"{count / total:.0%}", (0, length, length))

    names = dict.fromkeys(name for column in counts for name in column)
    return [Line(one_line(name, 24), [cell(column, name) for column in counts]) for name in names]


def _decisions(columns: Sequence[Measures]) -> Iterator[Line]:
    for source in SOURCES:
        yield Line(SOURCE_NAMES[source], [cell_of(c.decisions[source]) for c in columns])


def _preference(columns: Sequence[Preference]) -> list[Line]:
    def share(value: float | None) -> Cell:
        return Cell(NOTHING if value is None else f"{value:.0%}")

    leads = (
        Cell(NOTHING if c.preference is None else f"{100 * c.preference:+.0f} points")
        for c in columns
    )
    return [
        Line("For the model's ideas", list(leads)),
        Line("verdicts won", [cell_of(c.won) for c in columns], True),
        Line("share of the pool", [share(c.pool_share) for c in columns], True),
        Line("mean probability", [share(c.probability.mean) for c in columns], True),
    ]


def _usage(columns: Sequence[Measures]) -> Iterator[Line]:
    used = [column.usage for column in columns]
    yield Line("Calls", [cell_of(usage.calls) for usage in used])
    for outcome in OUTCOMES:
        yield Line(outcome, [cell_of(usage.replies[outcome]) for usage in used], True)
    yield Line("Tokens in", [cell_of(usage.tokens_in) for usage in used])
    yield Line("from the cache", [cell_of(usage.tokens_cached) for usage in used], True)
    yield Line("Tokens out", [cell_of(usage.tokens_out) for usage in used])
    yield Line("Cost", [Cell(f"${usage.cost:.4f}") for usage in used])
