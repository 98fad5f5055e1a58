"""Every action of the replay screen: its id, keys, palette title, line of help and effect."""

from typing import TYPE_CHECKING

from jamtui.ui.common_actions import COMMON_ACTIONS
from jamtui.ui.keys import ANYWHERE, Act, Groups, act

if TYPE_CHECKING:
    from jamtui.ui.replay.app import ReplayApp

STEPPING, ASKING, ANSWERED = "stepping", "asking", "answered"


_act: "Act[ReplayApp]" = act

QUIT = _act("quit", "ctrl+q ctrl+c", "Quit: leave jamtui", lambda app: app.exit(), ANYWHERE)

# fmt: off
ACTIONS: Groups = {
    "Moving": (
        _act("step_back", "left", "Previous step: go back one step",
             lambda app: app.moving.by_step(-1)),
        _act("step_on", "right", "Next step: go on one step",
             lambda app: app.moving.by_step(1)),
        _act("phase_back", "[ shift+left", "Previous phase: go back to the start of a phase",
             lambda app: app.moving.by_phase(-1)),
        _act("phase_on", "] shift+right", "Next phase: go on to the next phase",
             lambda app: app.moving.by_phase(1)),
        _act("track_back", "{ pageup", "Previous track: go back to the start of a track",
             lambda app: app.moving.by_track(-1)),
        _act("track_on", "} pagedown", "Next track: go on to the next track",
             lambda app: app.moving.by_track(1)),
        _act("first_step", "home", "First step: go to the start of the set",
             lambda app: app.go(0)),
        _act("last_step", "end", "Last step: go to the end of the set",
             lambda app: app.go(len(app.recording.steps) - 1)),
        _act("go_to_bar", "g", "Go to a bar: jump to a bar by its number",
             lambda app: app.moving.ask_bar()),
        _act("search", "/", "Search: keep to steps whose code or reasons hold some words",
             lambda app: app.moving.search()),
        _act("filter", "f", "Filter: keep to your moves, a channel, bookmarks or surprises",
             lambda app: app.moving.pick_filter()),
        _act("unfilter", "escape", "Every step: drop the search or filter, or end the drill",
             lambda app: app.drill.finish() if app.drill.is_on else app.moving.unfilter()),
    ),
    "Hearing": (
        _act("play_in_time", "space", "Play in time: let the set run at its own pace, or pause",
             lambda app: app.listening.toggle_playing()),
        _act("sound", "s", "Sound: turn the sound on or off; it follows the step",
             lambda app: app.listening.toggle_sound()),
        _act("flip", "b", "Before or after: flip between before the step and after it",
             lambda app: app.flip()),
        _act("allow", "A", "Allow Haskell: read the code that was left out, and let it run",
             lambda app: app.listening.ask_consent()),
        _act("hush", "ctrl+g", "Hush: turn the sound off, from anywhere",
             lambda app: app.listening.hush(), ANYWHERE),
    ),
    "Reading": (
        _act("card_up", "up", "Previous card: select the card above",
             lambda app: app.choose_card(-1)),
        _act("card_down", "down", "Next card: select the card below",
             lambda app: app.choose_card(1)),
        _act("details", "enter", "The whole step: every change, every card and the log",
             lambda app: app.reading.details(), STEPPING),
        _act("prompt", "p", "Prompt: what the model was asked, and what it said",
             lambda app: app.reading.prompts()),
        _act("read_up", "k", "Previous line: select the line above",
             lambda app: app.choose_line(-1)),
        _act("read_down", "j", "Next line: select the line below",
             lambda app: app.choose_line(1)),
        _act("explain", "x", "Explain: say what each part of the selected line does",
             lambda app: app.reading.explain()),
    ),
    "Practising": (
        _act("drill", "d", "Drill: stop before each move and ask what you would play",
             lambda app: app.drill.finish() if app.drill.is_on else app.drill.start()),
        _act("answer", "enter", "Answer: in a drill, choose the selected card",
             lambda app: app.drill.answer(), ASKING),
        _act("next_question", "enter", "Next question: in a drill, go on",
             lambda app: app.drill.ask_next(), ANSWERED),
        _act("take_over", "T", "Take over: play on from this step, as a new set",
             lambda app: app.ask_to_take_over()),
    ),
    "The screen": (
        *COMMON_ACTIONS,
        _act("other_set", "o", "Another set: go to the list of recorded sets",
             lambda app: app.open_another()),
        _act("close", "q", "Close: leave the replay", lambda app: app.exit()),
        QUIT,
    ),
}

FOOTERS = {
    STEPPING: (
        ("step_back step_on", "step"), ("play_in_time", "play"), ("sound", "sound"),
        ("flip", "before"), ("drill", "drill"), ("take_over", "take over"),
        ("phase_back phase_on", "phase"), ("track_back track_on", "track"), ("details", "details"),
        ("explain", "explain"), ("search", "search"), ("filter", "filter"), ("go_to_bar", "bar"),
    ),
    ASKING: (
        ("answer", "play this"), ("card_up card_down", "choose"), ("sound", "sound"),
        ("explain", "explain"), ("drill", "finish"),
    ),
    ANSWERED: (
        ("next_question", "next"), ("card_up card_down", "cards"), ("flip", "before"),
        ("explain", "explain"), ("drill", "finish"),
    ),
}
# fmt: on
