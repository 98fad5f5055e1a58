"""Keys handed straight to a widget. Through Textual's queues one could fall behind a later one."""

from textual import events
from textual.widget import Widget

from jamtui.text import printable

Typing = events.Key | events.Paste


def typed_text(event: Typing) -> str:
    """What a key or a paste would write, if anything."""
    if isinstance(event, events.Paste):
        return printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
    return (
        event.character
        if event.character and event.is_printable and "+" not in event.key[1:]
        else ""
    )


async def run_binding(widget: Widget, event: Typing) -> None:
    """Do what the focused widget binds to this key, such as moving its cursor."""
    active = isinstance(event, events.Key) and widget.screen.active_bindings.get(event.key)
    if active and active.node is widget:
        await widget.run_action(active.binding.action)
