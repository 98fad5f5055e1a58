import pytest

from jamtui.agents.prompts import load_prompt
from jamtui.config.folders import config_folder
from jamtui.errors import JamError


def users_prompt(text):
    folder = config_folder() / "prompts"
    folder.mkdir(parents=True)
    (folder / "Correction.MD").write_bytes(text.encode())
    return load_prompt("correction")


def test_a_shipped_prompt_with_no_marker_is_all_fresh():
    fixed, fresh = load_prompt("correction").fill(reply="la la", why="no JSON")
    assert fixed == "" and "la la" in fresh and "no JSON" in fresh


@pytest.mark.parametrize(
    "text",
    [
        "Play $style.\n--- fresh ---\nBar $bar.",
        "\ufeffPlay $Style.\r\n\t--- FRESH --- \r\nBar $bar.\r\n",
    ],
)
def test_the_users_file_wins_and_is_split(text):
    assert users_prompt(text).fill(style="lofi", bar=4, unused=0) == ("Play lofi.", "Bar 4.")


def test_dollars_in_tidal_and_in_values_stay():
    prompt = users_prompt("d1 $ rev <$> x $$rev\n--- fresh ---\n$line")
    assert prompt.fill(line="d2 $line $$ \\1") == ("d1 $ rev <$> x $rev", "d2 $line $$ \\1")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Bar $barr", r"Correction.MD has an unknown field \$barr.*\$bar\)"),
        ("a\n--- fresh ---\nb\n--- fresh ---\nc", "more than one"),
        ("a\n--- fresh ---\n", "asks nothing"),
    ],
)
def test_a_mistake_is_named(text, problem):
    with pytest.raises(JamError, match=problem):
        users_prompt(text).fill(bar=1)


def test_a_missing_prompt_is_named():
    with pytest.raises(JamError, match=r"nonesuch\.md"):
        load_prompt("nonesuch")
