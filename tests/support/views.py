"""A made-up moment of a set, for the states that a short real one does not reach."""

import time

from msgspec.structs import replace

from jamtui.config.settings import Settings
from jamtui.engine.events import Card, LineChange, Pulse, Queued, View
from jamtui.engine.setup import Setup
from jamtui.music.plan import Plan, Section
from jamtui.music.program import Line, Progress, Scene, Track
from jamtui.music.theory import diatonic_chords, parse_key

_FACTS = {"title": "Glass Harbour", "style": "trance", "subgenre": "acid", "key": "A minor"}
_FACTS |= {"bpm": 138, "progression": (0, 5, 2, 6)}
TRACK = Track(bar=1, chords=diatonic_chords(parse_key("A minor"), (0, 5, 2, 6)), **_FACTS)
ARC = tuple(
    Section(phase, 32, 8)
    for phase in ("build", "groove", "breakdown", "rebuild", "groove2", "outro")
)
LEAD = 'note (scale "minor" ("0 ~ 2 4" |+ "<0 5 2 6>") - 3) # s "lead" # delay 0.3 # room 0.2'
SCENE = Scene(
    track=TRACK,
    plan=Plan(arc=ARC, **_FACTS),
    lines={"d1": Line('s "bd*4"', "beat", origin=1), "d5": Line(LEAD, "lead", origin=1)},
    progress=Progress(section=1, since=33, moves=3),
)


def card(number, **fields):
    usual = {
        "subject": "d5 lead",
        "verb": "new notes",
        "words": f"idea {number}",
        "reason": f"idea {number}",
        "bar": 42,
        "source": "model",
        "odds": 0.38,
        "changes": (LineChange("d5", LEAD, LEAD.replace("0 ~ 2 4", "0 ~ [2 4] 7")),),
    }
    return Card(id=number, **usual | fields)


def view(*cards, **fields):
    usual = {"now": SCENE, "next": fields.get("now", SCENE), "player": "Tidal", "dirt": "SuperDirt"}
    return View(cards=cards, **usual | fields)


def with_lines(**lines):
    return replace(SCENE, lines=SCENE.lines | lines)


def queued(channel, bar):
    return Queued(card=99, bar=bar, words="widen it", channels=(channel,), movable=True)


class StillClient:
    """Stands where the engine's client would, with its clock stopped. `tell` sends an event."""

    def __init__(self, shown, *, position=41.0, settings=None):
        self.setup = Setup(seed=1, journal="", settings=settings or Settings())
        self.view, self.prompts, self.sent, self.ended = shown, {}, [], None
        self.pulse = Pulse(position=position, time=time.time(), bars_per_second=0)

    def send(self, command):
        self.sent.append(command)

    def ticket(self):
        return len(self.sent)

    def subscribe(self, listener):
        self.tell = listener
        listener(self.view)
        return lambda: None
