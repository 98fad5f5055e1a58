"""The performer's simple `let` definitions, written out in later expressions."""

import re

from jamtui.pattern.errors import Unsupported
from jamtui.pattern.limits import check_length
from jamtui.pattern.parser import parse
from jamtui.pattern.tokens import scan

_EQUATION = re.compile(r"([a-z_][\w']*)((?:\s+[a-z_][\w']*)*)\s*=\s(.*)", re.DOTALL)
_SIGNATURE = re.compile(r"[a-z_][\w']*\s*::")


def _uncommented(source: str) -> str:
    return "".join(
        re.sub(r".", " ", token.text) if token.kind == "comment" else token.text
        for token in scan(source.expandtabs())
    )


def _equations(statement: str) -> list[str]:
    """Those that line up with the first, or follow a semicolon."""
    text = re.sub(r"\A(\s*)let\b", r"\1   ", _uncommented(statement))
    rows = [row for row in text.split("\n") if row.strip()]
    margin = len(rows[0]) - len(rows[0].lstrip()) if rows else 0
    equations = [""]
    for row in rows:
        if row[: margin + 1].strip():
            equations.append("")
        for token in scan(f"{row}\n"):
            if token.text == ";":
                equations.append("")
            else:
                equations[-1] += token.text
    return [equation.strip() for equation in equations if equation.strip()]


class Definitions:
    """Immutable, so that one thread can define while another expands."""

    def __init__(self, bodies: dict[str, str] | None = None) -> None:
        self._bodies = bodies or {}

    def expand(self, expression: str, shadowed: tuple[str, ...] = ()) -> str:
        if not self._bodies:
            return expression
        hidden, in_parameters, pieces = set(shadowed), False, []
        for token in scan(expression):
            in_parameters = token.text == "\\" or (in_parameters and token.text != "->")
            if in_parameters:
                hidden.add(token.text)
            known = token.kind == "name" and token.text not in hidden
            pieces.append(self._bodies.get(token.text, token.text) if known else token.text)
        expanded = "".join(pieces)
        check_length(expanded)
        return expanded

    def with_statement(self, statement: str) -> "Definitions":
        defined = Definitions(dict(self._bodies))
        for equation in _equations(statement):
            if _SIGNATURE.match(equation):
                continue
            if not (found := _EQUATION.fullmatch(equation)):
                raise Unsupported("only `let name = ...` and `let name x = ...` can be defined")
            name, parameters = found[1], tuple(found[2].split())
            body = defined.expand(found[3], parameters)
            parse(body)
            arrow = f"\\{' '.join(parameters)} -> " if parameters else ""
            defined._bodies[name] = f"({arrow}{body})"
        return defined
