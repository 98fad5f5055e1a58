"""Web pages of one file each, that load nothing from the network and keep text as text."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from jamtui.config.files import read_text
from jamtui.text import printable


class Html(str):
    """Markup that is already safe. Any other string given to `tag` is escaped."""

    __slots__ = ()


def tag(name: str, /, *children: str | Iterable[str], **attributes: object) -> Html:
    """`kind` stands for the attribute `class`, and `_` in a name for `-`."""
    texts = (text for child in children for text in ([child] if isinstance(child, str) else child))
    inside = "".join(text if isinstance(text, Html) else _escaped(text) for text in texts)
    written = "".join(
        f' {"class" if key == "kind" else key.replace("_", "-")}="{_escaped(str(value))}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{written}>{inside}</{name}>")


def table(*rows: Sequence[str]) -> Html:
    head, *body = rows
    cells = (tag("tr", (tag("td", cell) for cell in row)) for row in body)
    return tag("table", tag("tr", (tag("th", cell) for cell in head)), cells)


def page(title: str, *body: Html, style: str = "", script: str = "") -> str:
    """`style` and `script` are jamtui's own, and go in as they are."""
    return Template(read_text(Path(__file__).with_name("page.html"))).substitute(
        title=_escaped(title),
        style=style,
        body="\n".join([*body, *([tag("script", Html(script))] if script else [])]),
    )


def _escaped(text: str) -> str:
    return escape(printable(text))
