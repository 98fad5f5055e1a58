"""Puts an engine together."""

from collections.abc import Callable

from jamtui.agents.crew import Crew
from jamtui.engine.engine import Engine
from jamtui.engine.events import AnyEvent
from jamtui.engine.opening import open_set
from jamtui.engine.session import Session
from jamtui.engine.setup import Setup
from jamtui.sound.dirt import Dirt
from jamtui.sound.player import Player


def assemble(
    setup: Setup,
    player: Player,
    dirt: Dirt,
    clock: Callable[[], float],
    tell: Callable[[AnyEvent], None],
) -> Engine:
    ledger, earlier_plans = open_set(setup, tell)
    session = Session(setup, ledger, player, dirt, clock)
    crew = Crew(setup.settings.agents, session.style_named(session.style.name), setup.plan)
    crew.history.extend(earlier_plans)
    return Engine(session, crew)
