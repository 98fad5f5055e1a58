"""Songs and games made in memory, for the studio's tests and its benchmark."""

import asyncio
from itertools import pairwise

from jamtui.config.settings import AgentSettings
from jamtui.studio.band.draft import assemble
from jamtui.studio.band.producer import produce
from jamtui.studio.band.records import Song, SongStarted
from jamtui.studio.builtin.band import BuiltinBand
from jamtui.studio.chorus.rules import REST, is_chord_tone
from jamtui.studio.chorus.table import Table

REQUESTS = (
    "a slow bright waltz",
    "a sad ballad",
    "a fast jig",
    "dark techno",
    "a lofi tune for a rainy day",
    "a cheerful march",
    "a short lullaby",
    "euphoric trance",
    "something mysterious in 7/8",
    "a song",
)


def builtin_song(request, seed):
    song = Song(SongStarted(request, seed, "none", "test"))
    asyncio.run(produce(song, BuiltinBand(), lambda record: None))
    return song


def final_draft(song):
    return assemble(song.brief, song.rounds[song.settled.round - 1].notation)


def fault_counts(song):
    return [past.verdicts["checker"].faults for past in song.rounds]


def played_game(seats, seed, **options):
    table = Table(seats, seed, AgentSettings(), **options)
    asyncio.run(table.play(lambda records: None))
    return table.game


def beats_off_the_chord(game):
    return sum(
        token != REST and not is_chord_tone(token, root)
        for bars in game.grid
        for bar, root in zip(bars, game.setup.roots, strict=True)
        for token in bar[::4]
    )


def most_repetition(game):
    """The largest share, in any voice, of notes that repeat the one before."""
    lines = ([token for bar in bars for token in bar if token != REST] for bars in game.grid)
    return max(sum(a == b for a, b in pairwise(line)) / len(line) for line in lines)
