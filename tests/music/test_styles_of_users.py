import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from jamtui.config.folders import config_folder
from jamtui.errors import JamError
from jamtui.music.library import find_style, is_shipped, load_style
from tests.support.tracks import scenes_by_bar, simulated

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "docs" / "styles.md").read_text("utf-8").split("```toml\n")[1].split("```")[0]


def save(text, name="garage.toml"):
    path = config_folder() / "styles" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


@pytest.fixture(autouse=True)
def folder_with_accents(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "Zoë's réglages"))


def test_the_manuals_example_plays_a_whole_track(tmp_path):
    save(EXAMPLE)
    scenes = scenes_by_bar(simulated(tmp_path / "set.jsonl", "garage"))
    assert not is_shipped(load_style("garage"))
    assert max(len(scene.heard()) for scene in scenes) == 4
    assert scenes[-1].phase == "outro"


def test_line_ends_a_byte_order_mark_tabs_and_case_change_nothing():
    save(EXAMPLE)
    save("\ufeff" + EXAMPLE.replace(" = ", "\t=\t").replace("\n", "\r\n"), "Rough.TOML")
    assert replace(find_style("ROUGH")[0], name="garage") == load_style("garage")


@pytest.mark.parametrize(
    ("old", "new", "field", "fault"),
    [
        ("bpm = [130, 136]", "bpm = [136, 130]", "subgenres.twostep.bpm", "slower tempo"),
        ("bpm = [130, 136]", 'bpm = "fast"', "bpm", "Expected `array`"),
        ('modes = ["minor"]', 'modes = ["major"]', "subgenres.twostep.modes", "no progressions"),
        ("outro = {", "# outro = {", "arc.outro", "no budget"),
        ("ceiling = 7", 'ceiling = 7\nwithout = ["flanger"]', "without", "no effect"),
        ('"0@3 0@3 4@2"', '"0@3 [0@3 4@2"', "blocks[1].code", "]"),
        ('"0@3 0@3 4@2"', '"0 1 2 4"', "blocks[1].code", "on the beat"),
        ('"0@3 0@3 4@2"', '"0, 4"', "blocks[1].code", "square brackets"),
        ('"0 ~ 7 ~"', '"0 ~ 40 ~"', "blocks[1].variants[0]", "register"),
        ('"0 ~ 7 ~"', "'0\" # cps \"2'", "blocks[1].variants[0]", "no quotes"),
        ('sounds = ["jam_reese"]', 'sounds = ["tuba"]', "blocks[1].sounds", "not in kit.bass"),
        ('role = "bass"', 'role = "horns"', "blocks[1].role", "horns"),
    ],
)
def test_a_fault_is_reported_by_file_and_field(old, new, field, fault):
    assert old in EXAMPLE
    path = save(EXAMPLE.replace(old, new))
    with pytest.raises(JamError) as raised:
        load_style("garage")
    message = str(raised.value)
    assert message.startswith(str(path)) and "\n" not in message
    assert field in message and fault in message


def test_a_damaged_table_of_levels_is_named():
    save(EXAMPLE)
    table = save("{", "loudness.json")
    with pytest.raises(JamError, match="measure the style again") as raised:
        load_style("garage")
    assert str(table) in str(raised.value)


def test_a_user_can_measure_their_own_style():
    pytest.importorskip("nanosynth")
    save(EXAMPLE)
    subprocess.run([sys.executable, ROOT / "scripts" / "measure_levels.py", "garage"], check=True)
    measured = load_style("garage").measured
    assert len(measured) == 6
    # Its levels were near enough already, from the instruments' own measurements.
    assert all(abs(decibels) < 2 for decibels in measured.values())
