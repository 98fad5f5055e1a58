"""A small question for the tests of the model providers."""

from msgspec import Struct

from jamtui.agents.providers import Request, read_json

SCHEMA = {
    "type": "object",
    "properties": {"move": {"enum": ["mute", "wrap"]}},
    "required": ["move"],
    "additionalProperties": False,
}
REQUEST = Request("performer", "You play Tidal. " * 200, "Bar 41.", SCHEMA)
PLENTY = 60
"""Seconds: a deadline that a loaded machine still makes."""


class Answer(Struct):
    move: str


def read(text):
    return read_json(text, Answer).move


class Clock:
    now = 0.0

    def __call__(self):
        return self.now
