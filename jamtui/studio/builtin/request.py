"""Reading a mood, a meter, a key and a tempo from the words of a request."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from jamtui.config.files import read_toml
from jamtui.music.theory import MODES, pitch_class
from jamtui.studio.band.brief import Feel, Style, Timbre

_NEGATION = re.compile(
    r"\b(?:no|not|without|never)\s+(?:(?:too|any|very|a)\s+)?([\w-]+)(?:\s+n?or\s+([\w-]+))?"
)
_TEMPO = re.compile(r"\b(\d{1,4})(?:\.\d+)?[\s-]*bpm\b|\b(?:bpm|tempo)[\s:=]*(?:of\s+)?(\d{2,3})\b")
_MODE_NAMES = "|".join(MODES)
# "a minor" is a key only after "in", or with its capital away from the start of the request.
_KEY = re.compile(
    rf"(?:\b(?i:in|of)\s+(?i:([a-g]))|(?<![\w'])((?i:[b-g])|(?<=.)A|A(?=[#b♯♭]|\s\w+\s*(?:,|$))))"
    rf"(?i:\s?(#|♯|♭|b|[ -]?sharp|[ -]?flat)?\s*({_MODE_NAMES}|min|maj|m)?)(?![\w#])"
)


class Wishes(Struct, frozen=True, forbid_unknown_fields=True):
    """What a request asks for; None leaves it to the arranger."""

    words: str = ""
    images: str | None = None
    root: int | None = None
    mode: str | None = None
    meter: str | None = None
    bpm: int | None = None
    pace: float = 1.0
    """What the tempo is multiplied by; 0 when the request gives the tempo itself."""
    bars: int | None = None
    feel: Feel | None = None
    timbre: Timbre | None = None
    style: Style | None = None
    drums: bool | None = None
    sevenths: bool | None = None
    riff: bool | None = None


class _Hints(Struct):
    hint: list[Wishes]


@cache
def _hints() -> list[Wishes]:
    return read_toml(Path(__file__).with_name("hints.toml"), _Hints).hint


def read_request(request: str) -> Wishes:
    text = request.lower()
    unwanted = {word for pair in _NEGATION.findall(text) for word in pair}
    words = set(re.findall(r"[\w-]+", text)) | set(re.findall(r"\w+", text))
    wishes: dict[str, Any] = {}
    pace = 1.0
    for hint in _hints():
        if (words - unwanted).intersection(hint.words.split()):
            wishes |= {name: value for name, value in asdict(hint).items() if value is not None}
            pace *= hint.pace
    wishes["pace"] = pace
    if unwanted & {"drums", "drum", "percussion", "beat"} or words & {"drumless", "beatless"}:
        wishes["drums"] = False
    if mode := next((mode for mode in MODES if mode in words - unwanted), None):
        wishes["mode"] = mode
    if match := _TEMPO.search(text):
        wishes |= {"bpm": int(match[1] or match[2]), "pace": 0}
    if match := re.search(r"\b(\d{1,2}/(?:2|4|8|16))\b", text):
        wishes["meter"] = match[1]
    if match := re.search(r"\b(\d{1,3})[ -]bars?\b", text):
        wishes["bars"] = int(match[1])
    return Wishes(**wishes | _key(request))


def is_understood(request: str) -> bool:
    return read_request(request) != Wishes()


def _key(request: str) -> dict[str, Any]:
    for match in _KEY.finditer(request):
        after_in, alone, accidental, mode = match.groups("")
        # "in a garden" and "in a minor key" name no key; "in a minor" does.
        ahead = r"\s*(key|mode|mood)" if mode else r"\s*(?!at\b|with\b)\w"
        following = re.match(ahead, request[match.end() :], re.I)
        is_article = after_in == "a" or (after_in == "A" and request.isupper())
        if is_article and not accidental and following:
            continue
        if mode or after_in:
            sign = accidental and ("#" if accidental.lower().strip(" -")[0] in "#♯s" else "b")
            mode = {"m": "minor", "min": "minor", "maj": "major"}.get(mode.lower(), mode.lower())
            root = pitch_class((after_in or alone) + sign)
            return {"root": root, "mode": mode} if mode else {"root": root}
    return {}
