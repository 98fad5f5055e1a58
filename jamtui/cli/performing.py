"""Runs the engine with its clients, for `play` and for taking over from a replay."""

import signal
import sys
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

from jamtui.engine.client import EngineClient
from jamtui.engine.events import AnyEvent, Ended, Event, View
from jamtui.engine.setup import Setup
from jamtui.errors import JamError, UsageError
from jamtui.remote.links import Links
from jamtui.remote.screenless import screenless_remote
from jamtui.sets.journal import kept_only_if_played
from jamtui.text import one_line


def perform(setup: Setup, *, file: Path | None = None, headless: bool = False) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if not headless:
        from jamtui.ui.live import check_screen_settings, run_live

        check_screen_settings(setup.settings)
    journal = Path(setup.journal)
    with (
        kept_only_if_played(journal),
        closing(EngineClient(setup)) as client,
        Links(client) as links,
    ):
        links.open_for_the_room()
        if headless:
            links.attach(screenless_remote(client))
            _print_log(client)
        else:
            run_live(client, file=file, attach=links.attach)
    if client.ended and client.ended.error:
        raise (UsageError if client.ended.exit_code == 2 else JamError)(client.ended.error)
    if journal.exists() and (setup.settings.screen.blind or client.view.blind):
        from jamtui.sets.practice import blind_report, report_text

        if report := blind_report(journal):
            print(report_text(report))
    if journal.exists() and not setup.settings.screen.stage:
        print(f"The set is in {journal}")
    return 0


def _print_log(client: EngineClient) -> None:
    from jamtui.sets.story import tell

    events: SimpleQueue[AnyEvent] = SimpleQueue()
    client.subscribe(events.put)
    shown: list[str] = []
    while not isinstance(event := events.get(), Ended):
        if isinstance(event, View):
            if event.awaiting_consent:
                code = one_line(event.awaiting_consent[0], 200)
                raise JamError(f"this needs your consent, by --trust or on the screen: {code}")
            state = [f"{event.player} → {event.dirt}", *event.warnings] if event.player else []
            for news in (line for line in state if line not in shown):
                print(f"{'':>5} {'jamtui':<10}{one_line(news)}", flush=True)
            shown = state
        elif not isinstance(event, Event) and (entry := tell(event)):
            print(f"{entry.bar:>5} {entry.who:<10}{entry.text}", flush=True)
