"""Takes GHCi's output apart into lines of text and jamtui's own frames.

A frame is an escape sequence that terminals ignore, so it leaves no mark in a tmux pane. It can
arrive in the middle of a line.
"""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from jamtui.sound.tidal.haskell import FRAME_END, FRAME_START

MAX_LINE = 4000
_TERMINAL_CODES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[=>E])|\r")


class Frame(NamedTuple):
    kind: str
    body: str


class Splitter:
    def __init__(self, token: str) -> None:
        self._token = token
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unread = ""
        self._line = ""

    def feed(self, data: bytes) -> Iterator[Frame | str]:
        rest = self._unread + self._decoder.decode(data)
        while True:
            text, start, rest = rest.partition(FRAME_START)
            if not start:
                held = next(n for n in range(len(FRAME_START), -1, -1) if _opens(text, n))
                self._unread = text[len(text) - held :]
                yield from self._lines(text[: len(text) - held])
                return
            yield from self._lines(text)
            frame, end, rest = rest.partition(FRAME_END)
            if not end:
                self._unread = start + frame
                return
            token, _, content = frame.partition(" ")
            kind, _, body = content.partition(" ")
            if token == self._token:
                if kind in ("begin", "done") and self._line:
                    yield from self._lines("\n")
                yield Frame(kind, body)

    def _lines(self, text: str) -> Iterator[str]:
        *whole, rest = (self._line + text).split("\n")
        self._line = rest[:MAX_LINE]
        return (_TERMINAL_CODES.sub("", line[:MAX_LINE]) for line in whole)


def _opens(text: str, length: int) -> bool:
    return text.endswith(FRAME_START[:length])
