"""Opens a set's journal: a new one, or one to carry on with."""

import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from jamtui import __version__
from jamtui.agents.novelty import TRACKS_REMEMBERED
from jamtui.engine.events import AnyEvent
from jamtui.engine.ledger import Ledger
from jamtui.engine.setup import Setup
from jamtui.music.plan import Plan
from jamtui.sets.fold import Fold
from jamtui.sets.journal import JournalWriter, read_journal
from jamtui.sets.records import SetStarted, TrackStarted
from jamtui.sets.undo import UndoHistory


def open_set(setup: Setup, tell: Callable[[AnyEvent], None]) -> tuple[Ledger, list[Plan]]:
    """The ledger, and the plans of the tracks that the set already has."""
    path, fold = Path(setup.journal), Fold()
    plans: list[Plan] = []
    if setup.resume:
        for record in read_journal(path):
            fold.apply(record)
            if isinstance(record, TrackStarted) and record.plan:
                plans = [*plans[1 - TRACKS_REMEMBERED :], record.plan]
        # Undo could bring back code that was never shown for consent.
        fold.history = UndoHistory()
    ledger = Ledger(JournalWriter(path, resume=setup.resume), fold, tell)
    if not setup.resume:
        # Only what shaped the music: a set gets shared, and paths and commands are private.
        settings = setup.settings
        kept = {
            "music": settings.music,
            "model": settings.agents.model,
            "judge": settings.agents.judge,
        }
        ledger.write(
            SetStarted(
                seed=setup.seed,
                version=__version__,
                started=time.strftime("%Y-%m-%dT%H:%M:%S%z"),
                settings=msgspec.to_builtins(kept),
            )
        )
    return ledger, plans
