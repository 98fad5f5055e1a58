"""A song's records in plain words, for the terminal and the history page."""

from jamtui.studio.band.producer import TOLERANCE
from jamtui.studio.band.records import Briefed, PartWritten, RoundOpened, Song, SongRecord, Verdict
from jamtui.text import counted


def ending_of(song: Song) -> str:
    assert song.settled
    number, rounds = song.settled.round, counted(len(song.rounds), "round")
    count = song.rounds[number - 1].verdicts["checker"].summary
    return {
        "approved": f"Approved by both reviewers in round {number}, with {count}.",
        "tolerated": (
            f"Approved by the critic in round {number}, with {count}: "
            f"within the tolerance of {TOLERANCE}."
        ),
        "stopped": (
            f"Stopped at the limit after {rounds}, without approval. "
            f"The song is the draft of round {number}, with {count}."
        ),
        "failed": f"No song: none of the {rounds} gave a draft that could be read ({count}).",
    }[song.settled.ending]


def work_of(part: PartWritten) -> str:
    if part.source == "kept":
        return "kept its part"
    return part.remark or ("wrote its part" if part.round == 1 else "revised its part")


def stance_of(verdict: Verdict) -> str:
    return "approves" if verdict.approve else "asks for changes"


def progress_of(record: SongRecord) -> str:
    """Empty for a record that needs no telling."""
    match record:
        case Briefed(brief=brief):
            chords = " | ".join(brief.chords)
            return f"{brief.title}{_stand_in(record)}\n  {brief.summary()}\n  {chords}"
        case RoundOpened():
            return f"Round {record.round}"
        case PartWritten():
            return f"  {record.player:<8} {work_of(record)}"
        case Verdict():
            return f"  {record.by:<8} {stance_of(record)}: {record.summary}{_stand_in(record)}"
    return ""


def _stand_in(work: Briefed | Verdict) -> str:
    if work.source == "builtin" and work.exchanges:
        return f" (built-in, as the model's reply was unusable: {work.exchanges[-1].cause})"
    return ""
