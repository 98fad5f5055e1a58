"""What the performer does to the whole set, where that takes a question or some typing."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Literal

from jamtui.engine import commands as c
from jamtui.music.theory import MODES, parse_key
from jamtui.ui.pages import code_page, prose
from jamtui.ui.rows import inked

if TYPE_CHECKING:
    from jamtui.ui.dialogs import Confirm
    from jamtui.ui.live.app import LiveApp

SNAPSHOT_SLOTS = range(1, 10)


class Conducting:
    def __init__(self, app: "LiveApp") -> None:
        self._app = app
        self._consent_asked: tuple[str, ...] = ()
        self._quitting: Confirm | None = None

    def steer(self) -> Awaitable[None]:
        return self._ask("ask for", "darker · drop the kick · more bass · busier hats", c.Steer)

    def set_track(self, what: Literal["key", "tempo", "progression"]) -> Awaitable[None]:
        track = self._app.view.next.track
        hint, value = {
            "key": (f"Like F minor, in {', '.join(MODES)}", track and track.key),
            "tempo": ("Beats a minute, like 132", track and f"{track.bpm:g}"),
            "progression": (
                "Chord roots, like 0 5 2 6 or i VI III VII",
                track and " ".join(map(str, track.progression)),
            ),
        }[what]
        check = parse_key if what == "key" else str
        return self._ask(what, hint, lambda text: c.SetTrack(what, text), value or "", check)

    def choose_model(self) -> Awaitable[None]:
        hint = (
            "none, claude, claude:ID, or local:http://HOST:PORT/v1. "
            "A hosted model is sent your code, and costs money up to your spending limit."
        )
        return self._ask("model", hint, c.SetModel, self._app.view.model)

    async def snapshot(self, *, store: bool) -> None:
        from jamtui.ui.picker import Option, Picker

        stored = self._app.view.snapshots
        slots = list(SNAPSHOT_SLOTS if store else sorted(stored))
        if not slots:
            self._app.say(
                f"no snapshots yet; {self._app.keymap.label('snapshot_store')} stores one"
            )
            return
        options = [
            Option(slot, inked(f"{slot}"), inked("stored" if slot in stored else "empty", "muted"))
            for slot in slots
        ]
        free = next((i for i, slot in enumerate(slots) if slot not in stored), 0)
        title = "store the program as" if store else "recall on the next phrase"
        command = c.StoreSnapshot if store else c.RecallSnapshot
        picker = Picker(title, options, start=free)
        await self._app.open(picker, lambda slot: self._app.send(command(slot)))

    async def learn(self) -> None:
        if on_learn := self._app.session.remote.on_learn:

            def learn(action_id: str) -> None:
                on_learn(action_id)
                self._app.say(f"touch the control for: {self._app.keymap.actions[action_id].title}")

            await self._app.pick_action("learn a MIDI control for", learn)
        else:
            self._app.say("MIDI is off; set midi_input under [remote] in config.toml", "warning")

    def fade_out(self) -> Awaitable[None]:
        question = self._question("fade out", "Fade everything out and end the set?")
        return self._app.open(question, lambda _: self._app.send(c.FadeOut()))

    def forget(self) -> Awaitable[None]:
        words = "Make the co-pilot forget all that it has learnt from your earlier sets?"
        question = self._question("clear the memory", words)
        return self._app.open(question, lambda _: self._app.send(c.ForgetMemory()))

    async def quit(self) -> None:
        app, view = self._app, self._app.view
        if not (view.now.heard() or view.next.heard()) and not app.editing.is_open:
            app.exit()
        elif self._quitting not in app.screen_stack:
            self._quitting = self._question(
                "quit", "Quit now? `jamtui --resume` picks the set up again."
            )
            await app.open(self._quitting, lambda _: app.exit())

    async def ask_consent(self) -> None:
        """It waits for typing to end, so that no stray `y` can answer it."""
        app, code = self._app, self._app.view.awaiting_consent
        if code == self._consent_asked or (code and (app.in_dialog or app.editing.is_open)):
            return
        self._consent_asked = code
        if not code:
            return
        from jamtui.ui.dialogs import Confirm

        def answer(given: bool) -> None:
            # A yes is for the code that was shown, and for no other.
            if app.view.awaiting_consent == code:
                app.send(c.Consent(given))

        words = (
            "This code goes beyond the Tidal that jamtui knows to be harmless. "
            "Haskell can do anything that you can on this computer. Run it?"
        )
        question = Confirm("run this code?", code_page(words, code), unasked=True)
        await app.open(question, answer, lambda: answer(False))

    def _question(self, title: str, words: str) -> "Confirm":
        from jamtui.ui.dialogs import Confirm

        return Confirm(title, prose(inked(words)))

    def _ask(
        self,
        title: str,
        hint: str,
        command: Callable[[str], c.AnyCommand],
        value: str = "",
        check: Callable[[str], object] = str,
    ) -> Awaitable[None]:
        from jamtui.ui.dialogs import Prompt

        prompt = Prompt(title, hint, value, check)
        return self._app.open(prompt, lambda text: self._app.send(command(text)))
