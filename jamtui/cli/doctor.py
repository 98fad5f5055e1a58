"""`jamtui doctor`: look at everything that jamtui can use, and name the cure for what is amiss."""

import argparse
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from jamtui.agents.providers.probe import probe_model
from jamtui.config.files import read_text
from jamtui.config.folders import typed_path
from jamtui.config.settings import AgentSettings, DirtSettings, TidalSettings, load_settings
from jamtui.errors import JamError
from jamtui.sound.choice import parse_player
from jamtui.sound.dirt import loader_line, parse_address, probe_audio_device, probe_superdirt
from jamtui.sound.tidal.ghci import ghci_command
from jamtui.sound.tidal.pane import PaneFinder
from jamtui.sound.tidal.probe import probe_tidal
from jamtui.text import counted, one_line, printable


class Finding(NamedTuple):
    """A `note` is something missing that these settings can do without."""

    mark: Literal["ok", "note", "FAIL"]
    subject: str
    text: str
    to_copy: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="in place of your config.toml")
    parser.add_argument("--tidal", metavar="PLAYER", help="auto, ghci, builtin or tmux:PANE")
    parser.add_argument("--dirt", metavar="TARGET", help="auto, embedded, none or HOST:PORT")
    parser.add_argument("--model", help="none, claude[:ID] or local:BASE_URL")


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments.config)
    examinations = [
        _tidal(replace(settings.tidal, player=arguments.tidal or settings.tidal.player)),
        _sound(replace(settings.dirt, target=arguments.dirt or settings.dirt.target)),
        _models(replace(settings.agents, model=arguments.model or settings.agents.model)),
    ]
    with ThreadPoolExecutor() as pool:
        findings: list[Finding] = list(chain.from_iterable(pool.map(list, examinations)))
    for finding in findings:
        print(f"{finding.mark:<5} {finding.subject:<13} {one_line(finding.text)}")
        if finding.to_copy:
            print(f"{'':<20}{printable(finding.to_copy)}")
    failures = sum(finding.mark == "FAIL" for finding in findings)
    print(f"\n{counted(failures, 'problem')} to mend." if failures else "\nReady to play.")
    return 1 if failures else 0


def _lacking(subject: str, why: str, *, needed: bool) -> Finding:
    return Finding("FAIL" if needed else "note", subject, why)


def _tidal(settings: TidalSettings) -> Iterator[Finding]:
    kind, pane = parse_player(settings.player)
    needed = kind in ("ghci", "tmux") or (kind == "auto" and settings.boot is not None)
    subject = "GHCi"
    try:
        if kind == "tmux":
            PaneFinder(pane).ghci()
            yield Finding("ok", subject, f"running in tmux pane {pane}")
            return
        yield Finding("ok", subject, ghci_command(settings.ghci)[0])
        subject = "Tidal"
        yield Finding("ok", subject, probe_tidal(settings.ghci))
        if settings.boot:
            subject = "boot file"
            read_text(typed_path(settings.boot))
            yield Finding("ok", subject, settings.boot)
    except JamError as error:
        yield _lacking(subject, str(error), needed=needed)
        if not needed:
            yield Finding("ok", "scheduler", "the built-in one plays without Tidal")


def _sound(settings: DirtSettings) -> Iterator[Finding]:
    target = settings.target.strip().lower()
    named = target not in ("auto", "embedded", "none")
    host, port = parse_address(target if named else settings.look_at)
    probe = probe_superdirt((host, port))
    if probe.answered:
        yield Finding("ok", "SuperDirt", f"answers at {host}:{port}")
    else:
        why = f"no answer at {host}:{port}; to use it, run `SuperDirt.start` in SuperCollider"
        yield _lacking("SuperDirt", why, needed=named)

    embedded = target == "embedded" or (target == "auto" and not probe.answered)
    yield _instruments(loaded=probe.has_instruments, embedded=embedded)
    if why_not := probe_audio_device(settings.device):
        cure = "connect one, name it as `device` under [dirt], or use SuperDirt"
        yield _lacking("audio device", f"{why_not.rstrip('.')}; {cure}", needed=embedded)
    else:
        yield Finding("ok", "audio device", "the embedded engine can play on it")


def _instruments(*, loaded: bool, embedded: bool) -> Finding:
    if loaded:
        return Finding("ok", "instruments", "loaded in SuperDirt")
    try:
        line = loader_line()
    except JamError as error:
        return _lacking("instruments", str(error), needed=embedded)
    if embedded:
        text = "built in; to have them in SuperDirt too, run this in SuperCollider:"
        return Finding("ok", "instruments", text, line)
    text = "not in SuperDirt, so its own synths stand in; run this in SuperCollider:"
    return Finding("note", "instruments", text, line)


def _models(settings: AgentSettings) -> Iterator[Finding]:
    choices = {"model": settings.model}
    if settings.judge not in (AgentSettings().judge, settings.model):
        choices["judge"] = settings.judge
    for subject, choice in choices.items():
        works, text = probe_model(choice, settings)
        yield Finding("ok" if works else "FAIL", subject, text)
