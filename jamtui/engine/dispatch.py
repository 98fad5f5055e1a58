"""Hands each command to the part of the engine that carries it out."""

from typing import TYPE_CHECKING

from jamtui.engine import commands as c
from jamtui.errors import JamError
from jamtui.sets import records as r
from jamtui.text import one_line

if TYPE_CHECKING:
    from jamtui.engine.engine import Engine

UNDO_PAUSE_BARS = 4

# These make no sound, so they need not wait for the player or for consent.
ALWAYS_HEARD = (
    c.Quit,
    c.Hush,
    c.Consent,
    c.SetMode,
    c.Editing,
    c.Reject,
    c.SetBlind,
    c.SetModel,
    c.ForgetMemory,
    c.Note,
)


def obey(engine: "Engine", command: c.AnyCommand) -> None:
    decisions, controls, autopilot = engine.decisions, engine.controls, engine.autopilot
    agents, ledger = engine.agents, engine.session.ledger
    match command:
        case c.Accept():
            engine.accept(decisions.offer(command.card), "accepted")
        case c.Reject():
            decisions.reject(offer := decisions.offer(command.card))
            agents.rejected(offer)
            autopilot.give_time()
        case c.Edit():
            engine.own_code.edit(
                command.ticket,
                command.channel,
                command.code,
                lambda code: engine.edit(command, code),
            )
        case c.Editing():
            autopilot.editing = command.open
            autopilot.give_time()
        case c.Try():
            decisions.try_out(decisions.offer(command.card))
            autopilot.give_time(UNDO_PAUSE_BARS)
        case c.Evaluate():
            engine.own_code.evaluate(command.ticket, command.code, at_once=command.at_once)
        case c.Cancel():
            decisions.cancel(command.card)
            autopilot.give_time(UNDO_PAUSE_BARS)
        case c.Retime():
            decisions.retime(command.card, command.steps)
        case c.SetMode():
            autopilot.mode = command.mode
            autopilot.give_time()
        case c.Snooze():
            autopilot.snooze()
        case c.Undo():
            controls.undo()
            autopilot.give_time(UNDO_PAUSE_BARS)
        case c.Redo():
            controls.redo()
        case c.Hush():
            engine.hush(panic=engine.is_hushed())
        case c.Toggle():
            controls.toggle(command)
        case c.HandOver():
            controls.hand_over(command)
        case c.SetTrack():
            controls.set_track(command)
        case c.HoldPhase():
            controls.hold_phase()
        case c.NextPhase():
            engine.call_next_phase()
        case c.ToggleDirector():
            controls.toggle_director()
        case c.StoreSnapshot():
            controls.store(command.slot)
        case c.RecallSnapshot():
            controls.recall(command.slot)
        case c.Rate():
            agents.rate(command)
        case c.Steer():
            agents.steer(command.text)
        case c.SetModel():
            agents.set_model(command.model)
        case c.ForgetMemory():
            agents.forget()
        case c.Bookmark():
            ledger.write(r.Bookmarked(label=one_line(command.label, 80)))
        case c.SetBlind():
            decisions.blind = command.blind
        case c.Consent(given=True):
            engine.unvouched = ()
        case c.Consent():
            engine.end(JamError("nothing was played, since its code did not get your consent"))
        case c.Note():
            ledger.note(command.who, command.text, command.level)
        case c.FadeOut():
            engine.fade_out()
        case c.Quit():
            engine.end()
