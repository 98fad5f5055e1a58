"""The actions that every screen has, for its own table to include."""

from jamtui.ui.keys import ANYWHERE, Action

COMMON_ACTIONS = (
    Action("help", "? f1", "Help", "Show every key", lambda app: app.show_help()),
    Action(
        "palette",
        "ctrl+p",
        "Palette",
        "Find any action by name",
        lambda app: app.show_palette(),
        ANYWHERE,
    ),
    Action("theme", "t", "Theme", "Choose the colours", lambda app: app.pick_theme()),
)
