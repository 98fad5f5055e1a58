"""Opt in with JAMTUI_SUPERDIRT=HOST:PORT: a SuperDirt on this machine, with the instruments loaded.

Every instrument and stand-in is played aloud, which takes about ten minutes.
"""

import os
import socket

import pytest
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from jamtui.sound.dirt import parse_address, probe_superdirt
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from jamtui.sound.stand_ins import with_stand_ins
from tests.support.audio import between, cents_off, lufs, onset, read, rendered, rms
from tests.support.lines import BAR, events_of, send, trance, typical_expression
from tests.support.waiting import until

pytestmark = pytest.mark.skipif(
    "JAMTUI_SUPERDIRT" not in os.environ, reason="JAMTUI_SUPERDIRT names no running SuperDirt"
)

BARS = 3
BUFFER = 1000


def ask(address, reply, *message):
    with socket.socket(type=socket.SOCK_DGRAM) as line:
        line.settimeout(30)
        line.sendto(build_msg(message[0], message[1:]).dgram, address)
        while reply and (answer := OscMessage(line.recv(65_536))).address != reply:
            pass
    return answer.params if reply else None


def recorder_synthdef():
    from nanosynth import SynthDefBuilder, ugens

    with SynthDefBuilder() as graph:
        sound = ugens.In.ar(bus=0, channel_count=2)
        ugens.RecordBuf.ar(source=sound, buffer_id=BUFFER, loop=0, done_action=2)
    return graph.build(name="jamtui_recorder").compile()


@pytest.fixture
def record(tmp_path):
    """Plays events in SuperDirt, and returns what its server put out."""
    address = parse_address(os.environ["JAMTUI_SUPERDIRT"])
    assert probe_superdirt(address, 5) == (True, True)
    hello = ask(address, "/dirt/handshake/reply", "/dirt/handshake")
    server = (address[0], hello[hello.index("&serverPort") + 1])
    rate = ask(server, "/status.reply", "/status")[7]
    ask(server, "/done", "/d_recv", recorder_synthdef())

    def has_finished():
        return "jamtui_recorder" not in ask(server, "/g_queryTree.reply", "/g_queryTree", 0, 0)

    def play(events, seconds):
        ask(server, "/done", "/b_alloc", BUFFER, round((seconds + 0.5) * rate), 2)
        ask(server, None, "/s_new", "jamtui_recorder", -1, 1, 0)
        send(address, events)
        until(has_finished)
        ask(server, "/done", "/b_write", BUFFER, str(tmp_path / "take.wav"), "wav", "float")
        ask(server, "/done", "/b_free", BUFFER)
        return read(tmp_path / "take.wav")

    return play


def loudness_gap(record, played, ours, seconds):
    gap = lufs(record(played, seconds)) - lufs(rendered(ours, seconds))
    print(f"{gap:+.2f} LU")
    return gap


@pytest.mark.parametrize("form", [str, with_stand_ins], ids=["instrument", "stand-in"])
@pytest.mark.parametrize("name", INSTRUMENTS)
def test_it_is_as_loud_as_in_the_embedded_engine(record, name, form):
    expression, instrument = typical_expression(name), INSTRUMENTS[name]
    seconds = BARS * BAR + max(instrument.release, (instrument.ring or 0) - BAR, 0.5)
    played, ours = events_of(form(expression), BARS), events_of(expression, BARS)
    assert abs(loudness_gap(record, played, ours, seconds)) < 1


@pytest.mark.parametrize("name", [name for name, it in INSTRUMENTS.items() if it.pitched])
def test_a_stand_in_is_in_tune(record, name):
    note = sum(INSTRUMENTS[name].register) // 2
    events = events_of(with_stand_ins(f'note "{note - 60}" # s "{name}"'), 1)
    assert abs(cents_off(record(events, BAR + 0.2), note)) < 15


def test_a_drum_outlasts_its_step_and_a_pad_has_its_release(record):
    for sound, step, still_sounding in (("jam_openhat", 0.02, 0.2), ("jam_pad", 0.5, 0.9)):
        audio = record([(0, {"s": sound, "delta": step})], 2)
        at = onset(audio, 0.001) + still_sounding
        assert rms(between(audio, at, at + 0.03)) > -55


def test_nine_lines_with_effects_are_as_loud_as_in_the_embedded_engine(record):
    assert abs(loudness_gap(record, trance(4), trance(4), 4 * BAR + 6)) < 1
