"""A song's folder: begun, continued or refused, and filled when the song is settled."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import copyfile

import msgspec

from jamtui.errors import JamError, UsageError
from jamtui.sets.journal import read_records
from jamtui.studio.band.draft import Draft, assemble
from jamtui.studio.band.history import history_page
from jamtui.studio.band.pressing import piece_of, plan_of
from jamtui.studio.band.producer import CEILING
from jamtui.studio.band.records import Song, SongRecord
from jamtui.studio.keeping import write_text
from jamtui.studio.tidal import tidal_file
from jamtui.text import one_line

JOURNAL, HISTORY = "song.jsonl", "history.html"
_AUDIO = {number: f"round-{number}.wav" for number in range(1, CEILING + 1)}
_FILES = (HISTORY, "song.wav", "song.tidal", "song.mid", "plan.json", *_AUDIO.values(), JOURNAL)
_CURE = "choose another --out, or pass --force to replace it"


def read_song(folder: Path) -> Song:
    start, *records = read_records(folder / JOURNAL, SongRecord, "song")
    song = Song(start)
    for record in records:
        song.take(record)
    return song


def unfinished_song(folder: Path, request: str, seed: int | None) -> Song | None:
    """The song to continue, or None in a free folder. Any other song there is refused."""
    journal = folder / JOURNAL
    if not journal.is_file() or not journal.stat().st_size:
        if found := next((name for name in _FILES[:-1] if (folder / name).exists()), None):
            raise UsageError(f"{folder} already holds {found}; {_CURE}")
        return None
    song = read_song(folder)
    if song.published:
        raise UsageError(f"{folder} already holds a song; {_CURE}")
    if song.start.request != request or seed not in (None, song.start.seed):
        raise UsageError(
            f'{folder} holds an unfinished song, "{one_line(song.start.request, 80)}" with seed '
            f"{song.start.seed}; repeat those to continue it, {_CURE}"
        )
    return song


def clear(folder: Path) -> None:
    """Remove a song's own files, and no others."""
    try:
        for name in _FILES:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise JamError(f"cannot replace the song in {folder}: {error.strerror}") from error


def publish(song: Song, folder: Path) -> None:
    """The audio comes last, so that a machine that cannot render still gets the rest."""
    assert song.settled
    drafts = {past.number: assemble(song.brief, past.notation) for past in song.rounds}
    readable = {number: draft for number, draft in drafts.items() if not draft.errors}
    write_text(folder / HISTORY, history_page(song, drafts, _AUDIO))
    if not readable:
        return
    final = readable[song.settled.round]
    piece = piece_of(final)
    write_text(folder / "song.tidal", tidal_file(piece))
    plan = msgspec.json.format(msgspec.json.encode(plan_of(final)).decode())
    write_text(folder / "plan.json", plan + "\n")
    piece.write_midi(folder / "song.mid")

    def render(number: int, draft: Draft) -> None:
        piece_of(draft).write_audio(folder / _AUDIO[number])

    with ThreadPoolExecutor() as pool:
        list(pool.map(render, readable, readable.values()))
    try:
        copyfile(folder / _AUDIO[song.settled.round], folder / "song.wav")
    except OSError as error:
        raise JamError(f"cannot write {folder / 'song.wav'}: {error.strerror}") from error
