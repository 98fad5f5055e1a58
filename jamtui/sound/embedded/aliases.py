"""Our instruments under the names of SuperDirt's stock samples and synths."""

from jamtui.sound.embedded.protocol import Controls
from jamtui.sound.instruments.catalogue import INSTRUMENTS

# Banks of drums and noises. `n` picks along the row, as it would pick a sample.
_KITS = {
    "bd kick bassdm clubkick reverbkick popkick kicklinn": "kick kick_hard kick_soft",
    "808bd": "kick_soft kick",
    "hardkick": "kick_hard",
    "gabba gabbaloud gabbalouder": "kick_dist",
    "sn sd snare 808sd": "snare",
    "hh hc ch hat hh27 linnhats 808hc": "hat hat openhat",
    "oh ho 808oh": "openhat",
    "cp clap realclaps hand": "clap",
    "cr crash 808cy": "crash ride",
    "rd ride": "ride",
    "rs rm rim cb click clak tink tok stick glitch glitch2 can bottle metal": "rim",
    "sh shaker": "shaker",
    "lt mt ht tom 808lt 808mt 808ht 808lc 808mc": "tom",
    "perc tabla tabla2 tablex east world": "tom rim shaker clap",
    "drum drumtraks dr dr2 dr55 dr_few 808 909 gretsch jazz house techno tech electro1 feel ifdrums"
    " sequential future rave hardcore jungle amencutup peri lighter odx industrial": (
        "kick snare hat clap tom openhat rim shaker"
    ),
    "wind birds birds3 breath insect outdoor seawolf": "wind",
    "noise noise2 fire": "vinyl",
}
_TOM_NOTES = {"lt": -19, "808lt": -19, "ht": -8, "808ht": -8, "808lc": -5, "808mc": 0}

# Banks of notes: the instrument, and the note of the first sample. `n` climbs a major scale.
_NOTE_BANKS = {
    "arpy arp pluck gtr sitar": ("pluck", 0),
    "casio bleep blip sid simplesine": ("softlead", 0),
    "notes newnotes psr": ("epiano", 0),
    "piano": ("piano", 0),
    "glasstap chin": ("bell", 12),
    "bass bass0 bass1 bass2 bass3 jvbass bassfoo": ("roll", -24),
    "jungbass": ("sub", -24),
    "moog wobble": ("reese", -24),
    "juno stab hoover rave2": ("supersaw", 0),
    "sax trump": ("lead", 0),
    "pad padlong space": ("pad", 0),
}
_MAJOR = (0, 2, 4, 5, 7, 9, 11, 12)

_SYNTHS = {
    "superkick soskick": "kick",
    "super808": "kick_soft",
    "superhat soshats": "hat",
    "supersnare sossnare": "snare",
    "superclap": "clap",
    "sostoms": "tom",
    "superpiano": "piano",
    "superfm superhammond": "epiano",
    "supervibe superfork supergong": "bell",
    "supermandolin superhex": "pluck",
    "supersaw superhoover superzow": "supersaw",
    "supersquare superpwm superchip supercomparator supertron supersiren": "lead",
    "superreese supergrind": "reese",
    "superprimes superwavemechanics": "glasspad",
    "supernoise": "wind",
    "superstatic": "vinyl",
    "psin pmsin gabor cyclo": "softlead",
    "imp dirac": "rim",
}

_KIT_OF = {name: row.split() for names, row in _KITS.items() for name in names.split()}
_BANK_OF = {name: bank for names, bank in _NOTE_BANKS.items() for name in names.split()}
_SYNTH_OF = {name: ours for names, ours in _SYNTHS.items() for name in names.split()}

PLAYABLE = frozenset({*INSTRUMENTS, *_KIT_OF, *_BANK_OF, *_SYNTH_OF, "superpanic"})
"""Every sound that the embedded engine has without samples."""


def on_our_instruments(controls: Controls) -> Controls:
    """The event with a stock sound replaced by the nearest of ours. Others stay as they are."""
    sound = controls["s"]
    if sound in _SYNTH_OF:
        return {**controls, "s": f"jam_{_SYNTH_OF[sound]}"}
    if sound not in _KIT_OF and sound not in _BANK_OF:
        return controls
    index, note = int(controls.get("n", 0)), float(controls.get("note", 0))
    if sound in _BANK_OF:
        ours, first = _BANK_OF[sound]
        return {**controls, "s": f"jam_{ours}", "note": first + _MAJOR[index % len(_MAJOR)] + note}
    row = _KIT_OF[sound]
    speed = float(controls.get("speed", 1)) * 2 ** (note / 12)
    tom = _TOM_NOTES.get(sound, -14)
    return {**controls, "s": f"jam_{row[index % len(row)]}", "speed": speed, "note": tom}
