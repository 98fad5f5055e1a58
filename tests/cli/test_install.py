"""Installed outside the checkout, jamtui has all its files and plays."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.terminal import Terminal

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        check=True,
    )
    (built,) = folder.glob("*.whl")
    return built


def test_the_wheel_holds_every_file_of_the_package_with_the_themes_and_prompts(wheel):
    wanted = {
        f"jamtui/{path.relative_to(ROOT).as_posix().removeprefix('jamtui/')}"
        for folder in ("jamtui", "themes", "prompts")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("jamtui/")
    } == wanted


@pytest.mark.needs("tmux")
def test_from_the_wheel_it_plays(wheel, tmp_path, monkeypatch):
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    python = tmp_path / "env/bin/python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", wheel]
    subprocess.run(install, check=True)
    # The dependencies are borrowed from here; a path in a .pth file brings no editable install.
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    monkeypatch.chdir(tmp_path)
    where = [
        python,
        "-c",
        "from jamtui.agents import prompts as p; print(p.__file__); p.load_prompt('judge')",
    ]
    assert subprocess.check_output(where, text=True).startswith(str(packages))
    flags = ["--tidal", "builtin", "--dirt", "none", "--style", "lofi", "--theme", "light"]
    with Terminal(command=[str(tmp_path / "env/bin/jamtui"), *flags]) as screen:
        screen.wait_for("▸")
        screen.press("Enter")
        screen.wait_for(r"d\d \$ ")
