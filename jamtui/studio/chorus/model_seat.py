"""A model in a seat: what it is shown, and how its reply is read."""

import re
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents.providers import Gateway, InvalidReply, Request, read_json
from jamtui.agents.providers.schemas import TEXT, WHOLE, list_of, record_of, request_from
from jamtui.studio.chorus.baselines import arpeggio
from jamtui.studio.chorus.game import BarPlayed, Game, standing_of
from jamtui.studio.chorus.rules import (
    MOST_NOTED,
    MOST_SAID,
    REST,
    STEPS,
    TOP_DEGREE,
    VOICES,
    Bar,
)
from jamtui.text import one_line

CALL_SECONDS = 30.0

_REPLY = record_of(target=WHOLE, steps=list_of(WHOLE), say=TEXT, notes=TEXT)
_MOST_TOKENS = 900
_RESTS = (".", "-", "r", "rest")


class _Reply(Struct):
    steps: list[float | str] | str
    target: int | None = None
    say: str | None = None
    notes: str | None = None


async def ask_model(gateway: Gateway, game: Game, voice: int) -> BarPlayed:
    """One try and one retry; after those, the arpeggio."""
    request, read = _observation(game, voice), partial(read_reply, turn=game.turn, voice=voice)
    outcome = await gateway.ask(request, read, CALL_SECONDS)
    bar, cause, exchanges = outcome.value, outcome.cause, outcome.exchanges

    def read_once(text: str) -> BarPlayed | str:
        try:
            return read(text)
        except InvalidReply as why:
            return str(why)

    # The gateway retries an unusable reply by itself, but not one that never came.
    if bar is None and len(exchanges) < 2:
        hinted = replace(request, fresh=f"{request.fresh}\n\nYour first try failed: {cause}")
        retry = await gateway.ask(hinted, read_once, CALL_SECONDS)
        exchanges = exchanges + retry.exchanges
        if isinstance(retry.value, BarPlayed):
            bar = retry.value
        cause = retry.value if isinstance(retry.value, str) else cause
    if bar is None:
        steps = arpeggio(game.setup, game.turn, voice)
        bar = BarPlayed(game.turn, voice, game.turn, steps, fallback=one_line(cause, 200))
    return replace(bar, exchanges=tuple(exchanges))


def read_reply(text: str, turn: int, voice: int) -> BarPlayed:
    reply = read_json(text, _Reply)
    target = turn if reply.target is None else reply.target
    if not 0 <= target <= turn:
        raise InvalidReply(f"target must be from 0 to {turn}, not {target}")
    words = re.findall(r"[^\s,]+", reply.steps) if isinstance(reply.steps, str) else reply.steps
    if len(words) != STEPS:
        raise InvalidReply(f"steps must hold exactly {STEPS} tokens, not {len(words)}")
    say, notes = one_line(reply.say or "", MOST_SAID), one_line(reply.notes or "", MOST_NOTED)
    return BarPlayed(turn, voice, target, tuple(map(_token, words)), say, notes)


def _token(word: float | str) -> int:
    if str(word).strip().lower() in _RESTS:
        return REST
    try:
        token = round(float(word))
    except (ValueError, OverflowError):
        token = None
    if token is None or not REST <= token <= TOP_DEGREE:
        raise InvalidReply(f"`{one_line(str(word), 20)}` is not -1 or a degree from 0 to 13")
    return token


def _written(bar: Bar) -> str:
    return " ".join(map(str, bar))


def _observation(game: Game, voice: int) -> Request:
    setup, turn = game.setup, game.turn
    score, credits, _ = standing_of(game.grid, setup)
    parts = ", ".join(f"{name} {value:.3f}" for name, value in score._asdict().items())
    said = (bar for bars in game.turns[-1:] for bar in bars if bar.say and bar.voice != voice)
    grid = (
        f"{VOICES[line]} bar {number}: {_written(bar)}"
        for line, bars in enumerate(game.held)
        for number, bar in enumerate(bars)
    )
    return request_from(
        "chorus-seat",
        _REPLY,
        _MOST_TOKENS,
        voice=VOICES[voice],
        key=setup.key_name,
        bpm=setup.bpm,
        chords="; ".join(f"bar {n}: {r} {r + 2} {r + 4}" for n, r in enumerate(setup.roots)),
        turn=turn,
        targets=", ".join(map(str, range(turn + 1))),
        grid="\n".join(grid),
        score=f"{score.piece:.2f} ({parts})" if turn else "nothing yet",
        credit=f"{credits[voice]:+.2f}",
        heard="\n".join(f"{VOICES[bar.voice]}: {bar.say}" for bar in said)
        or ("(nothing)" if game.start.talk else "(talk is off in this game)"),
        notes=game.notes_of(voice) or "(none)",
    )
