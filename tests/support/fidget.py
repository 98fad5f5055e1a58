"""A performer who presses anything at any time."""

from jamtui.engine import commands as c
from jamtui.music.roles import CHANNELS

_CODE = (
    's "bd*4"',
    'n "0 2 [4 7]" # s "arpy" -- mine',
    'jux rev\n  $ s "hh*8"\n  # pan rand',
    's "bd [sn"',
    "silence",
    'mystery $ s "cp"',
)


def any_command(view, rng):
    channel, code = rng.choice((*CHANNELS, "d11")), rng.choice(_CODE)
    card = rng.choice(view.cards) if view.cards else None
    queued = rng.choice(view.queue).card if view.queue else 0
    edited = card.changes[0].channel if card and card.changes else channel
    card_id, ticket = card.id if card else 0, rng.randrange(10**9)
    weighted = [
        (24, c.Accept(card_id)),
        (5, c.Reject(card_id)),
        (3, c.Edit(ticket, card_id, edited, code)),
        (2, c.Try(card_id)),
        (3, c.Evaluate(ticket, f"{channel} $ {code}", at_once=rng.random() < 0.5)),
        (1, c.Evaluate(ticket, f"xfade {channel[1:]} $ {code}")),
        (3, c.Cancel(queued)),
        (3, c.Retime(queued, rng.choice((-1, 1)))),
        (3, c.SetMode(rng.choice(("ask", "auto")))),
        (6, c.Undo()),
        (4, c.Redo()),
        (1, c.Hush()),
        (4, c.Toggle(rng.choice(("mute", "mute", "solo", "lock")), channel)),
        (2, c.HandOver(channel, rng.choice((None, "lead", "perc")))),
        (1, c.SetTrack("key", rng.choice(("D minor", "Bb lydian", "?")))),
        (1, c.SetTrack("tempo", str(rng.randint(100, 170)))),
        (1, c.SetTrack("progression", rng.choice(("0 3", "i VI III VII", "0 5 4")))),
        (1, c.HoldPhase()),
        (3, c.NextPhase()),
        (1, c.ToggleDirector()),
        (1, c.Snooze()),
        (1, c.StoreSnapshot(1)),
        (1, c.RecallSnapshot(1)),
        (1, c.Rate(rng.random() < 0.5, channel)),
        (1, c.Bookmark()),
    ]
    weights, commands = zip(*weighted, strict=True)
    return rng.choices(commands, weights)[0]
