"""One run of `jamtui compose`, from a request to a full folder."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from random import randrange

from jamtui import __version__
from jamtui.agents.providers import Gateway, Spending, open_gateway
from jamtui.config.settings import AgentSettings
from jamtui.errors import JamError
from jamtui.studio.band.folder import HISTORY, append, begin, publish, song_to_continue
from jamtui.studio.band.models import ModelBand
from jamtui.studio.band.producer import Keep, produce
from jamtui.studio.band.records import Briefed, Published, Settled, Song, SongRecord, SongStarted
from jamtui.studio.band.telling import ending_of, progress_of
from jamtui.studio.builtin.band import BuiltinBand
from jamtui.studio.builtin.request import is_understood
from jamtui.studio.keeping import cost_of

_UNKNOWN_WORDS = (
    "The built-in band knows none of those words, so it chooses freely.\n"
    'It follows such as "a slow sad waltz in D minor"; a --model reads any request.'
)


def compose(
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
    if unfinished := song_to_continue(folder, request, seed, model, force=force):
        tell(f"Continuing the song in {folder}")
    elif gateway is None and not is_understood(request):
        tell(_UNKNOWN_WORDS)
    seed = randrange(10**6) if seed is None else seed
    song = unfinished or Song(SongStarted(request, seed, model, __version__))

    def record(step: SongRecord) -> None:
        # Not before the brief, so that a band that cannot start costs no song that was there.
        if isinstance(step, Briefed):
            begin(folder, song.start)
        append(folder, step)
        if words := progress_of(step):
            tell(words)

    settled = asyncio.run(_produce(song, gateway, record))
    if spending.calls:
        tell(cost_of(spending))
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


async def _produce(song: Song, gateway: Gateway | None, keep: Keep) -> Settled:
    if gateway is None:
        return await produce(song, BuiltinBand(), keep)
    async with gateway:
        return await produce(song, ModelBand(gateway), keep)
