"""The pieces of a reply's JSON Schema, and a request made from a prompt file."""

from typing import Any

from jamtui.agents.prompts import load_prompt
from jamtui.agents.providers.values import Request, Schema

TEXT: Schema = {"type": "string"}
WHOLE: Schema = {"type": "integer"}
NUMBER: Schema = {"type": "number"}
FLAG: Schema = {"type": "boolean"}


def one_of(*values: Any) -> Schema:
    return {"enum": list(values)}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def record_of(**fields: Schema) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def short_text(longest: int) -> Schema:
    """Only for a live schema: Claude refuses bounds."""
    return TEXT | {"maxLength": longest}


def short_list(item: Schema, fewest: int, most: int) -> Schema:
    """Only for a live schema: Claude refuses bounds."""
    return list_of(item) | {"minItems": fewest, "maxItems": most}


def request_from(prompt: str, schema: Schema, max_tokens: int, /, **fields: object) -> Request:
    """A request whose role is its prompt's name."""
    fixed, fresh = load_prompt(prompt).fill(**fields)
    return Request(prompt, fixed, fresh, schema, max_tokens=max_tokens)
