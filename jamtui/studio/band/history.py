"""history.html: every round of a song, to see and to hear."""

from collections.abc import Iterator, Mapping

from jamtui.export.markup import Html, table, tag
from jamtui.studio.band.draft import Draft
from jamtui.studio.band.pressing import piece_of
from jamtui.studio.band.records import Round, Song, Verdict
from jamtui.studio.band.telling import ending_of, stance_of, work_of
from jamtui.studio.page import fault_table, roll_with_legend, studio_page

_DOWNLOADS = ("song.wav", "song.mid", "song.tidal", "plan.json")


def history_page(song: Song, drafts: Mapping[int, Draft], audio: Mapping[int, str]) -> str:
    """The newest round comes first. `audio` names each round's file, beside the page."""
    assert song.settled
    brief, ending = song.brief, song.settled.ending
    band = "the built-in band" if song.start.model == "none" else "a model's band"
    links = (tag("a", name, href=name) for name in _DOWNLOADS if ending != "failed")
    heading = tag(
        "header",
        tag("h1", brief.title),
        tag("p", f"“{song.start.request}”"),
        tag("p", brief.description) if brief.description != song.start.request else "",
        tag("p", f"{brief.summary()} · {band} · seed {song.start.seed}", kind="faint"),
        tag("p", ending_of(song), kind="good" if ending in ("approved", "tolerated") else "bad"),
        tag("nav", links),
    )
    sections = (
        _round(
            past,
            drafts[past.number],
            audio[past.number],
            is_song=past.number == song.settled.round and ending != "failed",
        )
        for past in reversed(song.rounds)
    )
    return studio_page(brief.title, heading, *sections)


def _round(past: Round, draft: Draft, audio: str, *, is_song: bool) -> Html:
    title = f"Round {past.number}{' · the song' * is_song} · {past.verdicts['checker'].summary}"
    player = roll = Html()
    if not draft.errors:
        parts, piece = list(draft.parts.values()), piece_of(draft)
        seconds = f"{piece.bars / piece.cps:.3f}"
        player = tag("audio", controls="", preload="metadata", src=audio, data_seconds=seconds)
        roll = roll_with_legend(parts, draft.frame, draft.faults)
    players = ((name, work_of(past.parts[name])) for name in draft.brief.players)
    notation = (tag("div", tag("h3", name), tag("pre", past.notation[name])) for name in past.parts)
    return tag(
        "section",
        tag("header", tag("h2", title), player),
        roll,
        tag(
            "div", _verdicts(past), tag("div", table(("Player", "Work"), *players)), kind="columns"
        ),
        fault_table(draft.faults) if not draft.errors and draft.faults else "",
        tag("details", tag("summary", "Notation"), notation),
        kind="chosen" if is_song else "",
        id=f"round-{past.number}",
    )


def _verdicts(past: Round) -> Iterator[Html]:
    yield from map(_verdict, past.verdicts.values())
    if "critic" not in past.verdicts:
        why = "A draft that cannot be read is not sent to the critic."
        yield tag("div", tag("h3", "The critic was not asked"), tag("p", why, kind="faint"))


def _verdict(verdict: Verdict) -> Html:
    stance = tag("span", stance_of(verdict), kind="good" if verdict.approve else "bad")
    asked = [tag("li", tag("b", f"{change.player}: "), change.text) for change in verdict.changes]
    return tag(
        "div",
        tag("h3", f"The {verdict.by} ", stance),
        tag("p", verdict.summary),
        tag("details", tag("summary", "What it asked"), tag("ul", asked)) if asked else "",
        kind=f"verdict {verdict.by}",
    )
