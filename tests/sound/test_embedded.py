"""The embedded engine, playing into a PulseAudio null sink."""

import signal
import socket
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from jamtui.config.settings import DirtSettings, TidalSettings
from jamtui.sound.choice import open_player
from jamtui.sound.dirt import connect_dirt, probe_audio_device, probe_superdirt
from jamtui.sound.player import Meters, Notice
from tests.support.audio import between, cents_off, lufs, onset, rendered, rms
from tests.support.lines import BAR, send, trance
from tests.support.null_sink import NullSink
from tests.support.tidal_pane import GHCI
from tests.support.waiting import until

pytestmark = pytest.mark.needs("pulseaudio", "parec")

DRONE = [(0, {"s": "jam_sub", "note": -3.0, "delta": 120.0})]


@pytest.fixture
def sink(monkeypatch):
    with NullSink() as sink:
        for name, value in sink.environment.items():
            monkeypatch.setenv(name, value)
        yield sink


@pytest.fixture
def reports():
    return []


@pytest.fixture
def dirt(sink, reports):
    with closing(connect_dirt(DirtSettings(target="embedded"), reports.append)) as dirt:
        until(lambda: dirt.ready, 90)
        assert dirt.label == "embedded", reports
        yield dirt


def notices(reports):
    return [report.text for report in list(reports) if isinstance(report, Notice)]


def engine_under(parent):
    (engine,) = [
        child
        for child in parent.children()
        if child.status() != psutil.STATUS_ZOMBIE and "embedded.live" in " ".join(child.cmdline())
    ]
    return engine


def until_drone(sink):
    until(lambda: abs(cents_off(sink.record(0.3) + 1e-9, 57)) < 10, what="the drone")


def test_the_sink_holds_the_music_and_the_meters_follow_it(dirt, sink, reports, capfd):
    start = sink.seconds
    send(dirt.address, trance(2), ahead=1, paced=False)
    sink.record(1.5 + 2 * BAR)
    live = sink.audio(start)
    live = between(live, onset(live), onset(live) + 2 * BAR)
    assert lufs(live) == pytest.approx(lufs(rendered(trance(2), 2 * BAR)), abs=1)
    assert -6 < max(report.left for report in reports if isinstance(report, Meters)) < -1
    assert notices(reports) == []
    assert capfd.readouterr() == ("", "")


def test_it_answers_as_superdirt_and_shrugs_off_nonsense(dirt, sink, reports):
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for packet in (
            b"",
            b"\xff" * 9,
            b"#bundle\0" + b"\x7f" * 20,
            b"/dirt/play\0\0,s\0\0s\0\0\0",
        ):
            sender.sendto(packet, dirt.address)
    send(dirt.address, [(0, {"s": "kazoo"})] * 3 + DRONE)
    until_drone(sink)
    assert probe_superdirt(dirt.address, 30).answered
    assert [text.split(".")[0] for text in notices(reports)] == ['There is no sound named "kazoo"']
    assert (dirt.can_play("kazoo"), dirt.can_play("bd")) == (False, True)
    assert probe_audio_device() is None


def test_flush_drops_what_is_not_yet_heard_and_panic_cuts_what_is(dirt, sink):
    start = sink.seconds
    send(dirt.address, DRONE, ahead=1.5)
    dirt.flush()
    sink.record(2)
    assert rms(sink.audio(start)) < -100
    send(dirt.address, DRONE)
    until_drone(sink)
    send(dirt.address, [(0, {"s": "superpanic"})])
    until(lambda: rms(sink.record(0.3)) < -100, what="silence")
    send(dirt.address, DRONE)
    until_drone(sink)


def test_a_killed_engine_comes_back_on_its_port(dirt, sink, reports):
    address = dirt.address
    engine_under(psutil.Process()).kill()
    until(lambda: len(notices(reports)) == 2)
    assert "Starting it again" in notices(reports)[0]
    assert (dirt.ready, dirt.address) == (True, address)
    send(address, DRONE)
    until_drone(sink)
    engine = engine_under(psutil.Process())
    dirt.close()
    assert not engine.is_running()


def test_an_engine_that_has_slept_starts_again(dirt, sink, reports):
    until(lambda: len(reports) > 30)
    engine = engine_under(psutil.Process())
    engine.suspend()
    sink.record(1.5)
    engine.resume()
    until(lambda: "The embedded engine is playing again." in notices(reports))


@pytest.mark.needs("ghci")
def test_real_tidal_plays_into_it(dirt, sink):
    tidal = TidalSettings(player="ghci", ghci=GHCI)
    with closing(open_player(tidal, dirt.address, lambda _report: None)) as player:
        until(player.reading, 60)
        player.play("d1", 'note "-3*2" # s "jam_sub"')
        until_drone(sink)


def test_a_missing_sample_folder_and_an_unknown_device_are_reported(sink, reports, tmp_path):
    settings = DirtSettings(target="embedded", samples=(str(tmp_path / "nowhere"),), device="Tuba")
    with closing(connect_dirt(settings, reports.append)) as dirt:
        until(lambda: dirt.ready)
    assert "No new WAV or AIFF files in" in notices(reports)[0]
    assert 'named "Tuba", so the default plays. Choose from "ALSA : default"' in notices(reports)[1]


def test_it_dies_with_a_parent_that_is_killed(sink):
    script = """
from jamtui.config.settings import DirtSettings
from jamtui.sound.dirt import connect_dirt
connect_dirt(DirtSettings(target="embedded"), lambda report: print(flush=True))
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        parent.stdout.readline()
        engine = engine_under(psutil.Process(parent.pid))
        parent.send_signal(signal.SIGKILL)
    until(lambda: not engine.is_running() or engine.status() == psutil.STATUS_ZOMBIE)
