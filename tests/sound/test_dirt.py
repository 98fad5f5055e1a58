"""Choosing who makes the sound, and following a SuperDirt as it comes and goes."""

import socket
import sys
import threading
from contextlib import ExitStack, closing, contextmanager

import pytest
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from jamtui.config.folders import data_folder
from jamtui.config.settings import DirtSettings
from jamtui.errors import UsageError
from jamtui.sound import superdirt
from jamtui.sound.dirt import connect_dirt, loader_line, probe_audio_device, probe_superdirt
from jamtui.sound.embedded.engine import loopback_socket
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from jamtui.sound.player import Notice
from tests.support.null_sink import alsa_environment
from tests.support.waiting import until

without_a_device = pytest.mark.skipif(sys.platform != "linux", reason="only ALSA can be emptied")


@contextmanager
def answering(port, *questions):
    """Replies to these OSC addresses, as SuperDirt and our loader do: from another port."""

    def serve():
        while (packet := server.recvfrom(1024))[0]:
            if (question := OscMessage(packet[0]).address) in questions:
                replier.sendto(build_msg(f"{question}/reply").dgram, packet[1])

    with loopback_socket(port) as server, loopback_socket() as replier:
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield
        server.sendto(b"", server.getsockname())
        thread.join()


def bare_superdirt(port):
    return answering(port, "/dirt/handshake")


def superdirt_with_instruments(port):
    return answering(port, "/dirt/handshake", "/jamtui/instruments")


@pytest.fixture
def port():
    with loopback_socket() as free:
        return free.getsockname()[1]


@pytest.fixture
def said():
    return []


@pytest.fixture
def connect(port, said, monkeypatch, tmp_path):
    monkeypatch.setattr(superdirt, "_SECONDS_BETWEEN_PROBES", 0.02)
    for name, value in alsa_environment(tmp_path).items():
        monkeypatch.setenv(name, value)

    def report(what):
        if isinstance(what, Notice):
            said.append(what.text)

    def connected(target, **options):
        settings = DirtSettings(target=target, look_at=f"127.0.0.1:{port}")
        return stack.enter_context(closing(connect_dirt(settings, report, **options)))

    with ExitStack() as stack:
        yield connected


def test_none_takes_events_and_says_nothing(connect, said):
    dirt = connect(" None ")
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.connect(dirt.address)
        for _ in range(2000):
            sender.send(bytes(400))
    assert (dirt.label, dirt.ready, dirt.can_play("anything"), said) == ("silent", True, True, [])


def test_auto_takes_a_running_superdirt(connect, port, monkeypatch):
    monkeypatch.setattr("jamtui.sound.dirt._FIRST_LOOK", 30)
    with superdirt_with_instruments(port):
        dirt = connect("auto")
        assert (dirt.address, dirt.label) == (("127.0.0.1", port), "SuperDirt")
        assert dirt.ready
        assert dirt.has_instruments


@without_a_device
def test_auto_ends_in_silence_without_an_audio_device_and_says_why(connect, port, said, capfd):
    dirt = connect("auto")
    until(lambda: dirt.ready)
    assert dirt.address[1] != port
    assert dirt.label == "silent"
    assert len(said) == 1
    assert "no audio device" in said[0]
    assert probe_audio_device() == "no audio device could be opened"
    assert capfd.readouterr() == ("", "")


def test_without_fall_back_it_waits_and_then_follows_a_restart(connect, port, said):
    dirt = connect("auto", fall_back=False)
    until(lambda: said)
    assert (dirt.label, dirt.ready) == ("waiting for SuperDirt", False)
    with superdirt_with_instruments(port):
        until(lambda: dirt.ready and dirt.has_instruments and len(said) == 2)
    until(lambda: dirt.label == "waiting for SuperDirt")
    with bare_superdirt(port):
        until(lambda: len(said) == 5)
        assert (dirt.ready, dirt.has_instruments) == (True, False)
        story = ["Waiting for", "is answering", "stopped answering", "is answering", "stand in"]
        assert all(words in text for words, text in zip(story, said, strict=True))


def test_a_named_address_is_used_though_it_does_not_answer(connect, port, said):
    dirt = connect(f"localhost:{port}")
    until(lambda: said)
    assert (dirt.address, dirt.ready) == (("localhost", port), True)
    assert f"does not answer at localhost:{port}" in said[0]


def test_an_open_port_that_stays_silent_is_not_superdirt(port):
    with loopback_socket(port):
        assert probe_superdirt(("127.0.0.1", port), 0.05) == (False, False)


@pytest.mark.parametrize("target", ["", "loud", "57120", "host:0", "host:99999", "a..b:1", "a b:1"])
def test_a_bad_target_is_refused_with_the_choices(connect, target):
    with pytest.raises(UsageError, match="auto, embedded, none or HOST:PORT"):
        connect(target)


def test_the_loader_line_names_a_script_beside_every_synthdef(monkeypatch, tmp_path):
    line = loader_line()
    folder = data_folder() / "instruments"
    assert line == f'load("{folder.as_posix()}/instruments.scd");'
    script = (folder / "instruments.scd").read_text()
    for name in INSTRUMENTS:
        assert f"[\\{name}, " in script
        assert (folder / f"{name}.scsyndef").read_bytes().startswith(b"SCgf")
