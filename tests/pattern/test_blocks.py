from pathlib import Path

import pytest

from jamtui.pattern.blocks import split_blocks

SET = Path(__file__).with_name("set.tidal").read_text(encoding="utf-8")


def statements(text):
    return [statement for block in split_blocks(text) for statement in block.statements]


def test_a_scratchpad_is_listed_in_order():
    assert [(s.line, s.channel or s.kind) for s in statements(SET)] == [
        *[(2, "definition"), (3, "command"), (5, "tempo"), (7, "definition"), (11, "d3")],
        *[(21, "definition"), (22, "d1"), (27, "d2"), (29, "d1"), (30, "d5"), (32, "d5")],
        *[(34, "wind"), (36, "hush")],
    ]
    assert [block.line for block in split_blocks(SET)] == [1, 5, 7, 11, 20, 29, 34, 36]


def test_statements_carry_their_parts():
    by_line = {statement.line: statement for statement in statements(SET)}
    assert by_line[7].defines == ("lift", "thin", "thick", "echoes")
    assert by_line[11].expression == 'jux rev $\ns "tabla*8" -- not d4\n# room 0.3'
    assert by_line[22].code == 'd1 $ stack [\n  s "bd*2",\n  s "~ sn"\n ]\n  # gain g'
    assert (by_line[32].transition, by_line[32].expression) == ("clutchIn 5 (2*4)", 's "oh"')


def test_line_ends_and_a_byte_order_mark_change_nothing():
    assert split_blocks("\ufeff" + SET.replace("\n", " \r\n")) == split_blocks(SET)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('d1 (s "a")', [("d1", '(s "a")')]),
        ('d1 . rev $ s "a"', [("d1", 'rev $ s "a"')]),
        ('d1$s "a" -- d2 $ x', [("d1", 's "a"')]),
        ('d1\n  $ s "a"', [("d1", 's "a"')]),
        ("d1 $ a; d2 $ b", [("d1", "a"), ("d2", "b")]),
        ("do { d1 $ a\n   ; d2 $ b }", [("d1", "a"), ("d2", "b")]),
        ("do d1 $ a\n   d2 $ b", [("d1", "a"), ("d2", "b")]),
        ("do\nd1 $ a\nd2 $ b", [("d1", "a"), ("d2", "b")]),
        ("do\n\td1 $ a\n\t\t# b\n\tmine\nd2 $ c", [("d1", "a\n        # b"), None, ("d2", "c")]),
        (":{\nd1 $ a\n\n  # b\n:}\n:{\nd2 $ c\n:}", [("d1", "a\n\n  # b"), ("d2", "c")]),
        ("d1 $ stack [a,\nd2 $ b", [("d1", "stack [a,"), ("d2", "b")]),
        ("d1 $ a\n d2 $ b", [("d1", "a"), ("d2", "b")]),
        ('xfade "pad" silence', [("pad", "silence")]),
        ("let drop = do\n      d1 $ a\n      d2 $ b", [None]),
        ("let d1 = p 1\n    d2 = p 2", [None]),
        ("d1 = p 1", [None]),
        ("{- open\nd1 $ a\n\nd2 $ b", [("d2", "b")]),
        (':! echo "{-\nd2 $ b', [None, ("d2", "b")]),
    ],
)
def test_forms_of_statement(text, expected):
    assert [s.channel and (s.channel, s.expression) for s in statements(text)] == expected
