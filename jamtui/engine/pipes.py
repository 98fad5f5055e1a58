"""Both ends of a child process that takes and gives one JSON value a line."""

import os
import subprocess
import sys
from collections.abc import Iterator
from typing import IO, Any, BinaryIO

import msgspec

CLOSING_SECONDS = 5


def start_module(name: str) -> subprocess.Popen[bytes]:
    # Its own session keeps the terminal's signals from it; it ends when its input does.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def wait_or_kill(process: subprocess.Popen[bytes]) -> None:
    try:
        process.wait(CLOSING_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def own_streams() -> tuple[BinaryIO, BinaryIO]:
    """The child's input and output. Whatever a library prints from now on goes elsewhere."""
    out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return os.fdopen(os.dup(sys.stdin.fileno()), "rb"), out


def send(stream: IO[bytes], value: msgspec.Struct) -> None:
    stream.write(msgspec.json.encode(value) + b"\n")
    stream.flush()


def received(stream: IO[bytes], kind: Any) -> Iterator[Any]:
    """Until the stream ends. A line that the writer's death cut short is passed over."""
    decoder = msgspec.json.Decoder(kind)
    return (decoder.decode(line) for line in stream if line.endswith(b"\n"))
