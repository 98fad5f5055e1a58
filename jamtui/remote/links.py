"""Opens the ways in that the settings ask for, for as long as a set plays."""

from collections.abc import Callable
from contextlib import ExitStack

from jamtui.engine.client import EngineClient
from jamtui.engine.commands import Note
from jamtui.errors import JamError
from jamtui.remote.handle import Remote


class Links(ExitStack):
    """Each part is imported only if it is on, since most sets use none but the editor's."""

    def __init__(self, client: EngineClient) -> None:
        super().__init__()
        self._client, self._settings = client, client.setup.settings.remote

    def open_for_the_room(self) -> None:
        if self._settings.editor:
            from jamtui.remote.editor_link import EditorLink

            try:
                self.callback(EditorLink(self._client).close)
            except OSError as error:
                self._client.send(Note("Editor", f"editors cannot join: {error}", "warning"))
        if self._settings.audience_port is not None:
            from jamtui.remote.audience import AudiencePage

            page = AudiencePage(self._client, self._settings.audience_port)
            self.callback(page.close)
            self._client.send(Note("Audience", f"the page is at {page.url}"))

    def attach(self, remote: Remote) -> None:
        """Give controllers the screen's actions."""
        settings = self._settings
        if settings.osc_port is not None:
            from jamtui.remote.osc import OscControl

            control = OscControl(settings.osc_port, self._acting("OSC", remote))
            self.callback(control.close)
            self._client.send(Note("OSC", f"listening on 127.0.0.1:{control.port}"))
        if settings.midi_input is not None:
            self._attach_midi(settings.midi_input, remote)

    def _attach_midi(self, name: str, remote: Remote) -> None:
        from jamtui.remote.midi import MidiMap, MidiPort

        def say(text: str) -> None:
            self._client.send(Note("MIDI", text))

        controls = MidiMap(
            self._settings.midi, remote.action_ids, self._acting("MIDI", remote), say
        )
        try:
            port = MidiPort(name, controls.hear)
        except JamError as error:
            # A controller left at home is no reason not to play.
            self._client.send(Note("MIDI", str(error), "warning"))
            return
        self.callback(port.close)
        remote.on_learn = controls.learn
        say(f"listening to {port.name}")

    def _acting(self, who: str, remote: Remote) -> Callable[[str], None]:
        def act(action: str) -> None:
            try:
                remote.run_action(action)
            except JamError as error:
                self._client.send(Note(who, str(error), "warning"))

        return act
