"""A set as one web page: each track's timeline, its code and reasons, and the measures."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from jamtui.config.files import read_text
from jamtui.export.chart import chart
from jamtui.export.markup import Html, page, table, tag
from jamtui.music.rewrite import statement
from jamtui.music.roles import CHANNELS
from jamtui.pattern.lexer import TidalLexer
from jamtui.sets.measures.summary import Measures, summarise
from jamtui.sets.measures.tables import Cell, Line, tables
from jamtui.sets.recording import Recording
from jamtui.sets.step import SOURCE_NAMES, Step, clock_time, track_facts, track_of
from jamtui.text import counted

_LEXER = TidalLexer()
_INKED = {"Keyword", "Function", "Attribute", "String", "Number", "Operator", "Punctuation"}


def set_page(recording: Recording, track: int | None = None) -> str:
    summary = summarise(recording)
    tracks = {n: m for n, m in enumerate(summary.tracks, 1) if track in (None, n)}
    whole = tracks[track] if track else summary.set
    facts = (
        counted(len(tracks), "track"),
        clock_time(whole.seconds),
        counted(whole.all.moves, "move"),
    )
    links = (tag("a", f"{n}. {m.title}", href=f"#track-{n}") for n, m in tracks.items())
    return page(
        whole.title,
        tag(
            "header",
            tag("h1", whole.title),
            tag("p", " · ".join(("A set played with jamtui", *facts)), kind="faint"),
            tag("nav", links, tag("a", "Measures", href="#measures")),
        ),
        *(_track(recording, number, measures) for number, measures in tracks.items()),
        tag(
            "section",
            tag("h2", "Measures"),
            tag("p", "Each rate comes with its count and a 95% interval.", kind="faint"),
            _measures(whole),
            id="measures",
        ),
        style=read_text(Path(__file__).with_name("set_page.css")),
    )


def _track(recording: Recording, number: int, measures: Measures) -> Html:
    steps = recording.track(number)
    facts = f"{track_facts(track_of(steps))} · {clock_time(measures.seconds)}"
    return tag(
        "section",
        tag("header", tag("h2", f"{number}. {measures.title}"), tag("span", facts, kind="faint")),
        tag("div", chart(recording, steps), kind="scroll"),
        tag("details", tag("summary", "Measures of this track"), _measures(measures)),
        _phases(steps),
        id=f"track-{number}",
    )


def _phases(steps: Sequence[Step]) -> Iterator[Html]:
    for _, run in groupby(steps, lambda step: step.scene.progress.section):
        first, *rest = run
        if first.scene.plan:
            yield tag("h3", first.scene.phase, kind="phase")
        yield from map(_step, (first, *rest))


def _step(step: Step) -> Html:
    marks = [f" ★ {step.surprise.replace('_', ' ')}"] if step.surprise else []
    marks += [f" ⚑ {bookmark.label or 'bookmark'}" for bookmark in step.bookmarks]
    heading = tag(
        "p",
        tag("strong", step.words),
        tag("span", marks, kind="mark"),
        tag("span", step.who, kind="who faint"),
    )
    return tag(
        "div",
        tag("span", f"bar {step.bar}", kind="bar-number faint"),
        tag("div", heading, _code(step), _choice(step)),
        kind="step",
        id=f"step-{step.index + 1}",
    )


def _code(step: Step) -> Iterator[Html]:
    heard, reasons = step.scene.heard(), step.reasons
    for channel in step.channels:
        text = statement(channel, heard[channel].code if channel in heard else "silence")
        why = reasons.get(channel)
        comment = tag("span", f"  -- {why}", kind="Comment") if why else ""
        yield tag("pre", _highlighted(text), comment, kind=channel if channel in CHANNELS else "")


def _highlighted(code: str) -> Iterator[str]:
    tokens = (
        (next((name for name in kind if name in _INKED), ""), text)
        for _, kind, text in _LEXER.get_tokens_unprocessed(code)
    )
    for ink, run in groupby(tokens, lambda token: token[0]):
        text = "".join(text for _, text in run)
        yield tag("span", text, kind=ink) if ink else text


def _choice(step: Step) -> str:
    offer = step.offer
    if offer is None or len(offer.candidates) < 2:
        return ""
    rows = (
        (
            "✓" if candidate.card == offer.chosen else "",
            candidate.words,
            SOURCE_NAMES[candidate.source],
            f"{candidate.odds:.0%}" if candidate.judged else "",
        )
        for candidate in step.candidates
    )
    return tag(
        "details",
        tag("summary", f"one of {len(offer.candidates)} cards"),
        tag("p", f"The model heard: {offer.heard}") if offer.heard else "",
        table(("", "Card", "Source", "Judge"), *rows),
    )


def _measures(measures: Measures) -> Html:
    sheets = (
        tag("table", tag("tr", tag("th", title, colspan=4)), map(_measure, lines))
        for title, lines in tables([measures])
    )
    return tag("div", sheets, kind="measures")


def _measure(line: Line) -> Html:
    [cell] = line.cells
    return tag(
        "tr",
        tag("td", line.label, kind="part" if line.is_part else ""),
        tag("td", cell.text),
        tag("td", cell.aside, kind="faint"),
        tag("td", _plot(cell)),
    )


def _plot(cell: Cell) -> str:
    if cell.span is None:
        return ""
    low, _, high = cell.span
    return tag("span", tag("span", style=f"left:{low:.0%};width:{high - low:.0%}"), kind="plot")
