"""Reading a model's reply into a type."""

import json
import re
from itertools import islice
from typing import TypeVar

import msgspec

T = TypeVar("T")

_OBJECT_START = re.compile(r'\{\s*["}]')
_MOST_STARTS = 8


class InvalidReply(Exception):  # noqa: N818
    """Says what is wrong with a reply and what would pass. The model reads it on its retry."""


def read_json(text: str, shape: type[T]) -> T:
    """The first JSON object of that shape, whatever code fence or chatter surrounds it."""
    problems = []
    end = 0
    for start in islice(_OBJECT_START.finditer(text), _MOST_STARTS):
        if start.start() < end:
            continue
        try:
            _, end = json.JSONDecoder().raw_decode(text, start.start())
            # Decoded again because msgspec, unlike json, refuses NaN and lone surrogates.
            return msgspec.json.decode(text[start.start() : end], type=shape)
        except msgspec.ValidationError as error:
            problems.append(str(error).replace("`$.", "`"))
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            # An object inside a broken one must not pass for the whole reply.
            problems.append(f"the JSON is broken ({error})")
            break
    raise InvalidReply(problems[0] if problems else "the reply holds no JSON object")
