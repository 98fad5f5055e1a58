"""The nine roles, each pinned to a Tidal channel, with the figures that go with it."""

from typing import NamedTuple


class Role(NamedTuple):
    name: str
    channel: str
    loudness: float
    """The target in LUFS."""
    duck: float
    """How deeply it gives way to the kick, as a share of the style's depth."""
    register: tuple[int, int] | None = None
    """Its lowest and highest pitch; None for an unpitched role."""
    home: int = 0
    """Degree 0 is the tonic nearest to this pitch, unless the block says otherwise."""
    melodic: bool = False
    fades: bool = True


ROLES = {
    role.name: role
    for role in (
        Role("beat", "d1", -18, 0, fades=False),
        Role("bass", "d2", -19, 0.6, (-38, 9), home=-25, fades=False),
        Role("chords", "d3", -29, 1, (-18, 31), home=-2),
        Role("keys", "d4", -25, 0.6, (-24, 36), home=0, melodic=True),
        Role("lead", "d5", -21, 0.4, (-14, 36), home=10, melodic=True),
        Role("acid", "d6", -24, 0.6, (-30, 17), home=-14, melodic=True),
        Role("texture", "d7", -34, 1),
        Role("perc", "d8", -27, 0.2, fades=False),
        Role("arp", "d9", -26, 0.8, (-14, 38), home=-2, melodic=True),
    )
}
ROLE_ON = {role.channel: role for role in ROLES.values()}
CHANNELS = tuple(ROLE_ON)
