from pygments.token import Comment, Error, Keyword, Name, Number, String

from jamtui.pattern.lexer import TidalLexer
from jamtui.pattern.library import LIBRARY
from jamtui.pattern.names import describe, known_names

LINE = 'd1 $ every 4 mine $ s "bd*2 [~ sn]" # lpf 800 -- dark'


def test_every_name_and_sign_is_described():
    assert [name for name in [*LIBRARY, *known_names()] if not describe(name)] == []
    assert all(describe(sign, in_string=True) for sign in "~[]<>{}(),|*/!@_?.:'%")
    assert describe("lpf") == describe("cutoff")
    assert describe("*") != describe("*", in_string=True)
    assert describe("nonesuch") is None


def test_the_lexer_colours_code_and_mini_notation():
    types = {text: kind for kind, text in TidalLexer().get_tokens(LINE)}
    assert [types[text] for text in ("d1", "every", "mine", "lpf", "-- dark")] == [
        *(Keyword, Name.Function, Name, Name.Attribute, Comment)
    ]
    assert [types[text] for text in ("bd", "*", "2", "[", "~")] == [
        *(String, String.Escape, Number, String.Delimiter, String.Other)
    ]


def test_the_lexer_copes_with_half_typed_code():
    for length in range(len(LINE)):
        tokens = list(TidalLexer().get_tokens_unprocessed(LINE[:length]))
        assert "".join(text for _, _, text in tokens) == LINE[:length]
        assert all(kind is not Error for _, kind, _ in tokens)
