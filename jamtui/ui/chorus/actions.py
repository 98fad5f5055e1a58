"""Every action of the Chorus screen."""

from jamtui.studio.chorus.rules import REST, SILENT
from jamtui.ui.common_actions import COMMON_ACTIONS
from jamtui.ui.keys import ANYWHERE, Action, Groups

WRITING, LOOKING = "writing", "looking"


def _move(name: str, keys: str, words: str, steps: int = 0, degrees: int = 0) -> Action:
    help_line = f"Move the cursor {words}"
    return Action(
        name,
        keys,
        f"Cursor {words}",
        help_line,
        lambda app: app.sketch.move(steps, degrees),
        WRITING,
    )


ACTIONS: Groups = {
    "Writing a bar": (
        _move("step_back", "left", "left", steps=-1),
        _move("step_on", "right", "right", steps=1),
        _move("degree_up", "up", "up", degrees=1),
        _move("degree_down", "down", "down", degrees=-1),
        _move("beat_on", "tab", "on a beat", steps=4),
        Action(
            "note",
            "space",
            "Note",
            "Put a note here, or take it away; ◆ marks the chord's notes",
            lambda app: app.sketch.toggle(),
            WRITING,
        ),
        Action(
            "rest",
            "x backspace delete",
            "Rest",
            "Make this step a rest",
            lambda app: app.sketch.put(REST),
            WRITING,
        ),
        Action(
            "clear",
            "c",
            "Clear",
            "Make the whole bar rests",
            lambda app: app.sketch.write(SILENT),
            WRITING,
        ),
        Action(
            "suggest",
            "a",
            "Suggest",
            "Take the bar that a built-in seat would play",
            lambda app: app.suggest(),
            WRITING,
        ),
        Action(
            "undo",
            "u",
            "Undo",
            "Take back the last change to this bar",
            lambda app: app.sketch.undo(),
            WRITING,
        ),
    ),
    "The turn": (
        Action(
            "commit",
            "enter",
            "Commit",
            "Play the bar in view, and end your turn",
            lambda app: app.commit(),
            WRITING,
        ),
        Action(
            "earlier_bar",
            "[",
            "Earlier bar",
            "Rewrite an earlier bar; your new bar then holds",
            lambda app: app.sketch.turn_to(-1),
            WRITING,
        ),
        Action(
            "later_bar",
            "]",
            "Later bar",
            "Go on towards the new bar",
            lambda app: app.sketch.turn_to(1),
            WRITING,
        ),
        Action(
            "say",
            "s",
            "Say",
            "Tell the others something, for their next turn",
            lambda app: app.ask_what_to_say(),
            WRITING,
        ),
        Action(
            "notes", "n", "Notes", "Keep private notes", lambda app: app.ask_for_notes(), WRITING
        ),
    ),
    "Looking back": (
        Action(
            "turn_back",
            "left",
            "Turn back",
            "Show the turn before",
            lambda app: app.look(turns=-1),
            LOOKING,
        ),
        Action(
            "turn_on",
            "right",
            "Turn on",
            "Show the turn after",
            lambda app: app.look(turns=1),
            LOOKING,
        ),
        Action(
            "voice_up",
            "up",
            "Voice up",
            "Show the voice above",
            lambda app: app.look(voices=1),
            LOOKING,
        ),
        Action(
            "voice_down",
            "down",
            "Voice down",
            "Show the voice below",
            lambda app: app.look(voices=-1),
            LOOKING,
        ),
    ),
    "Sound and screen": (
        Action(
            "play",
            "p",
            "Play or pause",
            "Start or stop the loop",
            lambda app: app.set_playing(not app.playing),
        ),
        Action(
            "loop_bar",
            "l",
            "Loop one bar",
            "Loop the bar in view, or the whole piece again",
            lambda app: app.toggle_one_bar(),
        ),
        Action(
            "hush",
            "ctrl+g",
            "Hush",
            "Silence, until you play again",
            lambda app: app.set_playing(False),
            ANYWHERE,
        ),
        *COMMON_ACTIONS,
        Action(
            "quit",
            "q ctrl+q ctrl+c",
            "Quit",
            "Leave; the finished turns are kept",
            lambda app: app.leave(),
        ),
    ),
}

FOOTERS = {
    WRITING: (
        ("note", "note"),
        ("commit", "commit"),
        ("suggest", "suggest"),
        ("earlier_bar later_bar", "bar"),
        ("undo", "undo"),
        ("play", "pause"),
        ("loop_bar", "loop bar"),
        ("clear", "clear"),
        ("say", "say"),
        ("notes", "notes"),
        ("quit", "quit"),
    ),
    LOOKING: (
        ("turn_back turn_on", "turn"),
        ("voice_up voice_down", "voice"),
        ("play", "pause"),
        ("loop_bar", "loop bar"),
        ("quit", "quit"),
    ),
}
