"""Rows, code and lanes: the pure parts of the drawing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jamtui.engine.events import LineChange
from jamtui.ui import rows as r
from jamtui.ui.code import difference, head_of, highlighted, place_to_edit, wrapped_code
from jamtui.ui.steps import bar_of, heard_bar, lane_cells, pitch_range
from jamtui.ui.widgets.bars import without_folders
from jamtui.ui.widgets.diff import diff_rows
from jamtui.ui.widgets.editor import first_fault

CODE = st.text('ab 1"#$(|\n音', max_size=120)


@given(CODE, st.integers(6, 40))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    rows = wrapped_code(highlighted(text), width)
    assert all(r.width_of(row) <= width for row in rows)
    assert "".join("".join(map(r.plain, rows)).split()) == "".join(text.split())


@given(CODE.map(lambda text: text.replace("\n", "")), st.integers(0, 40))
def test_spread_rows_are_exactly_as_wide_as_asked(text, width):
    assert r.width_of(r.spread(highlighted(text), r.inked(text[:9]), width)) == width


def test_code_breaks_before_a_control():
    rows = wrapped_code(highlighted('s "bd sn hh cp" # gain 1.1 # room 0.3'), 30)
    assert list(map(r.plain, rows)) == ['s "bd sn hh cp" # gain 1.1', "   # room 0.3"]


@pytest.mark.parametrize(
    ("before", "after", "old", "new"),
    [
        ('n "0 2" # s "a"', 'n "0 3" # s "a"', '"0 2"', '"0 3"'),
        ('s "a" # lpf 800', 's "a" # lpf 8000', "800", "8000"),
        ('s "a"', 'jux rev $ s "a"', "", "jux rev $ "),
        ('n "0 1 2 3 4 5 6 7 8 9 10"', 'n "0 1 2 3 4 5 6 7 8 9 11"', "10", "11"),
        ('s "a" # room 1', 's "a"', " # room 1", ""),
    ],
)
def test_a_difference_is_whole_words_and_strings(before, after, old, new):
    start, end_before, end_after = difference(before, after)
    assert (before[start:end_before], after[start:end_after]) == (old, new)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('n "0 2" # s "a"', 'n "0 3^" # s "a"'),
        ('s "a"', 'every 4 (fast 2^) $ s "a"'),
        ('s "a" # room 1', 's "a"^'),
        (None, 'note (scale "minor" "0 2^") # s "a"'),
    ],
)
def test_the_cursor_starts_in_what_changed(before, after):
    assert place_to_edit(before, after.replace("^", "")) == after.index("^")


def test_a_diff_scrolls_to_a_change_at_the_end_of_a_long_line():
    line = 's "bd*4"' + " # gain 1" * 20
    rows = diff_rows(LineChange("d1", f"{line} # lpf 900", f"{line} # lpf 400"), 0, 60)
    assert ["lpf 900" in r.plain(rows[0]), "lpf 400" in r.plain(rows[1])] == [True, True]


def test_a_diff_shows_the_bar_in_which_the_lanes_differ():
    before, after = diff_rows(LineChange("d1", 's "bd"', 'every 4 (fast 2) $ s "bd"'), 1, 70)
    assert r.plain(before).endswith("▮···············")
    assert r.plain(after).endswith("▮·······▮·······")


@pytest.mark.parametrize(
    ("code", "lane"),
    [
        ('s "bd*4"', "▮···▮···▮···▮···"),
        ('s "bd hh?"', "▮·······▯·······"),
        ('note "0 ~ 5 ~ 10 ~ ~ ~" # s "a"', "▂···▄···▇·······"),
        ('note "0 ~" # s "a"', "▃▁▁▁▁▁▁▁········"),
        ('mine $ s "bd"', "   no preview   "),
        ('s "[[bd*999]*999]*999"', "   no preview   "),
    ],
)
def test_lanes(code, lane):
    bar = bar_of(code, 0)
    assert lane_cells(bar, pitch_range([bar]), 16, 1) == [lane]


def test_a_lane_from_tidals_own_onsets_goes_round_its_four_cycles():
    bar = heard_bar([(0.0, None), (1.25, None), (1.5, None)], 5)
    assert lane_cells(bar, (0, 0), 16, 1) == ["····▮···▮·······"]


def test_statement_heads():
    assert [head_of(name) for name in ("d12", "d20", "pad")] == ["d12 $ ", "p 20 $ ", 'p "pad" $ ']


@pytest.mark.parametrize(
    "text", ['d1 $ mine 3 $ s "bd"', "let x = 3", "hush", 'once $ s "cp"', ":t fast", "-- a note"]
)
def test_what_jamtui_does_not_know_is_no_fault(text):
    assert first_fault(text) is None


def test_a_fault_is_placed_in_the_whole_text():
    fault = first_fault('d1 $ s "bd"\n\nd2 $ s "[hh"')
    assert (fault.line, fault.column) == (3, 9)


def test_broken_mini_notation_is_found_inside_a_scale():
    assert first_fault('d1 $ note (scale "minor" ("0 7(" |+ "<0 5>")) # s "a"')


def test_paths_lose_their_folders_and_nothing_else():
    told = "cannot write /home/a b/sets/x.jsonl: 3/4 full; see http://127.0.0.1/v1/a"
    assert without_folders(told) == "cannot write x.jsonl: 3/4 full; see http://127.0.0.1/v1/a"
