import ctypes.util
import os
import socket
import subprocess
import sys
import uuid

import pytest
from pythonosc.udp_client import SimpleUDPClient

from jamtui.errors import UsageError
from jamtui.remote.midi import MidiMap
from tests.support.processes import JAMTUI, free_port, headless, running
from tests.support.terminal import Terminal

SILENT = ("--tidal", "builtin", "--dirt", "none")
ACTIONS = ("accept", "hush", "undo")

# A controller on a JACK server: each line of its input is one message.
PADS = """
import sys, supriya_midi
out = supriya_midi.MidiOut(supriya_midi.get_compiled_api_by_name("jack"), "Pads")
out.open_virtual_port("out")
print("ready", flush=True)
for line in sys.stdin:
    out.send_message([int(byte) for byte in line.split()])
"""


def midi_map(configured):
    acted = []
    return MidiMap(configured, ACTIONS, acted.append, lambda _text: None), acted


@pytest.mark.needs("tmux")
def test_osc_presses_the_screens_actions(tmp_path):
    port, config = free_port(socket.SOCK_DGRAM), tmp_path / "config.toml"
    config.write_text(f"[remote]\nosc_port = {port}\n")
    with Terminal(*SILENT, "--config", config, size=(160, 48)) as screen:
        screen.wait_for("listening on")
        screen.wait_for("▸")
        osc = SimpleUDPClient("127.0.0.1", port)
        osc.send_message("/jamtui/accept", 1.0)
        osc.send_message("/jamtui/hush", 0.0)
        screen.wait_for(r"d1 \$ s")
        osc.send_message("/jamtui/mute_1", [])
        screen.wait_for("d1 beat mute")
        assert "undo brings" not in screen.text()
        osc.send_message("/jamtui/levitate", [])
        screen.wait_for("levitate")


@pytest.mark.needs("jackd", "jack_wait", "tmux")
def test_a_midi_controller_acts_and_learns(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text('[remote]\nmidi_input = "pads"\nmidi = { "Note 36" = "accept" }\n')
    # The wheel's own JACK library is too old for the server, so the system's goes first.
    jack = {"JACK_DEFAULT_SERVER": uuid.uuid4().hex[:8], "JACK_NO_START_SERVER": "1"}
    client = jack | {"LD_PRELOAD": ctypes.util.find_library("jack")}
    with running(["jackd", "-r", "-d", "dummy", "-p", "2048"], jack):
        subprocess.run(["jack_wait", "-w", "-t", "20"], env=os.environ | jack, check=True)
        with running([sys.executable, "-c", PADS], client) as pads:
            pads.says("ready")
            command = [
                "env",
                *map("=".join, client.items()),
                *JAMTUI,
                *SILENT,
                "--config",
                str(config),
            ]
            with Terminal(command=command, size=(160, 48)) as screen:
                screen.wait_for("listening to Pads")
                screen.wait_for("▸")
                pads.write("144 36 100\n")
                screen.wait_for(r"d1 \$ s")
                for words, wanted in (("MIDI", "MIDI"), ("Hush", "Hush")):
                    if words == "MIDI":
                        screen.press("C-p")
                    screen.wait_for("Search|MIDI")
                    screen.type(words)
                    screen.wait_for(f"(?s){wanted}.*{wanted}")
                    screen.press("Enter")
                screen.wait_for("touch the MIDI control for hush")
                pads.write("176 64 127\n176 64 0\n")
                screen.wait_for("cc 64 is now hush")
                pads.write("176 64 127\n")
                screen.wait_for("undo brings")


def test_a_knob_acts_once_as_it_passes_half_way_and_a_release_does_nothing():
    controls, acted = midi_map({"cc 20": "hush", "note 36": "accept"})
    for message in ([0xB3, 20, 10], [0xB3, 20, 70], [0xB3, 20, 90], [0x90, 36, 0], [0x80, 36, 64]):
        controls.hear(message)
    assert acted == ["hush"]


def test_what_was_learned_is_there_next_time_and_beats_the_config():
    controls, acted = midi_map({"note 36": "accept"})
    controls.learn("undo")
    controls.hear([0x90, 36, 100])
    assert acted == []
    controls, acted = midi_map({"note 36": "accept"})
    controls.hear([0x90, 36, 100])
    assert acted == ["undo"]


@pytest.mark.parametrize("mapping", [{"pad 1": "accept"}, {"note 200": "accept"}, {"cc 1": "fly"}])
def test_a_wrong_mapping_is_named(mapping):
    with pytest.raises(UsageError, match=r"remote\.midi"):
        midi_map(mapping)


def test_a_missing_controller_does_not_stop_the_set(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text('[remote]\nmidi_input = "left at home"\n')
    with headless(*SILENT, "--config", config, env={"JACK_NO_START_SERVER": "1"}) as jamtui:
        jamtui.says("no MIDI input is called `left at home`")
        jamtui.says("Performer")
