"""Every action of the live screen: its id, keys, palette title, line of help and effect."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from jamtui.engine import commands as c
from jamtui.music.roles import CHANNELS
from jamtui.ui.common_actions import COMMON_ACTIONS
from jamtui.ui.keys import ANYWHERE, EDITOR, MAIN, Act, Action, Groups, act

if TYPE_CHECKING:
    from jamtui.ui.live.app import LiveApp

CARDS = "cards"
FILE = "file"

Effect = Callable[["LiveApp"], object]
_act: "Act[LiveApp]" = act


def _sends(command: c.AnyCommand) -> Effect:
    return lambda app: app.send(command)


def _numbered(
    stem: str, keys: str, title: str, family: str, effect: Callable[[int], Effect]
) -> list[Action]:
    return [
        Action(f"{stem}_{n}", keys[n - 1 : n], title.format(n), family, effect(n), MAIN, family)
        for n in range(1, len(CHANNELS) + 1)
    ]


# fmt: off
ACTIONS: Groups = {
    "Cards": (
        _act("accept", "enter", "Accept: play the selected card",
             lambda app: app.deciding.accept(), CARDS),
        _act("reject", "r", "Reject: turn the selected card down",
             lambda app: app.deciding.reject(), CARDS),
        _act("edit", "e", "Edit: change the card's code, then play it",
             lambda app: app.editing.edit_card(), CARDS),
        _act("card_up", "up", "Previous card: select the card above",
             lambda app: app.deciding.choose(-1), CARDS),
        _act("card_down", "down", "Next card: select the card below",
             lambda app: app.deciding.choose(1), CARDS),
        _act("try", "p", "Try: hear the card for a few bars, then return",
             lambda app: app.deciding.try_card(), CARDS),
        _act("steer", "/", "Ask for: request something in words, like “darker”",
             lambda app: app.conducting.steer()),
        _act("mode", "a", "Ask or Auto: switch between Ask and Auto",
             lambda app: app.deciding.switch_mode()),
        _act("snooze", "z", "Snooze: rest the co-pilot for 16 bars, or wake it",
             _sends(c.Snooze())),
    ),
    "Second thoughts": (
        _act("undo", "u", "Undo: take back the last change",
             lambda app: app.deciding.undo()),
        _act("redo", "U ctrl+r", "Redo: bring back what undo took",
             lambda app: app.deciding.redo()),
        _act("cancel", "c backspace", "Cancel: take a queued card out of the queue",
             lambda app: app.deciding.cancel()),
        _act("sooner", "[", "Sooner: land a queued card a step earlier",
             lambda app: app.deciding.retime(-1)),
        _act("later", "]", "Later: land a queued card a step later",
             lambda app: app.deciding.retime(1)),
    ),
    "Stopping": (
        _act("hush", "ctrl+g", "Hush: silence, from anywhere; again is panic",
             _sends(c.Hush()), ANYWHERE),
        _act("fade_out", "F", "Fade out: fade everything and end the set",
             lambda app: app.conducting.fade_out()),
        _act("quit", "ctrl+q ctrl+c", "Quit: leave jamtui; it asks while sound plays",
             lambda app: app.conducting.quit(), ANYWHERE),
    ),
    "Lines": (
        _act("line_up", "left k", "Previous line: select the line above",
             lambda app: app.lines.step(-1)),
        _act("line_down", "right j", "Next line: select the line below",
             lambda app: app.lines.step(1)),
        *_numbered("mute", "123456789", "Mute d{}", "Mute that channel, or bring it back",
                   lambda n: lambda app: app.lines.toggle("mute", f"d{n}")),
        *_numbered("solo", "", "Solo d{}", "Solo one channel, by number",
                   lambda n: lambda app: app.lines.toggle("solo", f"d{n}")),
        _act("mute", "m", "Mute: mute the selected line, or bring it back",
             lambda app: app.lines.toggle("mute")),
        _act("solo", "s", "Solo: hear the selected line alone, or stop",
             lambda app: app.lines.toggle("solo")),
        _act("lock", "l", "Lock: keep cards off the selected line, or allow them",
             lambda app: app.lines.toggle("lock")),
        _act("write", "w", "Write on the line: write your own Tidal on the selected line",
             lambda app: app.editing.write_line()),
        _act("evaluate", "i :", "Write anything: write any Tidal statements",
             lambda app: app.editing.write()),
        _act("hand_over", "o", "Hand over: give your line to the co-pilot, in a role",
             lambda app: app.lines.hand_over()),
    ),
    "The editor": (
        _act("send", "ctrl+e ctrl+enter ctrl+j", "Send: send the code; enter is a new line",
             lambda app: app.editing.send(), EDITOR),
        _act("leave", "escape", "Leave the editor: leave; the history keeps the text",
             lambda app: app.editing.leave(), EDITOR),
        _act("complete", "tab", "Complete: finish the name at the cursor",
             lambda app: app.editing.complete(), EDITOR),
        _act("history_back", "ctrl+up pageup", "Older code: bring back what you typed before",
             lambda app: app.editing.recall(1), EDITOR),
        _act("history_forward", "ctrl+down pagedown", "Newer code: go forward through the history",
             lambda app: app.editing.recall(-1), EDITOR),
    ),
    "The track": (
        _act("hold", "h", "Hold the phase: stay in this phase, or let it move on",
             _sends(c.HoldPhase())),
        _act("next_phase", "n", "Next phase: call the next phase",
             _sends(c.NextPhase())),
        _act("director", "D", "Director on or off: turn the Director off, or on",
             _sends(c.ToggleDirector())),
        _act("key", "K", "Key: set the key",
             lambda app: app.conducting.set_track("key")),
        _act("tempo", "T", "Tempo: set the tempo",
             lambda app: app.conducting.set_track("tempo")),
        _act("progression", "P", "Progression: set the chord progression",
             lambda app: app.conducting.set_track("progression")),
        _act("snapshot_store", "S", "Store a snapshot: store the program as a snapshot",
             lambda app: app.conducting.snapshot(store=True)),
        _act("snapshot_recall", "R", "Recall a snapshot: bring one back on the next phrase",
             lambda app: app.conducting.snapshot(store=False)),
        *_numbered("store", "", "Store snapshot {}", "Store a snapshot, by number",
                   lambda n: _sends(c.StoreSnapshot(n))),
        *_numbered("recall", "", "Recall snapshot {}", "Recall a snapshot, by number",
                   lambda n: _sends(c.RecallSnapshot(n))),
    ),
    "Taste and practice": (
        _act("like_line", "+ =", "Like the line: thumbs up for the selected line",
             lambda app: app.lines.rate(up=True)),
        _act("dislike_line", "-", "Dislike the line: thumbs down for the selected line",
             lambda app: app.lines.rate(up=False)),
        _act("like_track", ">", "Like the track: thumbs up for the track",
             _sends(c.Rate(up=True))),
        _act("dislike_track", "<", "Dislike the track: thumbs down for the track",
             _sends(c.Rate(up=False))),
        _act("bookmark", "b", "Bookmark: mark this moment, to find it in replay",
             _sends(c.Bookmark())),
        _act("blind", "B", "Blind mode: hide each card's source and odds, or show them",
             lambda app: app.send(c.SetBlind(not app.view.blind))),
        _act("explain", "x", "Explain: say what each part of the selected line does",
             lambda app: app.reading.explain()),
        _act("memory", "", "See the memory: see what the co-pilot remembers between sets",
             lambda app: app.reading.show_memory()),
        _act("forget", "", "Clear the memory: clear what the co-pilot remembers",
             lambda app: app.conducting.forget()),
        _act("log", "g", "Agent log: search the log, and open prompts and replies",
             lambda app: app.reading.browse()),
        _act("model", "M", "Model: choose the model behind the agents",
             lambda app: app.conducting.choose_model()),
    ),
    "Your file": (
        _act("blocks", "f", "Blocks or cards: switch between the file's blocks and the cards",
             lambda app: app.scratchpad.toggle()),
        _act("fire", "enter", "Fire the block: run the selected block",
             lambda app: app.scratchpad.fire(), FILE),
        _act("edit_block", "e", "Edit the block: edit a copy of the selected block",
             lambda app: app.scratchpad.edit(), FILE),
        _act("block_up", "up", "Previous block: select the block above",
             lambda app: app.scratchpad.step(-1), FILE),
        _act("block_down", "down", "Next block: select the block below",
             lambda app: app.scratchpad.step(1), FILE),
    ),
    "The screen": (
        *COMMON_ACTIONS,
        _act("stage", "v", "Stage: show bare code and one card, or everything",
             lambda app: app.toggle_stage()),
        _act("learn", "", "Learn a MIDI control: give an action to the next control you touch",
             lambda app: app.conducting.learn()),
    ),
}

FOOTERS = {
    CARDS: (
        ("accept", "accept"), ("reject", "reject"), ("edit", "edit"),
        ("card_up card_down", "choose"), ("blocks", "file"), ("try", "try"), ("undo", "undo"),
        ("steer", "ask for"), ("mute_1 mute_2 mute_9", "mute"), ("mode", "ask/auto"),
        ("line_up line_down", "line"), ("write", "write"), ("explain", "explain"),
        ("log", "log"), ("palette", "palette"),
    ),
    FILE: (
        ("fire", "fire"), ("block_up block_down", "choose"), ("edit_block", "edit"),
        ("blocks", "cards"), ("undo", "undo"), ("mute_1 mute_2 mute_9", "mute"),
        ("line_up line_down", "line"), ("palette", "palette"),
    ),
    EDITOR: (
        ("send", "send"), ("leave", "leave"), ("complete", "complete"),
        ("history_back history_forward", "history"),
    ),
}
"""For each scope, the footer's entries, most needed first: action ids, and their words."""
# fmt: on
