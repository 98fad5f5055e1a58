"""Which moves suit which phase."""

from jamtui.music.moves import KNOB_OPS, Move
from jamtui.music.plan import Phase
from jamtui.music.roles import ROLES

_SUITED: dict[Phase, frozenset[str]] = {
    "build": frozenset({"add", "unmute", "set_fx", "set_pf", "set_pattern"}),
    "groove": KNOB_OPS | {"add", "unmute", "set_pattern", "wrap", "unwrap", "sound"},
    "breakdown": KNOB_OPS | {"mute", "remove", "unwrap", "set_pattern", "sound"},
    "rebuild": frozenset({"add", "unmute", "set_fx", "set_pf", "set_pattern", "wrap", "tempo"}),
    "groove2": KNOB_OPS | {"add", "unmute", "set_pattern", "wrap", "tempo", "key", "sound"},
    "outro": KNOB_OPS | {"remove", "mute", "unwrap"},
}
_DRIVING = (ROLES["beat"].channel, ROLES["bass"].channel, ROLES["perc"].channel)


def suits(phase: Phase, move: Move) -> bool:
    # A breakdown may bring in something to listen to, as long as nothing drives.
    if phase == "breakdown" and move.op in ("add", "unmute"):
        return move.channel not in _DRIVING
    return move.op in _SUITED[phase]
