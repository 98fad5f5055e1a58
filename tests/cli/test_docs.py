"""The manual's commands run, its settings load, and its links lead somewhere."""

import json
import re
import shlex
import socket
from importlib import import_module
from pathlib import Path

import pytest

from jamtui.cli.main import COMMANDS, Parser
from jamtui.config.folders import config_folder
from jamtui.config.settings import Settings, load_settings
from tests.support.processes import JAMTUI, free_port
from tests.support.terminal import Terminal

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These would reach for the reader's own pane or server, so only their arguments are checked.
NEEDS_THE_READERS_RIG = re.compile(r"tmux:|local:|jev|claude")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def commands(page):
    fenced = [line for block in blocks(page, "sh") for line in block.splitlines()]
    tabled = re.findall(r"(?m)^\|.*?\| `(jamtui [^`]+)`", page.read_text())
    return [line for line in fenced + tabled if line.startswith("jamtui ")]


@pytest.mark.needs("tmux")
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("set.tidal").write_text('d1 $ s "bd*4"\n')
    Path("grid.json").write_text(json.dumps({"mode": "ionian", "grid": [[[0] * 16] * 4] * 4}))
    config_folder().mkdir(parents=True)
    (config_folder() / "config.toml").write_text(
        '[tidal]\nplayer = "builtin"\n'
        f'[dirt]\ntarget = "none"\nlook_at = "127.0.0.1:{free_port(socket.SOCK_DGRAM)}"\n'
    )
    for line in commands(page):
        words = shlex.split(line.replace("8765", str(free_port())), comments=True)[1:]
        if NEEDS_THE_READERS_RIG.search(line):
            name = words.pop(0) if words[0] in COMMANDS else "play"
            import_module(f"jamtui.cli.{name}").add_arguments(parser := Parser())
            parser.parse_args(words)
            continue
        with Terminal(command=[*JAMTUI, *words], size=(120, 200)) as terminal:
            # It either finishes well, or puts up a screen.
            ending = terminal.wait_for(r"exit code \d+|\? help|type to search")[0]
            assert not re.fullmatch(r"exit code [1-9]\d*", ending), f"{line}\n{terminal.text()}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_settings_load_and_the_links_lead_somewhere(page, tmp_path):
    for block in blocks(page, "toml"):
        if re.match(rf"\[({'|'.join(Settings.__struct_fields__)})\]", block):
            (tmp_path / "config.toml").write_text(block)
            assert load_settings(tmp_path / "config.toml") != Settings()
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
