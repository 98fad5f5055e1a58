import argparse
import re
from pathlib import Path

import pytest

from jamtui.cli.options import settings_from
from jamtui.config.channels import parse_channels
from jamtui.config.settings import Settings, load_settings
from jamtui.errors import JamError

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"
CONFIG = '[music]\nstyle = "techno"\nbrief = "café"\n\n[tidal]\nlatency = 0.2\n'


def test_the_example_shows_the_defaults():
    assert load_settings(EXAMPLE) == Settings()


def test_the_example_names_every_setting_with_a_value_that_loads(tmp_path):
    everything = tmp_path / "config.toml"
    everything.write_text(re.sub(r"(?m)^# (?=\S+ = )", "", EXAMPLE.read_text()))
    settings = load_settings(everything)
    for name in set(Settings.__struct_fields__) - {"keys"}:
        section = getattr(settings, name)
        for field in section.__struct_fields__:
            assert f"\n{field} = " in everything.read_text()


@pytest.mark.parametrize(
    "saved",
    [CONFIG.replace("\n", "\r\n"), "\ufeff" + CONFIG, CONFIG.replace(" = ", "\t=\t")],
    ids=["crlf", "byte-order mark", "tabs"],
)
def test_a_file_as_people_save_it_gives_the_same_settings(tmp_path, saved):
    clean, other = tmp_path / "clean.toml", tmp_path / "mes réglages.toml"
    clean.write_bytes(CONFIG.encode())
    other.write_bytes(saved.encode())
    assert load_settings(other) == load_settings(clean) != Settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"[music]\nbpm = 'fast'", "music.bpm"),
        (b"[music]\ntempo = 3", "unknown field `tempo`"),
        (b"[music\n", "line 1"),
        (b"# caf\xe9", "UTF-8"),
        (b"#" * 5_000_000, "limit"),
    ],
    ids=["type", "unknown", "syntax", "encoding", "size"],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, cause):
    path = tmp_path / "config.toml"
    path.write_bytes(text)
    with pytest.raises(JamError, match=f"config.toml.*{cause}"):
        load_settings(path)


def test_a_flag_beats_the_file_which_beats_the_default(tmp_path):
    path = tmp_path / "config.toml"
    path.write_bytes(CONFIG.encode())
    settings = settings_from(argparse.Namespace(config=path, style="lofi", brief=None))
    assert (settings.music.style, settings.music.brief, settings.music.mode) == (
        "lofi",
        "café",
        "ask",
    )


def test_channels_are_ranges_and_lists():
    assert parse_channels("D7-9, 2") == ("d2", "d7", "d8", "d9")
