"""The piece, looping while it is written."""

from jamtui.config.settings import Settings
from jamtui.music.roles import ROLES
from jamtui.sound.choice import open_player
from jamtui.sound.dirt import connect_dirt
from jamtui.sound.player import Reporter
from jamtui.sound.stand_ins import with_stand_ins
from jamtui.studio.piece import Piece
from jamtui.studio.tidal import with_level


class Loop:
    def __init__(self, settings: Settings, report: Reporter) -> None:
        self._dirt = connect_dirt(settings.dirt, report)
        self._player = open_player(settings.tidal, self._dirt.address, report)
        self._sent: dict[str, str] = {}
        self._start: int | None = None
        self._bars = 1

    @property
    def label(self) -> str:
        return f"{self._player.label} → {self._dirt.label}"

    def position(self) -> float | None:
        """In bars from the loop's start, while it plays."""
        reading = self._player.reading()
        if self._start is None or reading is None or reading.cycle < self._start:
            return None
        return (reading.cycle - self._start) % self._bars

    def play(self, piece: Piece) -> None:
        """Send the voices that have changed, without a break in the pulse."""
        if self._start is None:
            self._start = self._player.cue_up(piece.cps)
        self._bars = piece.bars
        for voice in piece.voices:
            code = f"rotR {self._start} $ {with_level(piece, voice)}"
            code = code if self._dirt.has_instruments else with_stand_ins(code)
            channel = ROLES[voice.role].channel
            if self._sent.get(channel) != code:
                self._sent[channel] = code
                self._player.play(channel, code)

    def stop(self) -> None:
        self._player.hush()
        self._dirt.flush()
        self._start = None
        self._sent.clear()

    def close(self) -> None:
        self.stop()
        self._player.close()
        self._dirt.close()
