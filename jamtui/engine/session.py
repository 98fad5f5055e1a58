"""The parts of a running set that every piece of the engine shares."""

from collections.abc import Callable
from itertools import filterfalse

from msgspec.structs import replace

from jamtui.agents.situation import Situation
from jamtui.agents.wishes import Wishes
from jamtui.config.channels import parse_channels
from jamtui.engine.booking import Booking
from jamtui.engine.ledger import Ledger
from jamtui.engine.sender import Sender
from jamtui.engine.setup import Setup
from jamtui.engine.transport import Transport
from jamtui.music.library import find_style, load_style, style_names
from jamtui.music.patch import Patch
from jamtui.music.plan import Plan
from jamtui.music.program import Desk, Track
from jamtui.music.roles import CHANNELS
from jamtui.music.style import Style
from jamtui.sound.dirt import Dirt
from jamtui.sound.player import Player

OWN_TITLE = "Your own material"


class Session:
    def __init__(
        self, setup: Setup, ledger: Ledger, player: Player, dirt: Dirt, clock: Callable[[], float]
    ) -> None:
        self.setup, self.settings = setup, setup.settings
        self.ledger, self.fold, self.player, self.dirt = ledger, ledger.fold, player, dirt
        self.transport = Transport(player, ledger, clock)
        self.booking = Booking(ledger, self.transport)
        self.sender = Sender(player, dirt, self.settings.dirt.cue_orbit, self.may_write)
        self.style, self._subgenre = find_style(self.settings.music.style)
        self._styles = {self.style.name: self.style}
        handed = self.settings.tidal.channels
        self.channels = parse_channels(handed) if handed else None
        """The only channels that may be written, if some were named."""
        self.first_bar = 0

    @property
    def follows(self) -> bool:
        choice = self.settings.tidal.tempo
        return self.player.follows if choice is None else choice == "follow"

    @property
    def heard_bpm(self) -> float:
        reading, track = self.transport.reading, self.fold.now.track
        quarters = track.quarters if track else self.settings.tidal.beats_per_cycle
        return round(reading.cps * 60 * quarters, 2) if reading else 0.0

    def may_write(self, channel: str) -> bool:
        return self.channels is None or channel in self.channels

    def style_named(self, name: str) -> Style:
        """A song, or a resumed set, may be in another style than the one that was chosen."""
        if name not in self._styles:
            self._styles[name] = load_style(name) if name in style_names() else self.style
        style, pace = self._styles[name], self.settings.music.bars_per_move
        return replace(style, phrase=pace) if pace else style

    def situation(self, bar: int, starting: Plan | None = None) -> Situation:
        scene = self.fold.next
        # A soloed line is all that is heard, so the arc must not take it away.
        if barred := (*scene.desk.solo, *filterfalse(self.may_write, CHANNELS)):
            scene = replace(scene, desk=replace(scene.desk, locked=scene.desk.locked + barred))
        track = starting or scene.track
        name = track.style if track else self.style.name
        tempo_is_free = not (self.follows or self.settings.music.bpm)
        return Situation(scene, self.style_named(name), bar, self.fold.rejections, tempo_is_free)

    def wishes(self) -> Wishes:
        music, scene = self.settings.music, self.fold.next
        key, bpm = None, self.heard_bpm if self.follows else music.bpm
        if scene.track and scene.kept_lines():
            key, bpm = scene.track.key, scene.track.bpm
        return Wishes(
            subgenre=self._subgenre,
            key=key,
            bpm=bpm,
            bars_per_move=music.bars_per_move,
            brief=music.brief,
        )

    def start(self, cps: float | None, *, resuming: bool = False) -> None:
        """Start the clock, at this tempo if it is ours to set."""
        assert self.transport.reading
        if cps is None or self.follows:
            cps = self.transport.reading.cps
        self.first_bar = self.transport.start(cps, resuming=resuming)

    def start_own_track(self) -> None:
        """The performer brings the music: there is no plan and no key, and the Director is off."""
        beats, bpm = self.settings.tidal.beats_per_cycle, self.settings.music.bpm
        self.start(bpm / 60 / beats if bpm else None)
        style = self.style_named(self.style.name)
        track = Track(
            bar=self.first_bar,
            style=style.name,
            subgenre="",
            title=OWN_TITLE,
            key=None,
            bpm=bpm if bpm and not self.follows else self.heard_bpm,
            meter=f"{beats}/4",
            phrase=style.phrase,
            ceiling=style.ceiling,
        )
        when = self.transport.on_bar(track.bar)
        self.ledger.write(self.booking.track(track, None, self.ledger.new_card(), when))
        self.set_desk(replace(self.fold.now.desk, director=False), "the Director is off")

    def set_desk(self, desk: Desk, words: str) -> None:
        self.booking.restore("desk", words, Patch(desk=desk), self.transport.at_once())
