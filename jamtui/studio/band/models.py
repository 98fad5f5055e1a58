"""The band played by a model. Only its arranger and its critic have built-in stand-ins."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents.providers import Gateway, InvalidReply, Outcome, Request, read_json
from jamtui.agents.providers.schemas import (
    FLAG,
    TEXT,
    WHOLE,
    list_of,
    one_of,
    record_of,
    request_from,
)
from jamtui.errors import JamError
from jamtui.studio.band.brief import Brief, Feel, Player, Style, Timbre
from jamtui.studio.band.draft import MOST_CHANGES, Draft
from jamtui.studio.band.records import Briefed, Change, PartWritten, Song, Verdict
from jamtui.studio.builtin.band import BuiltinBand
from jamtui.studio.notation import MOST_CHARACTERS
from jamtui.text import one_line, printable

T = TypeVar("T")

CALL_SECONDS = 600.0
LONGEST_WAIT = 60.0
"""For a provider that asks for a pause. A longer one ends the run, which can be continued."""

_BRIEF = record_of(
    title=TEXT, description=TEXT, key=TEXT, bpm=WHOLE, beats=WHOLE, unit=one_of(1, 2, 4, 8, 16),
    bars=WHOLE, chords=list_of(TEXT), drums=FLAG, groove=FLAG, riff=FLAG,
    feel=one_of(*get_args(Feel)), timbre=one_of(*get_args(Timbre)), style=one_of(*get_args(Style)),
)  # fmt: skip
_PART = record_of(idea=TEXT, notation=TEXT)
_REVIEW = record_of(
    summary=TEXT,
    changes=list_of(record_of(player=one_of(*get_args(Player)), text=TEXT)),
    approve=FLAG,
)


class _Part(Struct):
    notation: str
    idea: str = ""


class _Review(Struct):
    approve: bool
    summary: str = ""
    changes: tuple[Change, ...] = ()


class ModelBand:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._stand_in = BuiltinBand()

    async def arrange(self, song: Song) -> Briefed:
        request = request_from("band-arranger", _BRIEF, 1200, request=song.start.request)
        outcome = await self._ask("the arranger", request, _read_brief)
        briefed = (
            Briefed(outcome.value, source="model")
            if outcome.value
            else await self._stand_in.arrange(song)
        )
        return replace(briefed, exchanges=tuple(outcome.exchanges))

    async def play(self, song: Song, player: Player, changes: list[str]) -> PartWritten:
        number = len(song.rounds)
        before = song.rounds[-2].notation[player] if number > 1 else ""
        request = request_from(
            "band-player",
            _PART,
            3000,
            brief=describe(song.brief),
            player=player,
            part=before or "(none yet)",
            changes="\n".join(f"- {change}" for change in changes) or "(none)",
        )
        outcome = await self._ask(f"the {player} player", request, _read_part)
        part = outcome.value or _Part("", outcome.cause)
        notation, idea = printable(part.notation[: MOST_CHARACTERS + 1]), one_line(part.idea)
        exchanges = tuple(outcome.exchanges)
        return PartWritten(number, player, notation, idea, source="model", exchanges=exchanges)

    async def review(self, song: Song, draft: Draft) -> Verdict:
        number, notation = len(song.rounds), song.rounds[-1].notation
        score = "\n\n".join(f"{player}:\n{notation[player]}" for player in draft.parts)
        request = request_from(
            "band-critic", _REVIEW, 1200, brief=describe(song.brief), score=score
        )
        outcome = await self._ask("the critic", request, lambda text: _read_review(text, draft))
        if review := outcome.value:
            verdict = Verdict(
                number, "critic", review.approve, review.summary, review.changes, source="model"
            )
        else:
            verdict = await self._stand_in.review(song, draft)
        return replace(verdict, exchanges=tuple(outcome.exchanges))

    async def _ask(self, who: str, request: Request, read: Callable[[str], T]) -> Outcome[T]:
        """A reply, good or bad. With none at all, the run stops where it can be taken up."""
        request = replace(request, kind="plan")
        outcome = await self._gateway.ask(request, read, CALL_SECONDS)
        if outcome.ending in ("failed", "skipped") and 0 < outcome.retry_in <= LONGEST_WAIT:
            await asyncio.sleep(outcome.retry_in + 0.1)
            outcome = await self._gateway.ask(request, read, CALL_SECONDS)
        if outcome.ok or outcome.ending == "invalid":
            return outcome
        raise JamError(
            f"{who} got no answer: {outcome.cause}. "
            "What was written is kept; run the same command to continue"
        )


def describe(brief: Brief) -> str:
    """Sent in every round, since with only a list of faults all songs drift to one style."""
    chords = " | ".join(f"{bar + 1}: {brief.chords_in(bar)}" for bar in range(brief.bars))
    lines = [
        f"{brief.title}: {brief.description}",
        f"{brief.summary()} · {brief.feel} · players: {', '.join(brief.players)}",
        f"Chords by bar: {chords}",
        *(["This is a groove: bass and drums may keep a steady pulse."] if brief.groove else []),
        *(["The lead is a riff: it may loop."] if brief.riff else []),
    ]
    return "\n".join(lines)


def _read_brief(text: str) -> Brief:
    brief = read_json(text, Brief)
    title = one_line(brief.title, 80) or "Untitled"
    return replace(brief, title=title, description=one_line(brief.description, 600))


def _read_part(text: str) -> _Part:
    """Never refuses: the checker does that, and names the bars."""
    try:
        return read_json(text, _Part)
    except InvalidReply:
        return _Part(text)


def _read_review(text: str, draft: Draft) -> _Review:
    review = read_json(text, _Review)
    changes = tuple(
        Change(change.player, one_line(change.text))
        for change in review.changes
        if change.player in draft.parts and change.text.strip()
    )
    if not review.approve and not changes:
        raise InvalidReply(f"approve, or ask a change of one of {', '.join(draft.parts)}")
    return _Review(review.approve, one_line(review.summary, 600), changes[:MOST_CHANGES])
