"""Brings a session to the point where it can play, on Tidal 1.7 to 1.10."""

import re
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jamtui.config.files import read_text
from jamtui.config.folders import typed_path
from jamtui.config.settings import TidalSettings
from jamtui.sound.tidal import haskell
from jamtui.sound.tidal.clock import Move, Timing
from jamtui.sound.tidal.session import BOOT, Session
from jamtui.sound.tidal.transport import FaultError

Version = tuple[int, ...]

OLDEST = (1, 7)
WITH_LINK = (1, 9)
WITH_SET_CYCLE = (1, 9, 3)
FRAME = 0.05
QUIET = ':set prompt ""\n:set prompt-cont ""\n:unset +m +s +t\n:set -XOverloadedStrings -w'


@dataclass(frozen=True)
class Facts:
    version: Version
    timing: Timing
    linked: bool
    ports: tuple[int, ...]
    """Where it sends its events."""
    complaint: str | None
    """The first error in a boot file that worked all the same."""

    @property
    def name(self) -> str:
        return f"Tidal {'.'.join(map(str, self.version))}"


def _script(name: str) -> str:
    return read_text(Path(__file__).with_name(name))


def _require(session: Session, script: str, failure: str) -> None:
    if error := session.ask(script, BOOT).error:
        raise FaultError(f"{failure}: {error}")


def _query(session: Session, text: str, failure: str | None) -> str:
    """The value of a String expression."""
    frame = f'{haskell.string(session.frame_start + "value ")} ++ {text} ++ "\\a"'
    script = f"import qualified Sound.Tidal.Context as T\n_ <- {haskell.emit(frame)}"
    reply = session.ask(script, BOOT)
    if "value" not in reply.frames:
        raise FaultError(failure or reply.error or "Tidal does not answer")
    return reply.frames["value"]


def parse_version(text: str) -> Version:
    version = tuple(map(int, re.findall(r"\d+", text)))
    if version < OLDEST:
        raise FaultError(f"Tidal {text} is too old; install 1.7 or later")
    return version


class Boot:
    """The settings' way to a running stream called `tidal`."""

    def __init__(self, settings: TidalSettings, dirt: tuple[str, int], *, joining: bool) -> None:
        self._settings, self._dirt, self.joining = settings, dirt, joining
        self._file = typed_path(settings.boot) if settings.boot and not joining else None
        if self._file:
            read_text(self._file)
        # Tidal 1.7 serves its clock on every interface unless it finds the port taken.
        self._clock_port = socket.socket(type=socket.SOCK_DGRAM)
        self._clock_port.bind(("127.0.0.1", 0))

    def close(self) -> None:
        self._clock_port.close()

    def run(self, session: Session, hushes: int) -> Facts:
        complaint = failure = None
        if self.joining:
            failure = "the GHCi in that pane has not booted Tidal; load your BootTidal.hs there"
        else:
            session.ask(QUIET, BOOT)
        version = parse_version(_query(session, "T.tidal_version", failure))
        if self._file:
            complaint = session.ask(f"{read_text(self._file)}\n{QUIET}", BOOT).error
            cause = complaint or "it must call its stream `tidal`"
            failure = f"the boot file did not start Tidal: {cause}"
        elif not self.joining:
            _require(session, self._start(version), "Tidal did not start")
            complaint = session.ask(_script("names.ghci"), BOOT).error
        description = _query(session, _describe(version), failure)
        _require(session, self._helpers(session, hushes), "jamtui cannot drive this Tidal")
        session.ask(_forgetting(version, self.joining))
        return _read_facts(description, version, complaint)

    def warnings(self, facts: Facts) -> Iterator[str]:
        if facts.complaint:
            yield f"part of the boot file failed: {facts.complaint}"
        if facts.ports and self._dirt[1] not in facts.ports:
            yield (
                f"this Tidal sends to port {facts.ports[0]}, not to jamtui's {self._dirt[1]}; "
                "if you hear nothing, start SuperDirt there"
            )

    def _start(self, version: Version) -> str:
        host, port = self._dirt
        latency = self._settings.latency
        target = f"oAddress = {haskell.string(host)}, oPort = {port}"
        config = f"cVerbose = False, cCtrlPort = 0, cFrameTimespan = {FRAME}"
        if not host.startswith("127.") and host != "localhost":
            # Before 1.10 events leave by the control socket, and loopback would keep them in.
            config += ", cCtrlListen = False"
            target += ", oHandshake = False"
        if version < WITH_LINK:
            target += f", oLatency = {latency}"
            config += f", cTempoPort = {self._clock_port.getsockname()[1]}"
        else:
            target += ", oLatency = 0"
            config += f", cEnableLink = False, cProcessAhead = {latency}"
        return (
            "import Sound.Tidal.Context\n"
            "System.IO.hSetEncoding System.IO.stdout System.IO.utf8\n"
            f"tidal <- startTidal (superdirtTarget {{{target}}}) (defaultConfig {{{config}}})"
        )

    def _helpers(self, session: Session, hushes: int) -> str:
        printable = "map (\\c -> if c < ' ' || c > '~' then ' ' else c) text"
        frame = f'{haskell.string(session.frame_start)} ++ {printable} ++ "\\a"'
        given = [
            f"jam'say text = {haskell.emit(frame)} >> System.IO.hFlush System.IO.stdout",
            f"jam'folder = {haskell.string(str(session.folder))} :: String",
            f"jam'hushAll = {'return ()' if self.joining else 'T.streamHush tidal'} :: IO ()",
            f"jam'hushed = {hushes} :: Integer",
        ]
        return f"let {'; '.join(given)}\n{_script('helpers.ghci')}"


def _describe(version: Version) -> str:
    link = "T.cProcessAhead c, if T.cEnableLink c then 1 else 0" if version >= WITH_LINK else "0, 0"
    numbers = f"[T.cFrameTimespan c, sum (map T.oLatency (take 1 targets)), {link}]"
    return (
        "(let { c = T.sConfig tidal; targets = map T.cxTarget (T.sCxs tidal) } in "
        f"unwords (map show ({numbers} ++ map (fromIntegral . T.oPort) targets)))"
    )


def _read_facts(description: str, version: Version, complaint: str | None) -> Facts:
    frame, latency, process_ahead, linked, *ports = map(float, description.split())
    if version < WITH_LINK:
        timing = Timing(lag=latency + frame, ahead=latency + frame)
    else:
        # From 1.9 the latency moves the timestamps earlier, not later.
        timing = Timing(lag=-latency, ahead=process_ahead + 2 * frame - latency)
    return Facts(version, timing, bool(linked), tuple(map(int, ports)), complaint)


def _forgetting(version: Version, joining: bool) -> str:
    """Defines `jam'forget`, for Tidal keeps every pattern that a channel has ever played."""
    nothing = "let jam'forget = return () :: IO ()"
    if joining:
        return nothing
    state = "Sound.Tidal.StreamTypes" if version[:2] == WITH_LINK else "T"
    return (
        f"{nothing}\nlet jam'forget = J.modifyMVar_ (T.sPMapMV tidal) (traverse "
        f"(\\({state}.PlayState a b c past) -> let kept = Data.List.take 16 past in "
        f"length kept `seq` return ({state}.PlayState a b c kept)))"
    )


def move_clock(facts: Facts, move: Move) -> str:
    time, cycle, cps, latest = map(haskell.number, (*move.line, move.latest))
    aim = f"(\\now -> toRational (min {latest} ({cycle} + (now - {time}) * {cps})))"
    if facts.version < WITH_LINK:
        tempo = "Sound.Tidal.Tempo"
        fields = f"{tempo}.atTime = t, {tempo}.atCycle = c, {tempo}.cps = {cps}"
        change = f"{tempo}.changeTempo (T.sTempoMV tidal) (\\t old -> old {{{fields}}})"
        return f"_ <- J.getMonotonicTime >>= (\\c -> {change}) . {aim}"
    set_tempo = f"_ <- T.streamOnce tidal (T.cps {cps})"
    if facts.version < WITH_SET_CYCLE:
        return set_tempo
    # Each is taken up at the next tick, and the cycle comes `cProcessAhead` after that.
    tick = f"J.threadDelay {round(FRAME * 1.2e6)}"
    early = f"(+ toRational (T.cProcessAhead (T.sConfig tidal) * {cps}))"
    set_cycle = f"J.getMonotonicTime >>= T.streamSetCycle tidal . {early} . {aim}"
    return f"{set_tempo} >> {tick} >> {set_cycle} >> {tick}"
