"""The actions that a controller has when there is no screen: those that need no selection."""

from collections.abc import Callable

from jamtui.engine import commands as c
from jamtui.engine.client import EngineClient
from jamtui.engine.events import View
from jamtui.music.roles import CHANNELS
from jamtui.remote.handle import Remote


def _top_card(view: View) -> int:
    if view.countdown:
        return view.countdown[0]
    return next((card.id for card in view.cards if not card.withdrawn), 0)


_DECISIONS: dict[str, Callable[[View], c.AnyCommand]] = {
    "accept": lambda view: c.Accept(_top_card(view)),
    "reject": lambda view: c.Reject(_top_card(view)),
    "mode": lambda view: c.SetMode("ask" if view.mode == "auto" else "auto"),
}
_PLAIN: dict[str, c.AnyCommand] = {
    "hush": c.Hush(),
    "undo": c.Undo(),
    "redo": c.Redo(),
    "snooze": c.Snooze(),
    "hold": c.HoldPhase(),
    "next_phase": c.NextPhase(),
    "bookmark": c.Bookmark(),
    "fade_out": c.FadeOut(),
    "quit": c.Quit(),
    **{f"mute_{channel[1:]}": c.Toggle("mute", channel) for channel in CHANNELS},
    **{f"solo_{channel[1:]}": c.Toggle("solo", channel) for channel in CHANNELS},
}


def screenless_remote(client: EngineClient) -> Remote:
    def press(action: str) -> None:
        client.send(_PLAIN.get(action) or _DECISIONS[action](client.view))

    return Remote([*_DECISIONS, *_PLAIN], press)
