"""One run of `jamtui compose`, from a request to a full folder."""

from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from pathlib import Path
from random import randrange

from jamtui import __version__
from jamtui.agents.providers import Spending, open_gateway
from jamtui.config.settings import AgentSettings
from jamtui.errors import JamError
from jamtui.sets.journal import JournalWriter
from jamtui.studio.band.folder import HISTORY, JOURNAL, clear, publish, unfinished_song
from jamtui.studio.band.models import ModelBand
from jamtui.studio.band.producer import Band, produce
from jamtui.studio.band.records import Published, Song, SongRecord, SongStarted
from jamtui.studio.band.telling import ending_of, progress_of
from jamtui.studio.builtin.arranger import meter_for
from jamtui.studio.builtin.band import BuiltinBand
from jamtui.studio.builtin.request import read_request
from jamtui.studio.keeping import keep
from jamtui.text import counted


async def compose(
    request: str,
    folder: Path,
    settings: AgentSettings,
    tell: Callable[[str], None],
    *,
    seed: int | None = None,
    force: bool = False,
) -> Song:
    """Write the song, or continue the unfinished one in the folder, and tell of each step."""
    spending = Spending(settings.spend_limit)
    gateway = open_gateway(settings.model, settings, spending)
    model = "none" if gateway is None else settings.model.partition(":")[0].strip().lower()
    if gateway is None:
        meter_for(read_request(request))  # Refused before a song in the folder is touched.
    if force:
        clear(folder)
    song = unfinished_song(folder, request, seed)
    if song and (song.start.model == "none") != (model == "none"):
        raise JamError(
            f"the song in {folder} was begun with --model {song.start.model}; "
            "continue with that, or pass --force to start again"
        )
    async with AsyncExitStack() as stack:
        journal = stack.enter_context(closing(JournalWriter(folder / JOURNAL, resume=True)))
        band: Band = BuiltinBand()
        if gateway:
            await stack.enter_async_context(gateway)
            band = ModelBand(gateway)
        if song:
            tell(f"Continuing the song in {folder}")
        else:
            seed = randrange(10**6) if seed is None else seed
            song = Song(SongStarted(request, seed, model, __version__))
            keep(journal, song.start)

        def record(step: SongRecord) -> None:
            keep(journal, step)
            if words := progress_of(step):
                tell(words)

        settled = await produce(song, band, record)
        if spending.calls:
            tell(f"{counted(spending.calls, 'model call')}, ${spending.cost:.2f}")
        if settled.ending == "failed":
            publish(song, folder)
            raise JamError(
                f"{ending_of(song)} {folder / HISTORY} shows what was written; "
                "try another --model, with --force"
            )
        tell(f"{ending_of(song)}\nRendering the audio")
        publish(song, folder)
        record(Published())
    return song
