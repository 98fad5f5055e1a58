"""A recorded step's cards, as the live screen shows cards."""

from contextlib import suppress

from msgspec.structs import replace

from jamtui.engine.events import Card
from jamtui.engine.offer import Offer
from jamtui.engine.views import card_of, line_changes
from jamtui.errors import JamError
from jamtui.music.effects import effect_of
from jamtui.music.idea import Idea
from jamtui.music.library import load_style
from jamtui.music.patch import patched
from jamtui.music.program import Scene
from jamtui.music.validator import Preview
from jamtui.pattern.errors import PatternError
from jamtui.sets import records as r
from jamtui.sets.practice import shuffled
from jamtui.sets.step import Step
from jamtui.text import counted


def cards_of(step: Step, selected: int | None, *, picked: int | None = None) -> list[Card]:
    """The one that was played, then its rivals. `picked` is an answer in the drill."""
    played = played_card(step)
    rivals = [
        _candidate(step, c, c.card == selected) for c in step.candidates if c.card != played.id
    ]
    cards = [replace(played, verb=f"✓ {played.verb}"), *rivals] if rivals else [played]
    return [replace(c, words=f"(yours) {c.words}") if c.id == picked else c for c in cards]


def question_cards(step: Step, selected: int | None) -> list[Card]:
    """All drawn up alike, so that nothing shows which was played."""
    assert step.offer
    return [_candidate(step, card, card.card == selected) for card in shuffled(step.offer)]


def played_card(step: Step) -> Card:
    first, scene = step.changes[0], step.scene
    turns = any(isinstance(change, r.PhaseStarted) for change in step.changes)
    idea = Idea(
        tuple(played.record.move() for played in step.played()),
        step.words,
        step.source,
        section=scene.progress.section if turns else None,
        plan=scene.plan if step.starts_track else None,
        surprise=step.surprise,
    )
    odds = next((c.odds for c in step.candidates if c.card == first.card and c.judged), None)
    card = _card(first.card, idea, step, scene, odds, step.channels)
    if idea.rides and not isinstance(first, r.CardPlayed):
        subject = counted(len(step.channels), "line") if step.channels else ""
        verb = first.why if isinstance(first, r.Restored) else type(first).__struct_config__.tag
        return replace(card, subject=subject, verb=str(verb))
    return card


def _candidate(step: Step, candidate: r.Candidate, opened: bool) -> Card:
    idea = Idea(candidate.moves, candidate.words, candidate.source)
    after = _outcome(step, candidate) if opened else step.before
    odds = candidate.odds if candidate.judged else None
    card = _card(candidate.card, idea, step, after, odds, list(idea.channels))
    # A change of phase that moves no line is no ride, though it holds no moves.
    return replace(card, verb="") if idea.rides and card.words != card.verb else card


def _card(
    number: int, idea: Idea, step: Step, after: Scene, odds: float | None, channels: list[str]
) -> Card:
    # As a step of the arc it is not checked for clashes, which would hold up every key.
    preview = Preview(replace(idea, structural=True), step.bar, step.before, (), after)
    card = card_of(Offer(number, preview, odds))
    return replace(card, changes=line_changes(step.before, after, channels))


def _outcome(step: Step, candidate: r.Candidate) -> Scene:
    """What a card would have done, as far as this machine's styles can tell.

    It was checked against another library and perhaps another scene, so it may not apply at all.
    """
    scene = step.before
    with suppress(JamError, PatternError, AssertionError, LookupError, ValueError):
        assert scene.track
        style = load_style(scene.track.style)
        for move in candidate.moves:
            scene = patched(scene, effect_of(move, scene, style, step.bar), step.bar)
    return scene
