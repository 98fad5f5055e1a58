"""What is known about each hosted model. The figures are in `models.toml`."""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct

from jamtui.agents.providers.values import Usage
from jamtui.config.files import read_toml

_CHARACTERS_PER_TOKEN = 2  # Prose has about four; code and JSON have fewer.


class Price(Struct, frozen=True):
    """US dollars per million tokens."""

    input: float = 0
    output: float = 0
    cache_read: float = 0
    cache_write: float = 0

    def of(self, usage: Usage) -> float:
        return (
            self.input * usage.input
            + self.output * usage.output
            + self.cache_read * usage.cache_read
            + self.cache_write * usage.cache_write
        ) / 1e6

    def at_most(self, prompt_characters: int, output_tokens: int) -> float:
        prompt_tokens = prompt_characters / _CHARACTERS_PER_TOKEN
        dearest = max(self.input, self.cache_write)
        return (dearest * prompt_tokens + self.output * output_tokens) / 1e6


class Model(Struct, frozen=True, forbid_unknown_fields=True):
    price: Price = Price()
    thinking: str | None = None
    effort: str | None = None
    thinking_tokens: int = 0
    """Room to leave for thinking that cannot be turned off."""


def known_model(name: str, family: str) -> Model:
    """The entry for a model, dated or not, or else the one for its family."""
    return _table().get(re.sub(r"-\d{8}$", "", name), _table()[family])


@cache
def _table() -> dict[str, Model]:
    return read_toml(Path(__file__).with_suffix(".toml"), dict[str, Model])
