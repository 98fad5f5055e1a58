"""Puts an engine together."""

from collections.abc import Callable
from pathlib import Path

from jamtui.agents.choices import open_panel
from jamtui.agents.crew import Crew
from jamtui.agents.memory import MemoryFile, memory_path
from jamtui.engine.engine import Engine
from jamtui.engine.events import AnyEvent
from jamtui.engine.models import Models
from jamtui.engine.opening import open_set
from jamtui.engine.session import Session
from jamtui.engine.setup import Setup
from jamtui.sets.journal import read_journal
from jamtui.sets.records import Exchanged
from jamtui.sound.dirt import Dirt
from jamtui.sound.player import Player


def assemble(
    setup: Setup,
    player: Player,
    dirt: Dirt,
    clock: Callable[[], float],
    tell: Callable[[AnyEvent], None],
) -> Engine:
    # First, so that a wrong choice leaves no journal behind.
    panel = open_panel(setup.settings.agents, clock)
    ledger, earlier_plans = open_set(setup, tell)
    session = Session(setup, ledger, player, dirt, clock)
    kept = MemoryFile(memory_path() if setup.remember else None)
    crew = Crew(setup.settings.agents, session.style_named(session.style.name), setup.plan, kept)
    crew.recall(setup.seed, earlier_plans)
    return Engine(session, crew, Models(session, clock, panel, _last_exchange(setup)))


def _last_exchange(setup: Setup) -> int:
    earlier = read_journal(Path(setup.journal)) if setup.resume else ()
    return max((record.id for record in earlier if isinstance(record, Exchanged)), default=0)
