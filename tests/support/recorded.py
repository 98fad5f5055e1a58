"""Recorded sets for tests: one written out by hand, record by record, and ways to run commands."""

from random import Random

import msgspec

from jamtui.cli.main import main
from jamtui.engine import commands as c
from jamtui.music.moves import Move
from jamtui.music.patch import Patch
from jamtui.music.plan import Plan, Section
from jamtui.music.program import Line
from jamtui.music.roles import ROLE_ON
from jamtui.music.theory import diatonic_chords, parse_key
from jamtui.sets import records as r
from jamtui.sets.recording import Recording
from tests.support.fidget import any_command

ARC = ("build", "groove", "breakdown", "rebuild", "groove2", "outro")


class Scribe:
    """Each `card` lands four bars after the last, from bar 1."""

    def __init__(self, path):
        self.path, self.bar, self.number = path, -3, 0
        self.records = [r.SetStarted(seed=1, version="test")]

    def card(self, words="a move", source="builtin", decision="auto", **fields):
        self.bar, self.number = self.bar + 4, self.number + 1
        self.source, self.decision = source, decision
        return self.change(r.CardPlayed, words=words, source=source, decision=decision, **fields)

    def change(self, kind, /, **fields):
        when = {"at": self.bar - 1, "card": self.number, "bar": self.bar, "cycle": self.bar}
        self.records.append(kind(**when | fields))
        return self

    def note(self, kind, /, **fields):
        """Written while the last card sounds."""
        self.records.append(kind(at=max(0, self.bar + 1), **fields))
        return self

    def track(self, title="First", bpm=120, style="nowhere", meter="4/4"):
        facts = {"title": title, "style": style, "subgenre": "", "key": "A minor", "bpm": bpm}
        facts |= {"meter": meter, "progression": (0,), "surprise": None}
        facts["chords"] = diatonic_chords(parse_key("A minor"), (0,))
        plan = Plan(arc=tuple(Section(phase, 16, 4) for phase in ARC), **facts)
        return self.card(f"start {title}").change(r.TrackStarted, plan=plan, **facts)

    def phase(self, phase):
        return self.change(r.PhaseStarted, phase=phase, reason="", section=ARC.index(phase))

    def move(self, op, channel, code, name="", value=None, reason="", **line):
        role = ROLE_ON[channel].name if channel in ROLE_ON else None
        return self.change(
            r.Moved,
            id=len(self.records),
            op=op,
            role=role,
            channel=channel,
            name=name,
            value=value,
            source=self.source,
            decision=self.decision,
            reason=reason,
            code={channel: code and f"{channel} $ {code}"},
            patch=Patch({channel: code and Line(code, role, **{"origin": 1} | line)}),
        )

    def offer(self, *pool, chosen=0, decision="accepted", **fields):
        """For the next card. The pool is (source, odds) pairs, and `chosen` a place in it."""
        candidates = tuple(
            r.Candidate(
                self.number + 1 if place == chosen else 1000 * (self.number + 1) + place,
                source,
                f"idea {place}",
                (Move("set_fx", "d1", "lpf", 100 * (place + 1)),),
                odds,
            )
            for place, (source, odds) in enumerate(pool)
        )
        return self.note(
            r.Offered, candidates=candidates, chosen=self.number + 1, decision=decision, **fields
        )

    def exchange(self, number, **fields):
        usual = {"agent": "performer", "model": "m", "prompt": "p", "fresh": "", "reply": ""}
        return self.note(r.Exchanged, id=number, **usual | {"seconds": 1, "outcome": "ok"} | fields)

    def save(self):
        """The set stops four bars after its last card."""
        records = [*self.records, r.Stopped(at=self.bar + 4)]
        self.path.write_bytes(msgspec.json.Encoder().encode_lines(records))
        return self.path

    def read(self):
        return Recording(self.save())


def fidget(live, seed, commands=200):
    """Random commands on a `Rehearsal`, from a track with a surprise. Yields after each."""
    rng = Random(seed)
    live.send(c.SetMode("auto"))
    while not live.fold.now.progress.surprised:
        live.run(4)
        yield
    live.send(c.SetMode("ask"))
    card = next(card for card in live.cards if card.changes)
    live.edit(card, card.changes[0].channel, 's "bd*2" # pan 0.4')
    yield
    live.land()
    for count in range(commands):
        certain = {5: c.StoreSnapshot(1), 15: c.RecallSnapshot(1)}
        live.send(certain.get(count) or any_command(live.view, rng))
        if count in certain:
            yield
            live.land()
        yield
        live.run(rng.choice((0, 0, 0.5, 1, 3)))
        yield
    live.close()


def jamtui(*words):
    return main([str(word) for word in words])
