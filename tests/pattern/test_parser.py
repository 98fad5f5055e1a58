import pytest

from jamtui.pattern import tree
from jamtui.pattern.errors import PatternError
from jamtui.pattern.parser import parse, print_tree, walk
from tests.support.tidal_expressions import expressions


def grouped(source):
    def show(node):
        if isinstance(node, tree.Infix):
            return f"({show(node.left)} {node.operator} {show(node.right)})"
        return source[node.start : node.end]

    return show(parse(source))


@pytest.mark.parametrize(
    ("source", "grouping"),
    [
        ("f $ g $ x", "(f $ (g $ x))"),
        ("f . g . h $ x", "((f . (g . h)) $ x)"),
        ("a # b |+ c # d", "(((a # b) |+ c) # d)"),
        ("a + b # c", "(a + (b # c))"),
        ("a - b * c `mod` d", "(a - ((b * c) `mod` d))"),
        ("0.25 <~ f x # y", "((0.25 <~ f x) # y)"),
        ("-a + b", "(-a + b)"),
    ],
)
def test_operators_group_as_in_tidal(source, grouping):
    assert grouped(source) == grouping


def test_printing_gives_the_text_back():
    odd = [
        '  s  "a"\t-- note\r\n # {- x -} n ( - 1 ) ',
        "let x = 1 in n x",
        r"(\x -> x) [1,3 .. 9]",
    ]
    for source in [*odd, *expressions(500, seed=1)]:
        assert print_tree(parse(source), source) == source


@pytest.mark.parametrize(
    "foreign",
    [
        "if a then b else c",
        "let x = 1 in x",
        "[x | x <- xs]",
        '"1" :: Pattern Int',
        "'c'",
        "[1 ..]",
    ],
)
def test_unknown_haskell_is_opaque(foreign):
    source = f"n ({foreign}) # gain 1"
    opaque = [source[n.start : n.end] for n in walk(parse(source)) if isinstance(n, tree.Opaque)]
    assert opaque == [foreign]


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("", "column 1: there is no pattern"),
        ('fast (2 $ s "a"', "column 6: this ( is never closed"),
        ('s "a")', "column 6: this ) closes nothing"),
        ('stack [s "a")', "column 13: expected ]"),
        ('s "a', "column 3: this string never ends"),
        ('s "a" #', "column 7: # needs something after"),
        ('s "a"\n  # # n 1', "line 2, column 5: # needs something before"),
        ('stack [s "a",]', "column 13: this comma"),
        ('mine $ s "a [b"', "column 13: this [ is never closed"),
        ('n "0 1z"', "column 7"),
        ("(# speed 2 # n 1)", "brackets of its own"),
        ("rev . fast 2 # n 1", "cannot be mixed"),
    ],
)
def test_broken_code_is_a_located_error(source, told):
    with pytest.raises(PatternError) as caught:
        parse(source)
    assert told in str(caught.value)
