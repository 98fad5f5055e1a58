"""What a song's history and a game's page share."""

from collections.abc import Sequence
from pathlib import Path

from jamtui.config.files import read_text
from jamtui.export.markup import Html, page, table, tag
from jamtui.music.faults import WEIGHTS, Fault, Frame, Part
from jamtui.studio.roll import piano_roll


def studio_page(title: str, *body: Html) -> str:
    style, script = (read_text(Path(__file__).with_name(name)) for name in ("roll.css", "roll.js"))
    return page(title, *body, style=style, script=script)


def roll_with_legend(parts: Sequence[Part], frame: Frame, faults: Sequence[Fault]) -> Html:
    keys = (tag("span", part.name, kind=f"key part-{index}") for index, part in enumerate(parts))
    roll = tag("div", Html(piano_roll(parts, frame, faults)), kind="scroll")
    return tag("div", roll, tag("p", keys, kind="legend"))


def fault_table(faults: Sequence[Fault]) -> Html:
    rows = ((str(f.bar or "all"), f.text, str(WEIGHTS[f.kind])) for f in faults)
    return tag("details", tag("summary", "Faults by bar"), table(("Bar", "Fault", "Weight"), *rows))
