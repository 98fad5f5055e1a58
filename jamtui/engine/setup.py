"""What one run of the engine is started with."""

from msgspec import Struct, field

from jamtui.config.settings import Settings
from jamtui.music.plan import Plan


class Setup(Struct, frozen=True, kw_only=True):
    settings: Settings = field(default_factory=Settings)
    seed: int
    journal: str
    """The path of the set's journal."""
    resume: bool = False
    plan: Plan | None = None
    """A plan to play as the first track."""
    own_material: bool = False
    """Started from a file: the Director is off."""
    tracks: int | None = None
    """End after this many tracks."""
    moves: int | None = None
    """End after this many moves."""
    trust: bool = False
    """Consent, given ahead, to code from the set, style or plan that is not known to be pure."""
    remember: bool = True
    """Read and write the memory that is kept between sets."""
