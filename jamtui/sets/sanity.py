"""Values that have a record's types but that no set could hold, such as a tempo of zero."""

import re
from collections.abc import Iterable

from msgspec import ValidationError

from jamtui.errors import JamError
from jamtui.music.plan import Plan
from jamtui.music.program import Line, Track
from jamtui.music.roles import ROLES
from jamtui.music.theory import QUALITIES, parse_key
from jamtui.sets import records as r

MOST_BARS = 10_000_000
_MOST_CYCLES = 2**53
_METER = re.compile(r"[1-9][0-9]?/(1|2|4|8|16|32)")
_ROOT = re.compile(r"[A-G][#b]?")
_PATCHING = (r.Moved, r.Restored)


def check_record(record: r.AnyRecord) -> None:
    possible = 0 <= record.at <= MOST_BARS
    if isinstance(record, r.Change):
        possible = possible and 0 <= record.bar <= MOST_BARS and 0 <= record.into <= 1
    _need(possible, "an impossible bar")
    if isinstance(record, _PATCHING):
        _check_parts(record.patch.track, record.patch.plan, record.patch.lines.values())
    elif isinstance(record, r.TrackStarted):
        _check_parts(record.track(), record.plan, ())
    elif isinstance(record, r.PhaseStarted):
        _need(0 <= record.section <= MOST_BARS, "an impossible section")
    elif isinstance(record, r.ClockSet):
        _need(abs(record.cycle - record.bar) <= _MOST_CYCLES, "an impossible cycle")
    elif isinstance(record, r.SnapshotStored):
        _check_parts(record.scene.track, record.scene.plan, record.scene.lines.values())
    elif isinstance(record, r.Offered):
        _need(bool(record.candidates), "an offer needs a candidate")
        _need(all(0 <= card.odds <= 1 for card in record.candidates), "odds are from 0 to 1")


def _check_parts(track: Track | None, plan: Plan | None, lines: Iterable[Line | None]) -> None:
    for line in filter(None, lines):
        _need(line.role is None or line.role in ROLES, "a line has an unknown role")
        _need(line.level is None or abs(line.level) < 200, "a line has an impossible level")
        _need(abs(line.origin or 0) <= MOST_BARS, "a line has an impossible origin")
    if plan:
        _need(bool(plan.arc), "a plan needs an arc")
    if track:
        _need(0.001 <= track.bpm <= 100_000, "an impossible tempo")
        _need(bool(_METER.fullmatch(track.meter)), "a meter is written like 4/4")
        _need(track.phrase > 0, "a phrase needs a bar")
        for chord in track.chords:
            known = bool(_ROOT.fullmatch(chord.root)) and chord.quality in QUALITIES
            _need(known and 0 < chord.beats < MOST_BARS, "an unknown chord")
        try:
            parse_key(track.key or "C")
        except JamError as error:
            raise ValidationError(str(error).partition(";")[0]) from error


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValidationError(otherwise)
