"""Answers what the performer asks for in words: at once by the rules, then by the model."""

from msgspec.structs import replace

from jamtui.agents import steering
from jamtui.agents.phrases import LONGEST
from jamtui.engine.session import Session
from jamtui.engine.table import Table
from jamtui.errors import JamError
from jamtui.text import one_line


def read_request(text: str, session: Session) -> str:
    """Raises JamError for one that cannot be taken up."""
    scene = session.fold.next
    if len(text) > LONGEST:
        raise JamError(f"a request is at most {LONGEST} characters; say it in fewer words")
    if not text.strip():
        raise JamError(f"ask for something such as {steering.EXAMPLES}")
    if scene.track is None or scene.hushed:
        raise JamError("nothing is playing, so there is nothing to change; accept the first card")
    return one_line(text)


def answer(request: str, session: Session, table: Table) -> str | None:
    """Open a round with the rules' answers first. Returns why there are none, if so."""
    situation = session.situation(table.bar())
    wishes = steering.wishes_in(request, situation)
    if not wishes:
        return f"no rule knows those words; try {steering.EXAMPLES}"
    ideas = steering.answers(wishes, situation, table.dice())
    desk = situation.scene.desk
    if any(wish.rule.moves_on for wish in wishes) and desk.director and not desk.hold:
        ideas.insert(0, replace(table.next_change(), asked_for=True))
    if not ideas:
        return steering.why_not(wishes[0], situation)
    table.clear()
    for idea in ideas:
        table.lay(idea)
    return None
