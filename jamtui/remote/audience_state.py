"""What the audience sees: the code, the phase and the reasons, each only once it is heard."""

import threading
import time
from collections import deque
from functools import lru_cache
from typing import Any

from jamtui.engine.client import EngineClient
from jamtui.engine.events import AnyEvent
from jamtui.music.plan import SURPRISES
from jamtui.music.program import Scene
from jamtui.music.rewrite import statement
from jamtui.music.roles import CHANNELS
from jamtui.sets.records import Cancelled, CardPlayed, Hushed, Restored
from jamtui.text import one_line, printable

REASONS_SHOWN = 4
SURPRISE_BARS = 8


class AudienceState:
    def __init__(self, client: EngineClient) -> None:
        self._client, self._lock = client, threading.Lock()
        self._cards: deque[CardPlayed] = deque(maxlen=64)
        self.close = client.subscribe(self._hear)

    def now(self) -> dict[str, Any]:
        scene, position = self._client.view.now, self._client.pulse.position_at(time.time())
        with self._lock:
            heard = sorted(
                (card for card in self._cards if card.bar <= position), key=lambda c: c.bar
            )
        fresh = [
            card.surprise for card in heard if card.surprise and position - card.bar < SURPRISE_BARS
        ]
        return {
            **_track(scene, position),
            "lines": _lines(scene),
            "reasons": [[card.bar, one_line(card.words, 160)] for card in heard[-REASONS_SHOWN:]],
            "surprise": fresh and [fresh[-1].replace("_", " "), SURPRISES.get(fresh[-1], "")],
        }

    def _hear(self, event: AnyEvent) -> None:
        with self._lock:
            match event:
                case CardPlayed():
                    self._cards.append(event)
                case Cancelled(channel=None):
                    self._forget([card for card in self._cards if card.card == event.card])
                case Restored(undoes=int(undone)):
                    self._forget([card for card in self._cards if card.card == undone])
                case Hushed():
                    self._forget([card for card in self._cards if card.bar > event.bar])

    def _forget(self, cards: list[CardPlayed]) -> None:
        for card in cards:
            self._cards.remove(card)


def _track(scene: Scene, position: float) -> dict[str, Any]:
    track = scene.track
    if track is None:
        return {"title": "jamtui", "facts": [], "phases": [], "chords": []}
    # A false peak would give the surprise away.
    arc = [(i, s.phase) for i, s in enumerate(scene.plan.arc if scene.plan else ()) if not s.detour]
    current = next((i for i, _ in arc if i >= scene.progress.section), None)
    chord = track.chord_index(position - track.bar)
    facts = (f"{track.subgenre} {track.style}".strip(), track.key, f"{track.bpm:g} bpm")
    return {
        "title": one_line(track.title, 80),
        "facts": [one_line(fact, 60) for fact in (*facts, f"bar {int(position)}") if fact],
        "phases": [[phase.replace("groove2", "peak"), index == current] for index, phase in arc],
        "chords": [[one_line(str(c), 12), i == chord] for i, c in enumerate(track.chords[:16])],
    }


def _lines(scene: Scene) -> list[dict[str, Any]]:
    return [
        {
            "channel": channel,
            "role": line.role or "",
            "heard": scene.is_heard(channel),
            "tokens": _tokens(statement(channel, line.code)),
        }
        for channel in (*CHANNELS, *scene.extra_channels())
        if (line := scene.lines.get(channel))
    ]


@lru_cache(maxsize=64)
def _tokens(code: str) -> list[tuple[str, str]]:
    from jamtui.pattern.lexer import TidalLexer

    found = TidalLexer().get_tokens_unprocessed(printable(code))
    return [(" ".join(kind).lower(), text) for _, kind, text in found]
