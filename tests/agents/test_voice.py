import os
import queue
import subprocess
import sys
from array import array

import pytest

from jamtui.agents.voice import Voice
from jamtui.engine.commands import Hush
from jamtui.errors import JamError, UsageError
from jamtui.sets.records import Noted
from tests.support.musician import PHASES
from tests.support.waiting import until

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a shell script first on the path."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


@pytest.fixture
def loudest(tmp_path_factory, monkeypatch):
    """A PulseAudio of the test's own; gives the loudest sample that has reached its sink."""
    folder = tmp_path_factory.mktemp("pulse")
    socket, heard = folder / "s", folder / "heard.raw"
    monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
    modules = ["module-null-sink", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"]
    server = subprocess.Popen(
        ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={each}" for each in modules)],
        env=os.environ | {"HOME": str(folder)},
    )
    until(socket.exists)
    with heard.open("wb") as output:
        recorder = subprocess.Popen(
            ["parec", "-d", "null.monitor", "--format=s16ne", "--rate=8000", "--latency-msec=50"],
            stdout=output,
        )
    until(lambda: heard.stat().st_size)
    yield lambda: max(array("h", heard.read_bytes()[: heard.stat().st_size // 4 * 2]), default=0)
    for process in (recorder, server):
        process.terminate()
        process.wait()


@pytest.mark.needs("espeak-ng", "pulseaudio", "parec")
def test_espeak_is_heard(loudest):
    problems = []
    voice = Voice("eSpeak", problems.append)
    assert loudest() == 0
    assert voice.say("--version Here comes the drop")
    until(lambda: loudest() > 3000)
    until(lambda: not voice.speaking)
    assert not problems


def test_off_says_nothing():
    assert not Voice("off").say("Here comes the drop")


@posix_only
def test_a_line_goes_by_stdin_as_plain_text_and_another_is_dropped(install, tmp_path):
    said = tmp_path / "said"
    install("espeak-ng", f"cat > {said}.part; mv {said}.part {said}; sleep 200")
    problems = []
    voice = Voice("espeak", problems.append)
    assert voice.say("-w x; $(rest)\n\x01[[h@loU]] café")
    assert not voice.say("too soon")
    until(said.exists)
    assert said.read_text().split() == ["-w", "x;", "$(rest)", "h@loU", "café"]
    voice.close()
    until(lambda: not voice.speaking)
    assert not voice.say("too late") and not problems


@pytest.fixture
def narrated(install, rehearse, tmp_path):
    """Starts a set whose voice adds its lines to a file and then runs a command."""
    said = tmp_path / "said"

    def start(afterwards):
        install("espeak-ng", f"cat >> {said}; {afterwards}")
        played = rehearse(settings={"music": {"bars_per_move": 1}})
        # A set on the virtual clock is silent, so it has no voice of its own.
        voice = played.engine.agents._narrating._voice = Voice("espeak", pytest.fail)
        return played, voice, said

    return start


@posix_only
def test_the_line_of_each_turn_of_a_track_is_spoken(narrated):
    played, voice, said = narrated("true")
    for phase in PHASES:
        played.play_until(phase)
        until(lambda: not voice.speaking)
    logged = [note.text for note in played.records(Noted) if note.who == "Narrator"]
    spoken = said.read_text().replace(" sharp", "#").replace(" flat", "b").splitlines()
    assert spoken == logged
    assert len(logged) == len(PHASES)


@posix_only
def test_a_hush_cuts_a_line_short_and_the_voice_goes_on(narrated):
    played, voice, said = narrated("sleep 200")
    played.play_until("build")
    until(said.exists)
    played.send(Hush())
    played.run(1)
    until(lambda: not voice.speaking)
    assert voice.say("From F# minor to Bb. Abyss.")
    until(lambda: "From F sharp minor to B flat. Abyss." in said.read_text())


@posix_only
def test_what_piper_writes_is_played(install, tmp_path):
    install("piper", 'cat > "$4"')
    install("paplay", f'cp "$1" {tmp_path}/played')
    for name in ("v.onnx", "v.onnx.json"):
        (tmp_path / name).touch()
    voice = Voice(f"piper:{tmp_path}/v.onnx")
    voice.say("The drop")
    until(lambda: not voice.speaking)
    assert (tmp_path / "played").read_text() == "The drop\n"
    with pytest.raises(JamError, match=r"needs .*other\.onnx"):
        Voice(f"piper:{tmp_path}/other.onnx")


@posix_only
def test_a_failure_is_told_once(install):
    install("espeak-ng", "echo 'no audio device' >&2; exit 1")
    problems = queue.Queue()
    voice = Voice("espeak", problems.put)
    voice.say("The drop")
    assert problems.get(timeout=60) == "the voice is off: espeak-ng failed (no audio device)"
    assert not voice.say("Again")


def test_a_missing_program_and_a_wrong_setting(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(JamError, match="needs espeak-ng; install"):
        Voice("espeak")
    with pytest.raises(UsageError, match="a voice is off"):
        Voice("piper")
