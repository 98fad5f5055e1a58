from jamtui.music.explain import explain

LINE = (
    'jux rev $ note (scale "minor" (every 4 (fast 2) $ "0 ~ [2 4]*2") |- 15)'
    ' # s "jam_acid" # lpf (range 700 4400 $ rotR 104 $ slow 8 envL)'
)


def test_a_line_is_told_in_reading_order_and_then_its_signs():
    assert [part for part, _ in explain(LINE)] == [
        "jux rev",
        'note (scale "minor" …)',
        "every 4 (fast 2)",
        '"0 ~ [2 4]*2"',
        "|- 15",
        's "jam_acid"',
        "lpf (range 700 4400 $ rotR 104 $ slow 8 envL)",
        '"~"',
        '"[]"',
        '"*"',
    ]


def test_the_harmony_frame_is_explained_as_one():
    told = dict(explain('note (scale "minor" ("[~ 0]*4" |+ "<0 5 2 6>") |- 27) # s "jam_sub"'))
    assert "harmony frame" in told['note (scale "minor" …)']
    assert "chord's root" in told['"[~ 0]*4"']
    assert "root of each of the track's chords" in told['|+ "<0 5 2 6>"']
    assert "A1" in told["|- 27"]


def test_a_sweep_is_told_by_its_numbers():
    assert "from 700 to 4400 over 8 bars" in dict(explain(LINE))[LINE.partition('acid" # ')[2]]
    wave = dict(explain('s "bd" # pan (range 0.4 0.6 $ slow 8 sine)'))
    assert "between 0.4 and 0.6 every 8 bars" in wave["pan (range 0.4 0.6 $ slow 8 sine)"]


def test_typed_code_is_told_function_by_function():
    told = dict(explain('whenmod 8 6 (chop 4) $ stack [s "bd(3,8)", n "0 .. 3"] # foo 1'))
    assert "last cycles" in told["whenmod 8 6 (chop 4)"]
    assert "chop: cuts each sample" in told["whenmod 8 6 (chop 4)"]
    assert told["stack"] == "plays patterns at the same time"
    assert "does not know" in told["foo 1"]
    assert {'"()"', '".."'} <= told.keys()
    assert '","' not in told


def test_broken_code_says_so():
    [(part, account)] = explain('s "bd [sn"')
    assert part == 's "bd [sn"'
    assert account.startswith("jamtui cannot read this")
