"""A song's folder: begun, continued or refused, and filled when the song is settled."""

from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryFile
from threading import Event

import msgspec

from jamtui.errors import JamError, UsageError
from jamtui.sets.journal import JournalWriter, read_records
from jamtui.studio.band.draft import Draft, assemble
from jamtui.studio.band.history import history_page
from jamtui.studio.band.pressing import piece_of, plan_of
from jamtui.studio.band.producer import CEILING
from jamtui.studio.band.records import Song, SongRecord, SongStarted
from jamtui.studio.keeping import keep, write_text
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


def song_to_continue(
    folder: Path, request: str, seed: int | None, model: str, *, force: bool
) -> Song | None:
    """None where a new song may be begun. Even `force` spares this very song's paid work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(
            f"cannot keep a song in {one_line(str(folder))}: {error.strerror}; "
            "give --out a folder that you can write to"
        ) from error
    try:
        song = _unfinished_song(folder, request, seed, model)
    except JamError:
        if not force:
            raise
        return None
    has_failed = song and song.settled and song.settled.ending == "failed"
    return None if force and has_failed else song


def _unfinished_song(folder: Path, request: str, seed: int | None, model: str) -> Song | None:
    """None in a free folder. Any other song there is refused."""
    journal = folder / JOURNAL
    song = read_song(folder) if journal.is_file() and journal.stat().st_size else None
    if not song:
        if found := next((name for name in _FILES[:-1] if (folder / name).exists()), None):
            raise UsageError(f"{folder} already holds {found}; {_CURE}")
        return None
    if song.published:
        raise UsageError(f"{folder} already holds a song; {_CURE}")
    if song.start.request != request or seed not in (None, song.start.seed):
        raise UsageError(
            f'{folder} holds an unfinished song, "{one_line(song.start.request, 80)}" with seed '
            f"{song.start.seed}; repeat those to continue it, {_CURE}"
        )
    if (song.start.model == "none") != (model == "none"):
        raise UsageError(
            f"the song in {folder} was begun with --model {song.start.model}; "
            f"repeat that to continue it, {_CURE}"
        )
    return song


def begin(folder: Path, start: SongStarted) -> None:
    """Remove an earlier song's own files, and no others."""
    try:
        for name in _FILES:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise JamError(f"cannot replace the song in {folder}: {error.strerror}") from error
    append(folder, start)


def append(folder: Path, record: SongRecord) -> None:
    with closing(JournalWriter(folder / JOURNAL, resume=True)) as journal:
        keep(journal, record)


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
    _render(readable, folder)
    try:
        copyfile(folder / _AUDIO[song.settled.round], folder / "song.wav")
    except OSError as error:
        raise JamError(f"cannot write {folder / 'song.wav'}: {error.strerror}") from error


def _render(drafts: dict[int, Draft], folder: Path) -> None:
    """Side by side. Ctrl-C reaches only this thread, which tells the others to give up."""
    is_over = Event()

    def go_on(_share: float) -> None:
        if is_over.is_set():
            raise CancelledError

    def render(number: int) -> None:
        piece_of(drafts[number]).write_audio(folder / _AUDIO[number], go_on)

    with ThreadPoolExecutor() as pool:
        try:
            for job in [pool.submit(render, number) for number in drafts]:
                # An endless wait can sleep through Ctrl-C.
                while wait([job], timeout=0.1).not_done:
                    pass
                job.result()
        finally:
            is_over.set()
