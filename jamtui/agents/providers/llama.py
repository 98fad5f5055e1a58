"""The `llama-server` that jamtui starts when a local model is wanted and nothing answers."""

import asyncio
import os
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from jamtui.agents.providers.faults import Fault, NotReady, Outage
from jamtui.agents.providers.web import fetch
from jamtui.config.folders import cache_folder
from jamtui.errors import UsageError
from jamtui.processes import Tether

if TYPE_CHECKING:
    import httpx

_POLL_SECONDS = 0.2


class LlamaServer:
    def __init__(self, command: str) -> None:
        self._words = _split(command)
        self._users: set[object] = set()
        self._running: tuple[subprocess.Popen[bytes], Tether] | None = None

    def program(self) -> str:
        if found := shutil.which(self._words[0]):
            return found
        raise Outage(f"cannot find {self._words[0]}; install it, or mend agents.llama_server")

    async def serve(self, user: object, client: "httpx.AsyncClient", health_url: str) -> None:
        """Return once a server is ready there. One that is already running is left as it is."""
        import httpx

        self._users.add(user)
        while True:
            try:
                await fetch(client, health_url)
                return
            except httpx.TransportError:
                await self._keep_running()
            except NotReady:
                pass
            except Fault:
                return  # A server with no /health; if more is wrong, the call itself will say.
            await asyncio.sleep(_POLL_SECONDS)

    async def release(self, user: object) -> None:
        """Stop the server when its last user has gone."""
        self._users.discard(user)
        if not self._users:
            await self._stop()

    async def _keep_running(self) -> None:
        log = cache_folder() / "llama-server.log"
        if self._running is None:
            self._start(log)
        elif (code := self._running[0].poll()) is not None:
            await self._stop()
            raise Outage(f"{Path(self._words[0]).name} ended with code {code}; see why in {log}")

    def _start(self, log: Path) -> None:
        try:
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("wb") as output:
                process = subprocess.Popen(
                    [self.program(), *self._words[1:]],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
        except OSError as error:
            raise Outage(f"cannot start agents.llama_server: {error}") from error
        self._running = process, Tether(process.pid)

    async def _stop(self) -> None:
        if self._running:
            (process, tether), self._running = self._running, None
            await asyncio.to_thread(tether.cut)
            await asyncio.to_thread(process.wait)


@cache
def shared_server(command: str) -> LlamaServer:
    """One server for a command, however many gateways use it."""
    return LlamaServer(command)


def _split(command: str) -> list[str]:
    try:
        # On Windows a backslash is part of a path, not an escape.
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise UsageError(f"agents.llama_server is not a command: {error}") from error
    if not words:
        raise UsageError("agents.llama_server is blank; give a command, or remove the setting")
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111  (Path would rewrite URLs)
