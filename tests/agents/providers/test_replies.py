from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jamtui.agents.providers import InvalidReply
from tests.support.asking import read


@pytest.mark.parametrize(
    "text",
    [
        '{"move": "a } b"}',
        '\ufeff```json\r\n{\r\n\t"move": "a } b"\r\n}\r\n```',
        'Try {0 2 4}%8, so: {"move": "a } b"} and then {"move": "more"}',
        'Given {"phase": {"move": "inner"}} I say {"move": "a } b"}',
    ],
)
def test_the_object_is_found(text):
    assert read(text) == "a } b"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "no JSON object"),
        ('{"move": 3}', "Expected `str`, got `int` - at `move`"),
        ("{}", "missing required field `move`"),
        ('{"moves": [{"move": "inner"}, ', "broken"),
        ('{"move": "x", "gain": NaN}', "broken"),
        ('{"move": "\\ud800"}', "broken"),
        pytest.param('{"a":' * 50_000, "broken", id="deep"),
    ],
)
def test_what_is_wrong_is_said(text, why):
    with pytest.raises(InvalidReply, match=why):
        read(text)


@settings(deadline=None)
@given(st.lists(st.sampled_from([*'{}[]":,\\\0', '{"move":', '"x"', "1e999", "\\u12"])))
def test_nothing_else_is_ever_raised(pieces):
    with suppress(InvalidReply):
        assert isinstance(read("".join(pieces)), str)
