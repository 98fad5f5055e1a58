"""A sound card for tests: a private PulseAudio with one null sink, which can be recorded."""

import os
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from tests.support.waiting import until

RATE = 48_000
_FRAME_BYTES = 8


def alsa_environment(folder, default_device=None):
    """Variables that leave a process with this one ALSA device, or with none at all."""
    config = Path(folder, "asound.conf")
    config.write_text(f"pcm.default {{ {default_device} }}\n" if default_device else "")
    return {"ALSA_CONFIG_PATH": str(config), "JACK_NO_START_SERVER": "1"}


class NullSink:
    """Use it in a `with`, in a test marked `needs("pulseaudio", "parec")`.

    A process that has `environment` among its variables plays into it, and into nothing else.
    Recording begins at once: `seconds` is how much there is, and `audio` returns it.
    """

    def __enter__(self):
        with ExitStack() as self._stack:
            folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="sink"))
            socket = Path(folder, "socket")
            self.environment = {
                "PULSE_SERVER": f"unix:{socket}",
                **alsa_environment(folder, f'type pulse server "unix:{socket}"'),
            }
            self._own = os.environ | self.environment | {"HOME": folder, "XDG_RUNTIME_DIR": folder}
            self._start(
                "pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm",
                "-L", f"module-null-sink sink_name=sink rate={RATE} format=float32le norewinds=1",
                "-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1",
            )  # fmt: skip
            until(socket.exists)
            recorder = self._start(
                "parec", "-d", "sink.monitor", "--format=float32le", f"--rate={RATE}",
                "--channels=2", "--latency-msec=50",
            )  # fmt: skip
            self._recorded = bytearray()
            threading.Thread(target=self._record, args=[recorder.stdout], daemon=True).start()
            until(lambda: self.seconds > 0)
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def seconds(self):
        return len(self._recorded) // _FRAME_BYTES / RATE

    def audio(self, since=0.0):
        data = self._recorded[round(since * RATE) * _FRAME_BYTES :]
        return np.frombuffer(data, "<f4", len(data) // _FRAME_BYTES * 2).reshape(-1, 2)

    def record(self, seconds):
        """Wait for the next `seconds` of sound, and return them."""
        start = self.seconds
        until(lambda: self.seconds >= start + seconds, seconds + 60)
        return self.audio(start)

    def _start(self, *command):
        process = subprocess.Popen(
            command, env=self._own, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def _record(self, stream):
        with stream:
            while chunk := stream.read1(1 << 16):
                self._recorded += chunk
