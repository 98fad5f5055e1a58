"""The live loop. It has no thread and no timer: whoever runs it calls `tick` and `handle`."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse

from jamtui.agents.crew import Crew
from jamtui.engine import commands as c
from jamtui.engine import consent
from jamtui.engine.agents import Agents
from jamtui.engine.autopilot import Autopilot
from jamtui.engine.controls import Controls
from jamtui.engine.decisions import Decisions
from jamtui.engine.dispatch import ALWAYS_HEARD, obey
from jamtui.engine.events import Ended, Levels, Reply
from jamtui.engine.models import Models
from jamtui.engine.offer import Offer
from jamtui.engine.own_code import HUSHED_FIRST, OwnCode
from jamtui.engine.own_lines import OwnLines
from jamtui.engine.session import Session
from jamtui.engine.table import Table
from jamtui.engine.tempo import TempoFollower
from jamtui.errors import JamError
from jamtui.music.audition import objections
from jamtui.music.hearing import can_hear
from jamtui.sets import records as r
from jamtui.sound.player import Answer, Dropped, Meters, Notice, Report


class Engine:
    def __init__(self, session: Session, crew: Crew, models: Models) -> None:
        self.session, self.crew = session, crew
        self._ledger, self._fold = session.ledger, session.fold
        self.table = Table(session, crew)
        self.decisions = Decisions(session, self.table)
        self.controls = Controls(session, self.decisions)
        self.autopilot = Autopilot(session, self.table)
        self.agents = Agents(session, crew, self.table, self.decisions, self.autopilot, models)
        self.own_code = OwnCode(
            session,
            OwnLines(session, self.controls, self.decisions),
            lambda panic: self.hush(panic=panic),
        )
        self.ended: Ended | None = None
        self.revision = 0
        """Goes up with whatever changes the view but not the fold."""
        self.unvouched = self._unvouched()
        self._opened = self._fading = False
        self._definitions_to_run = list(self._fold.definitions)
        self._held: list[c.AnyCommand] = []
        self._synced: object = None
        self._last_fault = ""
        self._tempo = TempoFollower(session)
        self._end_at: float | None = None
        self._moves = self._tracks = 0

    def keep_time(self) -> None:
        with self.guard("the clock"):
            self.session.transport.update()
            for landed in self._ledger.advance(self.session.transport.position):
                self._tempo.landed(landed.change)
                with self.guard("an agent"):
                    self.agents.landed(landed.change)

    def tick(self) -> None:
        self.keep_time()
        with self.guard("the start"):
            if not self._opened and self._is_ready():
                # A resumed set's lines may need its definitions, so those go first.
                self.own_code.redefine(self._definitions_to_run)
                self._definitions_to_run = []
                if not self.own_code.is_busy:
                    self._open()
            self._tempo.follow()
        self._send()
        with self.guard("an agent"):
            self._deal()
        with self.guard("a model's answer"):
            self.agents.collect()
        with self.guard("an agent"):
            self._play_when_due()
        with self.guard("asking a model"):
            if self._end_at is None:
                self.agents.ask(last_track=self._tracks == self.session.setup.tracks)
        if self._fading and self._fold.next.heard():
            # The performer took the fade back, or played over it.
            self._fading, self._end_at = False, None
        if self._end_at is not None and self._fold.position >= self._end_at:
            self.end()

    def handle(self, command: c.AnyCommand) -> None:
        self.revision += 1
        if not self._opened and not isinstance(command, ALWAYS_HEARD):
            self._held.append(command)
            return
        with self.guard("that command"):
            obey(self, command)
        self._send()

    def hear(self, report: Report) -> None:
        """Take in what the player or the sound has to say."""
        with self.guard("a report from Tidal"):
            match report:
                case Notice():
                    self._ledger.note("Sound", report.text, report.level)
                case Answer():
                    self.own_code.answered(report)
                case Dropped():
                    self.controls.drop(report)
                case Meters():
                    self._ledger.tell(Levels(left=report.left, right=report.right))
        self._send()

    def end(self, error: JamError | None = None) -> None:
        if self.ended is None:
            self._ledger.write(r.Stopped())
            self.ended = Ended(error=str(error), exit_code=error.exit_code) if error else Ended()

    def close(self) -> None:
        self.agents.close()
        self._ledger.journal.close()

    def _unvouched(self) -> tuple[str, ...]:
        session, fold = self.session, self._fold
        if session.setup.trust or session.settings.tidal.player == "builtin":
            return ()
        scenes = [scene for _, scene in fold.timeline()] + list(fold.snapshots.values())
        plans = [plan for plan in (session.setup.plan, fold.next.plan) if plan]
        styles = [session.style, *(session.style_named(plan.style) for plan in plans)]
        found = [
            *fold.definitions,
            *consent.unvouched_in_scenes(scenes),
            *consent.unvouched_in_plan(session.setup.plan),
            *(code for style in styles for code in consent.unvouched_in_style(style)),
        ]
        return tuple(dict.fromkeys(found))

    def _is_ready(self) -> bool:
        session = self.session
        # Someone else's Tidal plays into their own SuperDirt, whatever we can hear of it.
        heard = session.dirt.ready or session.settings.tidal.player.startswith("tmux:")
        return session.transport.reading is not None and heard and not self.unvouched

    def _open(self) -> None:
        session, self._opened = self.session, True
        if track := self._fold.now.track or self._fold.next.track:
            session.start(track.cps, resuming=True)
            if barred := list(filterfalse(session.may_write, self._fold.next.lines)):
                told = f"{', '.join(barred)} of this set will not play; see --channels"
                self._ledger.note("jamtui", told, "warning")
        elif session.setup.own_material:
            session.start_own_track()
        self._tempo.set_at = session.first_bar
        self._deal()
        for command in self._held:
            self.handle(command)
        self._held = []

    def _deal(self) -> None:
        if self._opened or not (self.session.setup.own_material or self._fold.next.track):
            self.table.not_before = self.autopilot.due()
            self.revision += self.table.refresh()

    def _play_when_due(self) -> None:
        countdown = self.autopilot.countdown()
        if (
            self._opened
            and self._end_at is None
            and countdown
            and self._fold.position >= countdown[1]
        ):
            self.accept(countdown[0], "auto")
            self._send()
            self._deal()

    def accept(
        self, offer: Offer, decision: r.Decision, edits: dict[str, str] | None = None
    ) -> None:
        setup, rivals = self.session.setup, self.table.pool()
        if offer.idea.plan and self._tracks == setup.tracks:
            self._end_at = offer.preview.bar
            return
        self.decisions.accept(offer, decision, edits)
        with self.guard("an agent"):
            self.agents.accepted(offer, rivals, decision, edits or {})
        self._tracks += offer.idea.plan is not None
        self._moves += len(offer.idea.moves)
        if setup.moves and self._moves >= setup.moves and self._end_at is None:
            self._end_at = self.session.booking.free_from(None) + 1

    def edit(self, command: c.Edit, code: str) -> str:
        """Returns advice, since musical rules do not bind the performer."""
        self.accept(self.decisions.offer(command.card), "edited", {command.channel: code})
        scene = self._fold.next
        line, club = scene.lines.get(command.channel), self.session.situation(0).style.club
        if line and scene.track and can_hear(code):
            for advice in objections(code, line.role, scene.track, club=club)[:1]:
                self._ledger.note("Validator", f"advice on {command.channel}: {advice}")
                return advice
        return ""

    def call_next_phase(self) -> None:
        if self._fold.next.track is None:
            raise JamError("nothing is playing yet; accept the first card")
        self.controls.play(change := self.table.next_change())
        self.table.clear()
        if change.plan:
            self.agents.directing.accepted(change.plan)

    def fade_out(self) -> None:
        self.autopilot.mode = "ask"
        self._fading = bool(self._fold.now.heard())
        self._end_at = self.controls.fade_out() if self._fading else 0

    def is_hushed(self) -> bool:
        return not (self._fold.now.heard() or self._fold.now.leaving or self._fold.queue)

    def hush(self, *, panic: bool) -> None:
        self.session.sender.hush(panic=panic)
        self.autopilot.mode = "ask"
        self.own_code.hushed()
        for held in self._held:
            if isinstance(held, c.Evaluate | c.Edit):
                self._ledger.tell(Reply(ticket=held.ticket, error=HUSHED_FIRST))
        self._held = []
        if self.is_hushed():
            self._ledger.note("You", "panic: every note is cut" if panic else "hush")
        else:
            self._ledger.write(
                r.Hushed(card=self._ledger.new_card(), **self.session.transport.at_once())
            )
        self.table.clear()

    def _send(self) -> None:
        session, sender = self.session, self.session.sender
        self.revision += sender.drop_trials(lambda trial: trial.end <= self._fold.position)
        counted_in = self._fold.position >= session.first_bar
        signs = (self._ledger.revision, sender.trials, session.dirt.has_instruments, counted_in)
        if session.transport.running and signs != self._synced:
            self._synced = signs
            with self.guard("sending to Tidal"):
                sender.sync(self._fold, leads=not session.follows, first_bar=session.first_bar)

    @contextmanager
    def guard(self, what: str) -> Iterator[None]:
        """Nothing that goes wrong in here may stop the music."""
        try:
            yield
        except JamError as error:
            self._ledger.note("jamtui", str(error), "warning")
        except Exception as error:  # noqa: BLE001
            fault = f"{what} failed ({type(error).__name__}: {error}); the music plays on"
            if fault != self._last_fault:
                self._last_fault = fault
                self._ledger.note("jamtui", fault, "error")
