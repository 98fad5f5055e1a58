"""Any action by MIDI note or controller, from the config or learned by touching the control."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from jamtui.config.files import read_toml
from jamtui.config.folders import config_folder
from jamtui.errors import JamError, UsageError
from jamtui.text import one_line

_NOTE_ON, _CONTROL_CHANGE = 0x90, 0xB0
_PRESSED_FROM = 64


def learned_file() -> Path:
    return config_folder() / "midi-learned.toml"


class MidiMap:
    """What each control does. One that was learned wins over the config."""

    def __init__(
        self,
        configured: Mapping[str, str],
        actions: Collection[str],
        act: Callable[[str], None],
        say: Callable[[str], None],
    ) -> None:
        self._act, self._say = act, say
        learned = read_toml(learned_file(), dict[str, str]) if learned_file().exists() else {}
        self._configured = _checked(configured, actions, "`remote.midi`")
        self._learned = _checked(learned, actions, str(learned_file()))
        self._learning: str | None = None
        self._held: set[str] = set()

    def learn(self, action: str) -> None:
        self._learning = action
        self._say(f"touch the MIDI control for {action}")

    def hear(self, message: Sequence[int]) -> None:
        control = self._pressed(message)
        if control and self._learning:
            self._remember(control, self._learning)
        elif control and (action := (self._configured | self._learned).get(control)):
            self._act(action)

    def _pressed(self, message: Sequence[int]) -> str | None:
        """A controller acts as it passes half-way upwards, so a knob or pedal acts once."""
        if len(message) != 3:
            return None
        kind, number, value = message[0] & 0xF0, message[1], message[2]
        if kind == _NOTE_ON and value:
            return f"note {number}"
        if kind != _CONTROL_CHANGE:
            return None
        control = f"cc {number}"
        was_held = control in self._held
        (self._held.add if value >= _PRESSED_FROM else self._held.discard)(control)
        return control if control in self._held and not was_held else None

    def _remember(self, control: str, action: str) -> None:
        self._learning, self._learned[control] = None, action
        rows = (
            f"{json.dumps(key)} = {json.dumps(value)}\n" for key, value in self._learned.items()
        )
        draft = learned_file().with_suffix(".new")
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text("".join(rows), encoding="utf-8")
            draft.replace(learned_file())
            self._say(f"{control} is now {action}")
        except OSError as error:
            self._say(f"{control} is {action} for this set; it was not saved: {error.strerror}")


def _checked(controls: Mapping[str, str], actions: Collection[str], where: str) -> dict[str, str]:
    checked = {}
    for control, action in controls.items():
        match = re.fullmatch(r"(note|cc)\s*([0-9]{1,3})", control.strip().lower())
        if not match or int(match[2]) > 127:
            raise UsageError(f"{where}: `{one_line(control, 40)}` is not like `note 36` or `cc 20`")
        if action.lower() not in actions:
            raise UsageError(
                f"{where}: `{one_line(action, 40)}` is no action; see docs/keys-and-themes.md"
            )
        checked[f"{match[1]} {int(match[2])}"] = action.lower()
    return checked


@contextmanager
def _quiet() -> Iterator[None]:
    """ALSA and JACK write straight to the terminal when they are not there."""
    terminal = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


class MidiPort:
    """The first input whose name holds the text."""

    def __init__(self, name: str, hear: Callable[[Sequence[int]], None]) -> None:
        try:
            import supriya_midi
        except ImportError as error:
            raise JamError("MIDI input needs `pip install supriya-midi`") from error
        found = []
        for api in supriya_midi.get_compiled_apis():
            try:
                with _quiet():
                    port = supriya_midi.MidiIn(api, "jamtui")
                    names = port.get_ports()
            except (supriya_midi.RtMidiError, RuntimeError):
                continue
            for number, known in enumerate(names):
                if name.lower() in known.lower():
                    port.open_port(number)
                    port.set_callback(lambda message, *_: hear(message))
                    self.name, self._port = known, port
                    return
                found.append(known)
        there = f"there is {', '.join(found)}" if found else "none is plugged in"
        raise JamError(f"no MIDI input is called `{name}` ({there}); check `remote.midi_input`")

    def close(self) -> None:
        self._port.cancel_callback()
        self._port.close_port()
