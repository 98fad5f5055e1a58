"""The three hints of a first run."""

from contextlib import suppress

from jamtui.config.folders import data_folder
from jamtui.ui.keys import KeyMap
from jamtui.ui.rows import Row, gap, inked, joined

_HINTS = (
    (("accept", "plays the card marked ▸ and starts the music"),),
    (("reject", "turns a card down"), ("edit", "changes it first"), ("undo", "takes it back")),
    (("mode", "lets it play by itself"), ("hush", "is silence"), ("help", "lists every key")),
)


class Hints:
    """Each decision moves on to the next. Once all are seen they never come back."""

    def __init__(self, keymap: KeyMap) -> None:
        self._keymap = keymap
        self._marker = data_folder() / "hints-seen"
        self._seen = len(_HINTS) if self._marker.exists() else 0

    def row(self) -> Row:
        if self._seen >= len(_HINTS):
            return ()
        parts = (
            inked(self._keymap.label(action), "bold accent") + inked(f" {words}")
            for action, words in _HINTS[self._seen]
        )
        label = inked(f" hint {self._seen + 1}/{len(_HINTS)} ", "bold background on good")
        return label + gap(1) + joined(parts)

    def advance(self) -> None:
        self._seen += 1
        if self._seen == len(_HINTS):
            # At worst the hints are shown again.
            with suppress(OSError):
                self._marker.parent.mkdir(parents=True, exist_ok=True)
                self._marker.touch()
