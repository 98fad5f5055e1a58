"""What every jamtui screen shares: themes, keys, the footer's messages, help and the palette."""

from collections.abc import Awaitable, Callable, Sequence
from inspect import isawaitable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from textual import events
from textual._styles_cache import StylesCache
from textual.app import App
from textual.geometry import Size
from textual.screen import Screen
from textual.theme import Theme

from jamtui.config.settings import Settings
from jamtui.ui.canvas import Canvas, Inks
from jamtui.ui.keyboard import Typing, typed_text
from jamtui.ui.keys import ANYWHERE, MAIN, Action, Groups, KeyMap, is_typed
from jamtui.ui.rows import inked
from jamtui.ui.themes import DEFAULT_THEME, ThemeFile, load_themes
from jamtui.ui.widgets.bars import Footer, KeyHints

if TYPE_CHECKING:
    from jamtui.ui.dialogs import Dialog

T = TypeVar("T")

STYLESHEET = Path(__file__).with_name("jamtui.tcss")
WIDE, VAST, TALL = 120, 200, 36


class BaseApp(App[None], inherit_bindings=False):
    """A subclass gives its table of actions, and composes a `Footer` among its widgets.

    The screen's classes `-narrow`, `-wide`, `-vast`, `-short` and `-tall` follow its size.
    Dialogs are imported when first opened, which keeps them out of the launch.
    """

    CSS_PATH = STYLESHEET
    TITLE = "jamtui"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, settings: Settings, actions: Groups) -> None:
        super().__init__()
        self.animation_level = "none"
        self.keymap = KeyMap(actions, settings.keys)
        self.footer = Footer()
        self.theme_files, self.theme_faults = load_themes()
        for name, file in self.theme_files.items():
            self.register_theme(_textual_theme(name, file))
        wanted = settings.screen.theme.lower()
        self.theme = wanted if wanted in self.theme_files else DEFAULT_THEME
        self.inks = Inks(self.theme_files[self.theme])

    # Textual's own breakpoints come a frame late, and miss a resize made under a dialog.
    def get_default_screen(self) -> Screen[None]:
        return Screen[None](id="_default").update_classes(_size_classes(self.size), update=False)

    def on_resize(self, event: events.Resize) -> None:
        if self.screen_stack:
            self.screen_stack[0].update_classes(_size_classes(event.size))

    def scopes(self) -> Sequence[str]:
        """Whose keys work while no dialog is open, the first winning."""
        return (MAIN,)

    async def take_typing(self, event: Typing) -> None:
        """A key that is no action's, outside any dialog."""
        await super().on_event(event)

    def dialog_closed(self) -> None:
        """For a subclass to notice."""

    @property
    def in_dialog(self) -> bool:
        return len(self.screen_stack) > 1

    async def on_event(self, event: events.Event) -> None:
        # Keys are acted on here, in order and to the end, so that those typed ahead of an
        # editor or a dialog reach it, and never the screen that it is about to cover.
        if not isinstance(event, Typing) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key) and (action := self._action_for(event)):
            await self.perform(action.id)
        elif self.in_dialog:
            await cast("Dialog[object]", self.screen).take(event)
        else:
            await self.take_typing(event)

    def _action_for(self, event: events.Key) -> Action | None:
        key = typed_text(event).strip() or event.key
        scopes = () if self.in_dialog else self.scopes()
        if MAIN not in scopes and is_typed(key):
            return None
        return self.keymap.find(key, (ANYWHERE, *scopes))

    async def perform(self, action_id: str) -> None:
        if isawaitable(result := self.keymap.actions[action_id].run(self)):
            await result

    def say(self, text: str, ink: str = "") -> None:
        """A passing message, in the footer."""
        self.footer.say(text, ink)

    def hints(self, *entries: tuple[str, str]) -> KeyHints:
        """Footer hints, each from action ids with spaces between, and its words."""
        return [(self.keymap.label(*ids.split()), words) for ids, words in entries]

    def use_theme(self, name: str) -> None:
        if name == self.theme:
            return
        self.inks = Inks(self.theme_files[name])
        self.theme = name
        for screen in self.screen_stack:
            for canvas in screen.query(Canvas):
                canvas.refresh()

    async def open(
        self,
        dialog: "Dialog[T]",
        then: Callable[[T], object] = id,
        otherwise: Callable[[], object] = tuple,
    ) -> None:
        """Show a dialog, and call `then` with its answer, or `otherwise` if it has none."""

        async def closed(answer: T | None) -> None:
            result = otherwise() if answer is None or answer is False else then(answer)
            if isawaitable(result):
                await result
            self.dialog_closed()
            # This cache of Textual's holds on to every row of the last thousand widgets painted.
            StylesCache.get_inner_outer.cache_clear()

        screen: Screen[T | None] = dialog
        await self.push_screen(screen, closed)
        dialog.set_focus(dialog.focus_chain[0])

    def show_help(self) -> Awaitable[None]:
        from jamtui.ui.dialogs import Reader
        from jamtui.ui.pages import help_page

        return self.open(Reader("keys", help_page(self.keymap)))

    def pick_action(self, title: str, then: Callable[[str], object]) -> Awaitable[None]:
        from jamtui.ui.picker import Option, Picker

        actions = sorted(self.keymap.actions.values(), key=lambda action: action.id[-1].isdigit())
        options = [
            Option(
                action.id,
                inked(action.title),
                inked(self.keymap.label(action.id), "bold accent"),
                inked(action.help, "muted") + inked(f"  {action.id}", "faint"),
            )
            for action in actions
        ]
        return self.open(Picker(title, options), then)

    async def show_palette(self) -> None:
        if not self.in_dialog:
            await self.pick_action("do anything", self.perform)

    def pick_theme(self) -> Awaitable[None]:
        from jamtui.ui.picker import Option, Picker

        before, names = self.theme, sorted(self.theme_files)
        options = [Option(name, inked(name)) for name in names]
        picker = Picker("theme", options, start=names.index(before), highlighted=self.use_theme)
        return self.open(picker, self.use_theme, lambda: self.use_theme(before))


def _size_classes(size: Size) -> dict[str, bool]:
    return {
        "-narrow": size.width < WIDE,
        "-wide": WIDE <= size.width < VAST,
        "-vast": size.width >= VAST,
        "-short": size.height < TALL,
        "-tall": size.height >= TALL,
    }


def _textual_theme(name: str, file: ThemeFile) -> Theme:
    colours = file.colours
    return Theme(
        name,
        primary=colours.primary,
        accent=colours.accent,
        warning=colours.warning,
        error=colours.error,
        success=colours.good,
        foreground=colours.text,
        background=colours.background,
        surface=colours.surface,
        dark=file.dark,
        variables={
            "border-blurred": colours.border,
            "text-muted": colours.muted,
            "text-disabled": colours.faint,
            "input-cursor-background": colours.accent,
            "input-cursor-foreground": colours.background,
            "input-selection-background": f"{colours.primary} 35%",
            "scrollbar": colours.faint,
            "scrollbar-background": colours.surface,
        },
    )
