"""The program and its cards, as a screen shows them. Replay builds its views here too."""

from collections.abc import Iterable

from jamtui.agents.builtin.judge import added_clashes
from jamtui.engine.booking import role_on
from jamtui.engine.events import Card, LineChange
from jamtui.engine.offer import Offer
from jamtui.music.program import Scene
from jamtui.music.validator import Preview
from jamtui.music.wording import headline, subject_of, verb_of
from jamtui.text import counted, one_line

_CHANGE_NAMES = {"groove2": "drop"}


def line_changes(before: Scene, after: Scene, channels: Iterable[str]) -> tuple[LineChange, ...]:
    def playing(scene: Scene, channel: str) -> str | None:
        line = scene.lines.get(channel)
        return line.code if line and not line.muted else None

    changes = (
        LineChange(c, playing(before, c), playing(after, c)) for c in dict.fromkeys(channels)
    )
    return tuple(change for change in changes if change.before != change.after)


def card_of(offer: Offer) -> Card:
    preview, idea = offer.preview, offer.idea
    subject, verb = _heading(preview)
    touched = (channel for step in preview.steps for channel in step.patch.lines)
    return Card(
        id=offer.id,
        subject=subject,
        verb=verb,
        words=headline(idea.words),
        reason=one_line(idea.words),
        bar=preview.bar,
        source=idea.source,
        odds=offer.odds,
        changes=line_changes(preview.before, preview.after, touched),
        surprise=idea.surprise,
        asks=offer.asks,
        withdrawn=offer.withdrawn,
        clashes=0 if idea.structural or idea.rides else added_clashes(preview),
    )


def _heading(preview: Preview) -> tuple[str, str]:
    idea, channels = preview.idea, preview.idea.channels
    if idea.rides:
        return "", "let it ride"
    if idea.plan:
        return "track", f"{idea.plan.key}, {idea.plan.bpm:g} bpm"
    if len(channels) == 1:
        subject = subject_of(channels[0], role_on(channels[0], preview.before, preview.after))
    else:
        subject = counted(len(channels), "line") if channels else "track"
    if idea.section is not None:
        return subject, _CHANGE_NAMES.get(preview.after.phase, preview.after.phase)
    ops = {move.op for move in idea.moves}
    return subject, verb_of(idea.moves[0]) if len(idea.moves) == 1 else " and ".join(sorted(ops))
