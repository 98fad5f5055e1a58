"""The log: each record as a line in plain words, for the screen, headless play and replay."""

from typing import Literal, NamedTuple

from jamtui.music.wording import subject_of, verb_of
from jamtui.sets import records as r
from jamtui.text import one_line

_SOURCES = {"model": "Model", "builtin": "Performer", "cue": "Director", "human": "You"}
_ASKED_FOR = {"director": "a plan", "performer": "moves", "judge": "odds", "narrator": "a line"}


class Entry(NamedTuple):
    bar: int
    who: str
    text: str
    level: Literal["info", "warning", "error"] = "info"
    exchange: int | None = None
    """The `id` of the exchange with a model that lies behind it."""


def tell(record: r.AnyRecord) -> Entry | None:
    """The record's line in the log, as printable text, if it has one."""
    entry = _entry(record)
    return entry and entry._replace(who=one_line(entry.who, 20), text=one_line(entry.text, 600))


def _entry(record: r.AnyRecord) -> Entry | None:
    bar = record.bar if isinstance(record, r.Change) else max(1, int(record.at))
    match record:
        case r.TrackStarted():
            facts = (
                f"{record.style}/{record.subgenre}".rstrip("/"),
                record.key,
                f"{record.bpm:g} bpm",
            )
            return Entry(bar, "Director", f"{record.title}: {', '.join(filter(None, facts))}")
        case r.PhaseStarted():
            return Entry(bar, "Director", f"{record.phase}: {record.reason}")
        case r.CardPlayed(surprise=str(surprise)):
            return Entry(bar, "Director", f"surprise: {surprise.replace('_', ' ')}")
        case r.Moved():
            return Entry(bar, *_moved(record))
        case r.Restored():
            if record.why in ("dropped", "tempo"):
                return Entry(bar, "Tidal", record.words, "warning")
            return Entry(bar, "You", record.words)
        case r.Hushed():
            return Entry(bar, "You", "hush; undo brings the program back")
        case r.Cancelled(channel=None):
            return Entry(bar, "You", f"{record.why}: {record.words}")
        case r.Rejected(by="human"):
            return Entry(bar, "You", f"rejected: {_what(record)}")
        case r.Rejected():
            return Entry(bar, "Validator", f"refused {_what(record)}: {record.why}")
        case r.Offered():
            return _verdict(bar, record)
        case r.Exchanged():
            return _exchange(bar, record)
        case r.Noted():
            return Entry(bar, record.who, record.text, record.level, record.exchange)
        case r.Evaluated(error=str(error)):
            return Entry(bar, "Tidal", error, "error")
        case r.Evaluated() if record.kind != "channel":
            return Entry(bar, "You", record.code)
        case r.Rated():
            thumb = "liked" if record.up else "disliked"
            return Entry(bar, "You", f"{thumb} {record.channel or 'the track'}")
        case r.Bookmarked():
            return Entry(bar, "You", f"bookmark {record.label}")
        case r.SnapshotStored():
            return Entry(bar, "You", f"stored snapshot {record.slot}")
        case r.ClockSet(why="jump"):
            told = f"the cycle count jumped; bar {record.bar} is now cycle {record.cycle}"
            return Entry(bar, "Tidal", told, "warning")
        case r.ClockSet(why="resume"):
            return Entry(record.bar, "You", "resumed the set")
    return None


def _what(record: r.Moved | r.Rejected) -> str:
    return f"{subject_of(record.channel, record.role)} {verb_of(record.move())}".strip()


def _moved(record: r.Moved) -> tuple[str, str]:
    if record.source == "human":
        return "You", _what(record)
    if record.decision == "auto":
        why = f": {record.reason}" if record.reason else ""
        return _SOURCES[record.source], _what(record) + why
    return "You", f"{record.decision}: {_what(record)}"


def _exchange(bar: int, record: r.Exchanged) -> Entry:
    who, wanted = record.agent.title(), _ASKED_FOR.get(record.agent, "an answer")
    told = f"asked {record.model} for {wanted}, {record.seconds:.1f} s"
    if record.outcome in ("ok", "repaired"):
        mended = ": mended on the second try" if record.outcome == "repaired" else ""
        return Entry(bar, who, told + mended, exchange=record.id)
    return Entry(bar, who, f"{told}: {record.cause or record.outcome}", "warning", record.id)


def _verdict(bar: int, offer: r.Offered) -> Entry | None:
    pool = [candidate for candidate in offer.candidates if candidate.judged]
    from_model = sum(candidate.source == "model" for candidate in pool)
    if not pool or (not from_model and offer.judge == "builtin" and not offer.blind):
        return None
    # A cue or a step of the arc went first, so the verdict decided nothing.
    if offer.decision == "auto" and all(candidate.card != offer.chosen for candidate in pool):
        return None
    best = max(pool, key=lambda candidate: candidate.odds)
    told = (
        f"{best.words} ({best.source}, {best.odds:.0%}), "
        f"from {from_model} model + {len(pool) - from_model} built-in"
    )
    for candidate in pool:
        if offer.blind and candidate.card == offer.chosen:
            told += f"; yours was {candidate.source}, {candidate.odds:.0%}"
    return Entry(bar, "Judge", told, exchange=offer.exchanges[-1] if offer.exchanges else None)
