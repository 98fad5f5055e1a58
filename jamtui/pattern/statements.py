"""Says what one Tidal statement is: a channel's line, a definition, a hush and so on."""

import re
from typing import Literal, NamedTuple

from jamtui.pattern.tokens import SYMBOL

StatementKind = Literal["channel", "hush", "tempo", "definition", "command", "other"]

TRANSITIONS = (
    *("anticipate", "anticipateIn", "clutch", "clutchIn", "forId", "histpan", "interpolate"),
    *("interpolateIn", "jump", "jumpIn", "jumpIn'", "jumpMod", "jumpMod'", "mortal", "wait"),
    *("waitT", "xfade", "xfadeIn"),
)
ACTIONS = (
    *("asap", "getcps", "getnow", "hush", "mute", "nudgeAll", "once", "panic", "resetCycles"),
    *("setCycle", "setbpm", "setcps", "solo", "unmute", "unmuteAll", "unsolo", "unsoloAll"),
)

_NAME = r"[^\W\d][\w']*+"
_END = r"(?![\w'])"
_CHANNEL = re.compile(
    rf"""(?:d(?P<number>[1-9][0-9]?){_END}
    |(?P<head>p|{"|".join(TRANSITIONS)}){_END}\s*(?P<id>[0-9]{{1,9}}{_END}|"{{2,}}))""",
    re.VERBOSE,
)
_ACTION = re.compile(rf"(?:let|do|import|{'|'.join(ACTIONS)}){_END}|:[a-z]")
_EQUALS = rf"(?<!{SYMBOL})(?:=|::|<-)(?!{SYMBOL})"
_BINDING = re.compile(rf"(?:[\w'\s,()\[\]]|(?<=\(){SYMBOL}++(?=\)))++{_EQUALS}")
_DECLARATION = re.compile(rf"(?:import|data|type|newtype|class|instance|default|infix[lr]?){_END}")


class Statement(NamedTuple):
    """`code` is text that GHCi takes as one statement, without any comment at its end."""

    line: int
    code: str
    kind: StatementKind
    channel: str | None = None
    expression: str | None = None
    transition: str | None = None
    defines: tuple[str, ...] = ()
    scope: int | None = None
    """The same number for all the statements of one `do` block; None outside any."""


def needs_its_column(code: str) -> bool:
    """Whether later rows line up with something on the first, so that it must not be shifted."""
    first, _, rest = code.lstrip().partition("\n")
    return bool(rest.strip() and re.search(r"\b(?:let|do|of|where)\s+[^\s{]", first))


def begins_statement(bare: str) -> bool:
    """Whether a line, with its comments and strings hidden, plainly starts a statement."""
    return bool(_CHANNEL.match(bare) or _ACTION.match(bare) or _BINDING.match(bare))


def read_statement(line: int, code: str, bare: str) -> Statement:
    """`bare` is `code` with its comments turned to spaces and its strings to quote marks."""
    if bare.startswith(":"):
        return Statement(line, code, "command")
    if _DECLARATION.match(bare):
        return Statement(line, code, "definition")
    if let := re.match(rf"let{_END}\s*\{{?\s*", bare):
        if len(re.findall(r"\bin\b(?!')", bare)) >= len(re.findall(r"\blet\b", bare)):
            return Statement(line, code, "other")
        return Statement(line, code, "definition", defines=_bound(bare, let.end()))
    if _BINDING.match(bare):
        return Statement(line, code, "definition", defines=_bound(bare, 0))
    if head := _CHANNEL.match(bare):
        return _channel(line, code, bare, head)
    if bare in ("hush", "panic"):
        return Statement(line, code, "hush")
    return Statement(line, code, "tempo" if re.match(rf"set(?:cps|bpm){_END}", bare) else "other")


def _channel(line: int, code: str, bare: str, head: re.Match[str]) -> Statement:
    name = head["number"] or code[head.start("id") : head.end("id")].strip('"')
    channel = f"d{name}" if name.isdecimal() else name
    start, transition = head.end(), None
    if head["head"] in TRANSITIONS:
        start = _after_arguments(bare, start)
        transition = " ".join(code[:start].split())
    # `d1 . f $ x` plays `f $ x`.
    if joint := re.compile(rf"\s*[$.](?!{SYMBOL})").match(bare, start):
        start = joint.end()
    start += len(bare[start:]) - len(bare[start:].lstrip())
    expression = code[start:]
    if needs_its_column(bare[start:]):
        expression = "\n" + " " * len(code[:start].rpartition("\n")[2].expandtabs()) + expression
    return Statement(line, code, "channel", channel, expression, transition)


def _after_arguments(bare: str, start: int) -> int:
    """Where a transition's pattern begins: at its `$`, or else at its last argument."""
    depth, last = 0, start
    for mark in re.compile(r"""[][()$]|"+|[\w'][\w'.]*|\.""").finditer(bare, start):
        if depth == 0:
            if mark[0] in ("$", "."):
                return mark.start()
            last = mark.start()
        depth += (mark[0] in ("(", "[")) - (mark[0] in (")", "]"))
    return last


def _bound(bare: str, start: int) -> tuple[str, ...]:
    """The names bound by the equations that line up with the first, or follow a semicolon."""
    rows = (re.sub(r"\S", " ", bare[:start]) + bare[start:]).expandtabs().lstrip("\n").split("\n")
    rows = [row for row in rows if row.strip()]
    margin = len(rows[0]) - len(rows[0].lstrip()) if rows else 0
    names: list[str] = []
    for row in rows:
        first, *others = row.split(";")
        for equation in [first, *others] if first[: margin + 1].strip() else others:
            names += _names_on_the_left(equation.strip())
    return tuple(dict.fromkeys(names))


def _names_on_the_left(equation: str) -> list[str]:
    left = re.split(rf"{_EQUALS}|\s\|\s", equation, maxsplit=1)[0]
    if operator := re.match(rf"\(({SYMBOL}+)\)|{_NAME}\s*(?:`({_NAME})`|({SYMBOL}+))", left):
        return [name for name in operator.groups() if name]
    names = re.findall(_NAME, left)
    return names if left[:1] in ("(", "[") else names[:1]
