"""A typical line for each instrument and a nine-line trance loop, as `/dirt/play` events."""

import socket
import time

from jamtui.pattern.query import onsets
from jamtui.sound.osc import play_bundle, play_controls

CPS = 138 / 60 / 4
BAR = 1 / CPS

_CHORDS = "-3,0,4 -3,0,5"
_TUNE = "9 ~ 12 16 14 ~ 12 7"
_BASS = "~ -27 ~ -27 ~ -27 ~ -24"
_SIXTEENTHS = "x " * 16

# The steps of one bar, and the loudness in LUFS that they should have at gain 1.
TYPICAL = {
    "jam_kick": ("x x x x", -19),
    "jam_kick_hard": ("x x x x", -19),
    "jam_kick_dist": ("x x x x", -18),
    "jam_kick_soft": ("x x x x", -21),
    "jam_hat": ("x " * 8, -29),
    "jam_openhat": ("~ x ~ x ~ x ~ x", -27),
    "jam_ride": ("x " * 8, -29),
    "jam_crash": ("x", -26),
    "jam_clap": ("~ x ~ x", -24),
    "jam_snare": ("~ x ~ x", -23),
    "jam_rim": ("~ ~ x ~ ~ x ~ x", -27),
    "jam_shaker": (_SIXTEENTHS, -30),
    "jam_tom": ("-15 ~ ~ -12 ~ ~ -17 ~", -22),
    "jam_sub": (_BASS, -20),
    "jam_reese": ("-27 -24", -20),
    "jam_roll": ("~ -27 -27 -27 " * 4, -20),
    "jam_acid": ("-15 -15 -3 -15 ~ -12 -15 -5 " * 2, -21),
    "jam_supersaw": (_TUNE, -20),
    "jam_pluck": ("9 12 16 12 " * 4, -21),
    "jam_lead": (_TUNE, -20),
    "jam_softlead": (_TUNE, -20),
    "jam_epiano": (_CHORDS, -20),
    "jam_piano": (_CHORDS, -20),
    "jam_bell": ("21 16 ~ 12", -21),
    "jam_pad": ("-3,0,4", -22),
    "jam_glasspad": ("9,12,16", -22),
    "jam_riser": ("x", -25),
    "jam_impact": ("x", -21),
    "jam_wind": ("x", -32),
    "jam_vinyl": ("x", -38),
}


def line(sound, steps, bars=2, **controls):
    """`steps` is one bar: `x` is a hit, `~` a rest, a number a note, and commas make a chord."""
    steps = steps.split()
    events = []
    for index, step in enumerate(steps * bars):
        cycle = index / len(steps)
        event = {"s": sound, "cps": CPS, "cycle": cycle, "delta": BAR / len(steps), "orbit": 0}
        for note in step.split(",") if step != "~" else ():
            pitch = {} if note == "x" else {"note": float(note)}
            events.append((cycle * BAR, event | pitch | controls))
    return events


def typical_line(sound, bars=2, **controls):
    return line(sound, TYPICAL[sound][0], bars, **controls)


def typical_expression(sound):
    """The same line in Tidal."""
    steps = TYPICAL[sound][0].split()
    if "x" in steps:
        return 's "{}"'.format(" ".join(steps).replace("x", sound))
    return 'note "{}" # s "{}"'.format(" ".join(f"[{step}]" for step in steps), sound)


def events_of(expression, bars=2):
    return [
        (float(event.begin) * BAR, play_controls(event, "d1", CPS))
        for event in onsets(expression, 0, bars)
    ]


def in_turn(lines, seconds):
    """The lines one after another, each given `seconds`."""
    return [(at + i * seconds, event) for i, events in enumerate(lines) for at, event in events]


def trance(bars):
    echo = {"delay": 0.3, "delaytime": 3 / 16, "delayfeedback": 0.4, "lock": 1}
    hall = {"room": 0.3, "size": 0.7}
    parts = [
        ("jam_kick", {}),
        ("jam_roll", {"duck": 0.3}),
        ("jam_pad", {"gain": 0.85, "duck": 0.7, **hall}),
        ("jam_epiano", {"gain": 0.85, "duck": 0.4, "hcutoff": 250}),
        ("jam_supersaw", {"gain": 0.92, "duck": 0.4, **echo, **hall}),
        ("jam_acid", {"gain": 0.88, "acid": 0.7, "hcutoff": 180}),
        ("jam_wind", {"duck": 0.6}),
        ("jam_openhat", {}),
        ("jam_pluck", {"gain": 0.82, "cutoff": 5000, **echo, **hall}),
    ]
    events = [
        event
        for orbit, (sound, controls) in enumerate(parts)
        for event in typical_line(sound, bars, orbit=orbit, **controls)
    ]
    events += typical_line("jam_clap", bars, orbit=7) + line("jam_hat", _SIXTEENTHS, bars, orbit=7)
    return sorted(events, key=lambda event: event[0])


def send(address, events, ahead=0.4, *, paced=True):
    """Play the events as Tidal would, each sent `ahead` seconds early, or else all at once."""
    start = time.time()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as out:
        for at, controls in events:
            time.sleep(max(0, start + at - time.time()) if paced else 0)
            out.sendto(play_bundle(start + at + ahead, controls), address)
