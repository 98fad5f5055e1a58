"""The Narrator's voice: a line spoken by eSpeak NG or Piper, in a process of its own."""

import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from jamtui.config.folders import typed_path
from jamtui.errors import JamError, UsageError
from jamtui.processes import Tether
from jamtui.text import one_line

_LONGEST_LINE = 300
_LONGEST_SECONDS = 60
_ACCIDENTAL = re.compile(r"\b([A-G])([#b])(?!\w)")
_SAID_AS = {"#": "sharp", "b": "flat"}
_WAV = "line.wav"
_WAV_PLAYERS = ("paplay", "pw-play", "afplay", "aplay")
_WINDOWS_PLAYER = f"import winsound; winsound.PlaySound('{_WAV}', winsound.SND_FILENAME)"


class Voice:
    """For `off`, `espeak` or `piper:VOICE.onnx`. A missing program or voice raises at once.

    `on_problem` is given one line, on another thread, if speaking fails; the voice is then off.
    """

    def __init__(self, setting: str, on_problem: Callable[[str], None] = lambda _: None) -> None:
        self._commands = _commands(setting)
        self._on_problem = on_problem
        self._speaker: threading.Thread | None = None
        self._tether: Tether | None = None
        self._starting = threading.Lock()
        self._cut_short = False

    @property
    def speaking(self) -> bool:
        return self._speaker is not None and self._speaker.is_alive()

    def say(self, text: str) -> bool:
        """Start speaking and return at once. False if the line was dropped."""
        # Both programs would read [[...]] as phoneme codes.
        line = re.sub(r"[\[\]\ufffd]", " ", one_line(text, _LONGEST_LINE)).strip()
        if not self._commands or not line or self.speaking:
            return False
        line = _ACCIDENTAL.sub(lambda note: f"{note[1]} {_SAID_AS[note[2]]}", line)
        self._cut_short = False
        self._speaker = threading.Thread(target=self._speak, args=(line,), daemon=True)
        self._speaker.start()
        return True

    def hush(self) -> None:
        """End the line in mid-word, without waiting for it to stop."""
        if self.speaking and not self._cut_short:
            self._cut_short = True
            threading.Thread(target=self._cut, daemon=True).start()

    def close(self) -> None:
        """Fall silent for good, in mid-word if need be."""
        self._commands, self._cut_short = [], True
        self._cut()

    def _cut(self) -> None:
        with self._starting:
            if self._tether:
                self._tether.cut()

    def _speak(self, line: str) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="jamtui-voice-") as folder:
                for command in self._commands:
                    self._run(command, line, folder)
        except (OSError, subprocess.TimeoutExpired, JamError) as error:
            if not self._cut_short:
                self._commands = []
                self._on_problem(one_line(f"the voice is off: {error}"))

    def _run(self, command: list[str], line: str, folder: str) -> None:
        with self._starting:
            if self._cut_short:
                return
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
            self._tether = Tether(process.pid)
        with process:
            try:
                _, errors = process.communicate(f"{line}\n".encode(), _LONGEST_SECONDS)
            finally:
                self._cut()
        if process.returncode:
            last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise JamError(f"{Path(command[0]).name} failed ({last_words or process.returncode})")


def _commands(setting: str) -> list[list[str]]:
    """What to run, in order, in an empty folder, with the line on standard input."""
    kind, _, model = (part.strip() for part in setting.partition(":"))
    match kind.lower(), model:
        case "off", "":
            return []
        case "espeak", "":
            espeak = _program("install eSpeak NG", "espeak-ng")
            return [[espeak, "-v", "en-us", "-s", "160", "-b", "1", "--stdin"]]
        case "piper", _ if model:
            piper = _program("run `pipx install piper-tts`", "piper")
            return [[piper, "-m", _piper_model(model), "-f", _WAV], _wav_player()]
    raise UsageError(f"a voice is off, espeak or piper:VOICE.onnx, not {one_line(setting, 60)!r}")


def _piper_model(name: str) -> str:
    model = typed_path(name).absolute()
    for path in (model, Path(f"{model}.json")):
        if not path.is_file():
            raise JamError(f"Piper's voice needs {path}; download both its .onnx and .onnx.json")
    return str(model)


def _wav_player() -> list[str]:
    if sys.platform == "win32":
        return [sys.executable, "-c", _WINDOWS_PLAYER]
    return [_program("install one", *_WAV_PLAYERS), _WAV]


def _program(cure: str, *names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return str(Path(found).absolute())
    raise JamError(f'the voice needs {" or ".join(names)}; {cure}, or set agents.voice to "off"')
