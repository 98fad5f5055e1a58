"""Asks which Tidal there is, without starting a stream."""

import re
import subprocess

from jamtui.sound.tidal import messages
from jamtui.sound.tidal.boot import parse_version
from jamtui.sound.tidal.ghci import ghci_command
from jamtui.sound.tidal.transport import FaultError

PATIENCE = 60
_QUESTION = 'import Sound.Tidal.Context\nputStrLn ("tidal version " ++ tidal_version)\n'


def probe_tidal(ghci: str) -> str:
    """The version of Tidal in this GHCi. Raises FaultError, with the cure, if it has none."""
    try:
        output = subprocess.run(
            ghci_command(ghci),
            input=_QUESTION,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        ).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        raise FaultError(f"`{ghci}` does not run ({error}); check `ghci` under [tidal]") from error
    if found := re.search(r"tidal version (\d[\d.]*)", output):
        parse_version(found[1])
        return found[1]
    raise FaultError(
        messages.error_in(output) or f"`{ghci}` does not answer as GHCi; check `ghci` under [tidal]"
    )
