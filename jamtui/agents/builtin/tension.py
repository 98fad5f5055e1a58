"""What winds a track up and lets it go: the bloom, the sweep, the rise and the drop."""

from jamtui.agents.builtin.sketch import DRIVE, Sketch
from jamtui.music.anatomy import anatomy_of
from jamtui.music.dials import dial
from jamtui.music.knobs import knob_setting
from jamtui.music.moves import Ramp
from jamtui.music.roles import ROLES
from jamtui.music.vocabulary import vocabulary

SWEPT_LINES = 3
BLOOM = 0.2
"""How much more reverb the chords get in a breakdown."""
CRASH_BARS = 4
"""A drop block rings for this long, and then the role's own block returns."""

_RISERS = ("perc", "texture")
# The first that a line does not use yet, and that its style allows.
_SWEEPS = (("lpf", 600.0, 7000.0), ("hpf", 20.0, 500.0), ("gain", 0.92, 1.05))


def bloom(sketch: Sketch) -> None:
    knob = vocabulary().knobs["room"]
    if (chords := sketch.line("chords")) and (now := knob_setting(chords.code, "room")) is not None:
        wider = knob.at(knob.place(now + BLOOM))
        sketch.do("set_fx", "chords", "let the chords bloom", "room", wider)


def sweep(sketch: Sketch) -> None:
    assert sketch.scene.section
    roles = [role for role in sketch.playing() if ROLES[role].register and role not in DRIVE]
    # A filter takes too little from soft sounds to build anything; they get a crescendo.
    sweeps = _SWEEPS if sketch.style.club else _SWEEPS[-1:]
    for role in roles[:SWEPT_LINES]:
        anatomy = anatomy_of(sketch.scene.lines[ROLES[role].channel].code)
        for knob, start, end in sweeps:
            ramp, why = (
                Ramp(start, end, sketch.scene.section.bars),
                f"swell the {role} to the peak",
            )
            if anatomy.control(knob) is None and sketch.do("set_fx", role, why, knob, ramp):
                break


def rise(sketch: Sketch) -> None:
    # A riser is one long note, which would ring on through a silent bar.
    ends_in_silence = sketch.track.surprise == "silent_bar"
    for role in _RISERS[:1] if ends_in_silence else _RISERS:
        if not sketch.plays(role, "rise"):
            sketch.swap(role, "rise into the drop", "rise")


def land(sketch: Sketch) -> None:
    is_the_drop = sketch.scene.phase == "groove2"
    for role in _RISERS:
        if is_the_drop and sketch.swap(role, "land the drop", "drop"):
            continue
        if sketch.plays(role, "rise") and not sketch.swap(role, "the rise is over", "groove"):
            sketch.do("remove", role, "the rise is over")


def settle(sketch: Sketch) -> None:
    for role in _RISERS:
        after = min(CRASH_BARS, sketch.track.phrase)
        if sketch.plays(role, "drop"):
            sketch.swap(role, f"let the {role} settle", "groove", after=after)


def clear(sketch: Sketch) -> None:
    """Takes off the sweeps and the bloom, and whatever has dulled the hook."""
    for role in sketch.playing():
        code, written = sketch.scene.lines[ROLES[role].channel].code, sketch.as_written(role)
        if written is None:
            continue
        knobs = [knob for knob, _, _ in _SWEEPS if isinstance(dial(code, knob), Ramp)]
        if role == "chords":
            knobs.append("room")
        elif role == sketch.style.hook_role:
            duller = (knob_setting(code, "tone") or 0) < (knob_setting(written, "tone") or 0)
            knobs += ["lpf", "hpf", "room", *["tone"] * duller]
        for knob in dict.fromkeys(knobs):
            why, first = f"reset the {role} for the peak", dial(written, knob)
            if first is not None:
                sketch.do("set_fx", role, why, knob, first)
            elif anatomy_of(written).control(knob) is None:
                sketch.do("remove_fx", role, why, knob)
