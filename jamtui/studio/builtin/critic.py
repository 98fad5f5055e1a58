"""The built-in critic: it listens for a tune that one could remember, and forgives a slip."""

from collections.abc import Iterator

from jamtui.music.faults import fault_count
from jamtui.music.faults.dullness import bars_of, rhythm_of
from jamtui.music.spelling import spelt
from jamtui.studio.band.draft import Draft
from jamtui.studio.band.records import Change, Verdict

FORGIVEN = 1
_MOST_CROSSING = 0.2


def criticise(draft: Draft, round_number: int) -> Verdict:
    shape = [*_tune(draft), *_crossing(draft)]
    rough = [fault for fault in draft.faults if fault.kind in ("dissonance", "parallels")]
    if fault_count(rough) <= FORGIVEN:
        rough = []
    remarks = [change.text for change in shape]
    if bars := sorted({fault.bar or 0 for fault in rough}):
        remarks.append(f"the parts rub or merge in bar{'s' * (len(bars) > 1)} {_listed(bars)}")
    summary = "; ".join(remarks) or _praise(draft)
    return Verdict(round_number, "critic", not remarks, summary, (*shape, *draft.changes(rough)))


def _tune(draft: Draft) -> Iterator[Change]:
    lead, frame = draft.parts["lead"], draft.frame
    opening, *later = map(rhythm_of, bars_of(lead, frame))
    if opening not in later:
        yield Change("lead", "the opening rhythm never returns, so there is no hook")
    if max(lead.notes, key=lambda note: note.pitch).begin < frame.bars * frame.beats / 2:
        yield Change("lead", "the tune peaks in its first half")
    last = lead.notes[-1]
    if last.pitch % 12 not in frame.tones_at(last.begin) or last.length < frame.beats / 2:
        yield Change("lead", "the tune does not come to rest on a long note of the last chord")


def _crossing(draft: Draft) -> Iterator[Change]:
    notes = draft.parts["harmony"].notes
    tune = draft.parts["lead"].sounding(note.begin for note in notes)
    above = sum(note.pitch > lead[0] for note, lead in zip(notes, tune, strict=True) if lead)
    if above / len(notes) > _MOST_CROSSING:
        yield Change("harmony", "the harmony keeps climbing over the tune")


def _praise(draft: Draft) -> str:
    peak = max(draft.parts["lead"].notes, key=lambda note: note.pitch)
    name, bar = spelt(peak.pitch, draft.frame.key), draft.frame.bar_of(peak.begin)
    return f"the hook returns, the tune peaks on {name} in bar {bar} and settles"


def _listed(bars: list[int]) -> str:
    return ", ".join(map(str, bars))
