"""What the reader dialog shows: help, an exchange with a model, code and its explanation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby, zip_longest

from jamtui.sets.records import Exchanged
from jamtui.text import printable
from jamtui.ui import rows as r
from jamtui.ui.code import highlighted, wrapped_code
from jamtui.ui.keys import KeyMap, key_label
from jamtui.ui.rows import Row, inked

Page = Callable[[int], Sequence[Row]]
"""Gives its rows for a width."""

KEY_COLUMN = 12
TWO_COLUMNS = 130
MARKS = (
    ("▮ ▂▄▆", "A hit; a note, taller when higher"),
    ("▯ ▄▁▁", "An event left to chance; a long note"),
    ("›", "A line that the selected card would change"),
    ("▶", "A change that is waiting for its bar"),
    ("★", "A surprise"),
    ("↗", "A log entry that opens to its prompt and reply"),
)


def prose(*paragraphs: Row) -> Page:
    return lambda width: [row for paragraph in paragraphs for row in r.wrapped(paragraph, width)]


def heading(words: str, width: int) -> Row:
    return r.clipped(
        ((f"{words} ", "bold primary"), ("─" * (width - len(words) - 1), "border")), width
    )


def table(pairs: Iterable[tuple[Row, Row]], column: int, width: int) -> list[Row]:
    rows = []
    for left, right in pairs:
        sides = r.wrapped(left, column - 1), r.wrapped(right, width - column)
        rows += [r.fitted(one, column) + two for one, two in zip_longest(*sides, fillvalue=())]
    return rows


def help_page(keymap: KeyMap) -> Page:
    def page(width: int) -> list[Row]:
        column = (width - 4) // 2 if width >= TWO_COLUMNS else width
        groups = {name: _help_lines(keymap, name) for name in keymap.groups} | {"Marks": MARKS}
        sections = []
        for name, lines in groups.items():
            pairs = ((inked(keys, "bold accent"), inked(words)) for keys, words in lines)
            sections.append([heading(name, column), *table(pairs, KEY_COLUMN, column), ()])
        rows = [row for section in sections for row in section]
        if column == width:
            return rows[:-1]
        ends = [sum(map(len, sections[:count])) for count in range(len(sections))]
        half = min(ends, key=lambda end: abs(2 * end - len(rows)))
        sides = zip_longest(rows[: half - 1], rows[half:-1], fillvalue=())
        return [r.fitted(left, column + 4) + right for left, right in sides]

    return page


def _help_lines(keymap: KeyMap, group: str) -> Sequence[tuple[str, str]]:
    lines = []
    for _, members in groupby(keymap.groups[group], lambda action: action.family or action.id):
        actions = list(members)
        first = actions[0]
        keys = " ".join(map(key_label, keymap.keys[first.id][:2]))
        if first.family:
            keys = keymap.label(*(action.id for action in actions))
        lines.append((keys or "palette", first.family or first.help))
    return lines


def exchange_page(exchange: Exchanged, prompts: Mapping[str, str]) -> Page:
    """The whole reply, then the whole prompt, from what changes most to what never does."""
    outcome = ": ".join(filter(None, (exchange.outcome, exchange.cause)))
    facts = (
        inked(exchange.model, "bold"),
        inked(f"{exchange.seconds:.1f} s"),
        inked(outcome, "good" if exchange.outcome == "ok" else "warning"),
        inked(f"{exchange.tokens_in} tokens in ({exchange.tokens_cached} cached)", "muted"),
        inked(f"{exchange.tokens_out} out", "muted"),
        inked(f"${exchange.cost:.4f}", "muted"),
    )
    parts = (
        ("Reply", exchange.reply or "(none)"),
        ("Prompt, the fresh part", exchange.fresh),
        ("Prompt, the fixed part", prompts.get(exchange.prompt, "(not in this journal)")),
    )

    def page(width: int) -> list[Row]:
        rows = r.wrapped(r.joined(facts), width)
        for title, text in parts:
            rows += [(), heading(title, width)]
            rows += r.wrapped(inked(printable(text).strip("\n").expandtabs(4)), width)
        return rows

    return page


def code_page(words: str, statements: Sequence[str]) -> Page:
    def page(width: int) -> list[Row]:
        rows = r.wrapped(inked(words), width)
        for statement in statements:
            rows += [(), *wrapped_code(highlighted(statement.expandtabs()), width)]
        return rows

    return page


def explanation_page(statement: str, parts: Sequence[tuple[str, str]]) -> Page:
    """A statement, then each part of it beside what that part does."""

    def page(width: int) -> list[Row]:
        column = min(max((len(code) for code, _ in parts), default=0) + 3, width * 2 // 5)
        pairs = ((highlighted(code), inked(words)) for code, words in parts)
        rows = wrapped_code(highlighted(statement.expandtabs()), width)
        return [*rows, (), heading("Part by part", width), *table(pairs, column, width)]

    return page
