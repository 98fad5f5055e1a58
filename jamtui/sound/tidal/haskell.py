"""The statements that jamtui sends. Each binds nothing, so GHCi keeps nothing of them."""

import math
import re
from collections.abc import Sequence

from jamtui.sound.player import orbit_of, trial_cycles

TEMPO = "!tempo"
"""Sorts before every channel, so that a downbeat already has the tempo that starts on it."""
FRAME_START = "\x1b]7770;"
FRAME_END = "\a"
MAX_CHARACTERS = 100_000

START_HEARTBEAT = "_ <- J.forkIO (jam'beat 0 0)"
OBEY_HUSH = "_ <- jam'obey"
FORGET = "_ <- jam'forget"
RESET_ALL = "_ <- T.streamAll tidal id"
PANIC = '_ <- T.streamOnce tidal (T.sound "superpanic")'

_DEFINITION = re.compile(
    r"(let|import|data|type|newtype|class|instance|default|infix[lr]?|set[FISRB]|:set|:m|:script)\b"
    r"|[a-z_][\w']*(\s+[\w']+)*\s*(=|::)\s"
)
_STOPPED_CLOCK = re.compile(r'\s*setcps[\s$("]*(-\s*[\d.]+|0+(\.0*)?)[\s)"]*')
_COMMENTS = re.compile(r"\A(\s*--.*\n)*\s*")


def string(text: str) -> str:
    safe = (c if " " <= c <= "~" and c not in '"\\' else f"\\{ord(c)}\\&" for c in text)
    return f'"{"".join(safe)}"'


def number(value: float) -> str:
    return f"({value!r})"


def emit(text: str) -> str:
    """Print a String expression in one write, which no other thread can cut into."""
    write = "Data.Tuple.uncurry (System.IO.hPutBuf System.IO.stdout)"
    return f"Foreign.C.String.withCAStringLen ({text}) ({write})"


def refusal(source: str) -> str | None:
    """Why the source cannot be sent at all."""
    if len(source) > MAX_CHARACTERS:
        return f"the code is over the limit of {MAX_CHARACTERS:,} characters; split it"
    if any(line.strip() in (":{", ":}") for line in source.splitlines()):
        return "`:{` and `:}` are not needed here; remove them"
    if re.match(r"\s*:q", source):
        return "that would stop Tidal; quit jamtui instead"
    if _STOPPED_CLOCK.fullmatch(source):
        return "a tempo of zero would stop Tidal's clock for good; use hush instead"
    return None


def block(source: str) -> str:
    text = source.removeprefix("\ufeff").replace("\r\n", "\n").expandtabs()
    return text.strip() if text.lstrip().startswith(":") else f":{{\n{text}\n:}}"


def statement(source: str) -> str:
    """The performer's own. GHCi knows an import only by its first word."""
    return block(source if "import" not in source else _COMMENTS.sub("", source))


def is_definition(source: str) -> bool:
    """Whether a new GHCi needs this statement again."""
    return _DEFINITION.match(_COMMENTS.sub("", source)) is not None


def play(line: int, hushes: int, channel: str, expression: str, now: float) -> str:
    cycles = trial_cycles(expression, now)
    call = f"jam'play {line} {hushes} {channel != TEMPO} {cycles} {_sink(channel)}"
    return block(f"_ <- {call} (\n{expression}\n )")


def silence(channel: str) -> str:
    return f"_ <- {_sink(channel)} T.silence"


def check(expression: str) -> str:
    return block(f"_ <- jam'check (\n{expression}\n )")


def tempo(changes: Sequence[tuple[int, float]], horizon: float) -> str | None:
    """Each change holds for one cycle, or one that is late until the next that it can make."""
    ends = [cycle for cycle, _ in changes[1:]] + [math.inf]
    parts = [
        f"T.filterWhen (\\t -> t >= {number(cycle)} && t < "
        f"{number(min(end, math.ceil(max(cycle, horizon)) + 1))}) (T.cps {number(cps)})"
        for (cycle, cps), end in zip(changes, ends, strict=False)
    ]
    return f"T.stack [{', '.join(parts)}]" if parts else None


def _sink(channel: str) -> str:
    """The boot file's own `d1`, with whatever routing it has."""
    if orbit_of(channel) is not None:
        return channel
    return f"(T.streamReplace tidal {string(channel)})"
