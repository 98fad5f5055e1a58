"""The user's keys and themes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from jamtui.config.folders import config_folder, shipped_folder
from jamtui.config.settings import ScreenSettings, Settings
from jamtui.errors import UsageError
from jamtui.ui.keys import KeyMap, actions_in, check_keys
from jamtui.ui.live import check_screen_settings
from jamtui.ui.live.actions import ACTIONS
from jamtui.ui.themes import load_themes

DARK = (shipped_folder("themes") / "dark.toml").read_text()


def write_theme(name, text):
    path = config_folder() / "themes" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def test_no_id_is_used_twice_and_the_default_keys_do_not_clash():
    actions = actions_in(ACTIONS)
    assert len(actions) == sum(map(len, ACTIONS.values()))
    check_keys([ACTIONS], {name: action.keys for name, action in actions.items()})


def test_the_manual_lists_every_action():
    manual = (Path(__file__).parents[2] / "docs" / "keys-and-themes.md").read_text("utf-8")
    listed = set(re.findall(r"`(\w+)`", manual))
    assert {re.sub(r"_\d$", "_1", name) for name in actions_in(ACTIONS)} <= listed


def test_a_users_key_leaves_the_action_that_had_it():
    keymap = KeyMap(ACTIONS, {"accept": "Space, r", "undo": "Shift+Z,Ctrl+Z", "bookmark": ","})
    assert keymap.keys["accept"] == ("space", "r")
    assert keymap.keys["undo"] == ("Z", "ctrl+z")
    assert keymap.keys["bookmark"] == (",",)
    assert keymap.keys["reject"] == ()


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"acept": "x"}, "`acept`, which is not an action; did you mean `accept`"),
        ({"accept": "banana"}, "`banana`, which is not one"),
        ({"accept": "x", "undo": "x"}, "`x` to both `accept` and `undo`"),
        ({"hush": "h"}, "leaves `hush` no key that works while typing"),
        ({"undo": "ctrl+g"}, "leaves `hush` no key"),
    ],
)
def test_faulty_keys_get_one_clear_line(keys, told):
    with pytest.raises(UsageError, match=re.escape(told)):
        check_screen_settings(Settings(keys=keys))


def test_another_screens_action_may_share_a_key_with_a_live_one():
    check_screen_settings(Settings(keys={"accept": "space", "take_over": "space"}))
    with pytest.raises(UsageError, match="to both `drill` and `take_over`"):
        check_screen_settings(Settings(keys={"drill": "space", "take_over": "space"}))


def test_checking_settings_does_not_wait_for_textual():
    code = "import sys, jamtui.ui.live; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_users_theme_wins_whatever_its_line_ends():
    mine = DARK.replace("#11131c", "#123456").replace(" = ", "\t=\t").replace("\n", "\r\n")
    write_theme("Dark.TOML", "\ufeff" + mine)
    assert load_themes().by_name["dark"].colours.background == "#123456"


def test_a_faulty_theme_is_named_with_its_field_and_stops_no_other():
    write_theme("café noir.toml", DARK.replace("#11131c", "purplish"))
    write_theme("light.toml", "[colours")
    themes = load_themes()
    assert set(themes.by_name) == {"dark", "light", "projector", "colourblind"}
    assert len(themes.faults) == 2
    told = r"café noir.toml: Expected a colour like #ff8800 - at `colours.background`"
    with pytest.raises(UsageError, match=told):
        check_screen_settings(Settings(screen=ScreenSettings(theme="café noir")))


def test_an_unknown_theme_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match="choose from colourblind, dark, light, projector"):
        check_screen_settings(Settings(screen=ScreenSettings(theme="neon")))


def luminance(colour):
    parts = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    linear = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize(
    ("name", "least"), [("dark", 4.5), ("light", 4.5), ("colourblind", 4.5), ("projector", 7)]
)
def test_every_ink_for_reading_meets_wcag_contrast(name, least):
    inks = load_themes().by_name[name].inks()
    grounds = [inks.pop(ground) for ground in ("background", "surface", "selected")]
    for ink in inks.keys() - {"border", "faint", "added", "removed"}:
        for ground in grounds:
            low, high = sorted((luminance(inks[ink]), luminance(ground)))
            assert (high + 0.05) / (low + 0.05) >= least, (ink, ground)
