"""The built-in arranger: a brief whose chords ask, answer, wander and come home."""

from random import Random

from jamtui.errors import UsageError
from jamtui.music.theory import MODES, Key, diatonic_chords
from jamtui.studio.band.brief import FASTEST, SLOWEST, Brief
from jamtui.studio.builtin.figures import METERS, form_of
from jamtui.studio.builtin.request import Wishes, read_request
from jamtui.studio.notation import Meter
from jamtui.text import one_line

# Chord roots as scale degrees, a word for each bar; two digits share their bar.
_MAJOR = {
    "opening": ("0 3", "0 5", "0 4", "0 2", "0 1"),
    "question": ("1 4", "3 4", "5 4"),
    "answer": ("14 0", "34 0", "34 0"),
    "bridge": ("5 2 3 4", "3 0 1 4", "5 3 1 4", "3 2 5 4", "1 5 3 4", "3 4 5 4"),
}
_MINOR = {
    "opening": ("0 5", "0 3", "0 6", "0 2", "0 4"),
    "question": ("5 6", "3 4", "2 6", "5 4", "3 6"),
    "answer": ("56 0", "34 0", "36 0"),
    "bridge": ("5 2 3 4", "2 6 5 4", "3 6 2 4", "5 6 2 6", "3 0 5 6"),
}
# Keys with few sharps or flats.
_PLAIN_MAJORS = (0, 2, 3, 5, 7, 10)
_USUAL_BPM = {"calm": 80, "flowing": 100, "lively": 116, "driving": 126}
_IMAGES = "Paper Slow Amber Linen Northern Small Open"
_PLACES = "Lanterns Harbour Orchard Staircase Letters Meadow Window River Carousel Rooftops Ferry"


def arrange(request: str, random: Random) -> Brief:
    wishes = read_request(request)
    meter = meter_for(wishes)
    key = _key(wishes, random)
    feel = wishes.feel or "flowing"
    bpm = wishes.bpm or _USUAL_BPM[feel]
    if wishes.pace:
        # Dance music that is "fast" is still within its style's range.
        pace = wishes.pace ** (0.25 if feel == "driving" else 1)
        bpm = round(bpm * pace * random.uniform(0.97, 1.03))
    bars = min((16, 12, 8), key=lambda bars: abs(bars - (wishes.bars or 16)))
    image = random.choice((wishes.images or _IMAGES).split())
    roots = _roots(key, bars, meter.beats in (4, 6, 12), random)
    return Brief(
        title=f"{image} {random.choice(_PLACES.split())}",
        description=one_line(request, 600),
        key=str(key),
        bpm=min(FASTEST, max(SLOWEST, bpm)),
        beats=meter.beats,
        unit=meter.unit,  # type: ignore[arg-type]
        bars=bars,
        chords=tuple(_symbols(bar, key, wishes) for bar in roots),
        drums=bool(wishes.drums),
        groove=feel == "driving",
        riff=bool(wishes.riff),
        feel=feel,
        timbre=wishes.timbre or "piano",
        style=wishes.style or ("downtempo" if wishes.drums else "piano"),
    )


def _key(wishes: Wishes, random: Random) -> Key:
    if wishes.root is not None:
        return Key(wishes.root, wishes.mode or "major")
    mode = wishes.mode or random.choice(("major", "minor"))
    signature = Key(random.choice(_PLAIN_MAJORS), "major").pitch_classes()
    keys = (Key(root, mode) for root in range(12))
    return next(key for key in keys if key.pitch_classes() == signature)


def meter_for(wishes: Wishes) -> Meter:
    meter = wishes.meter or "4/4"
    if meter not in METERS:
        raise UsageError(f"the built-in band cannot play in {meter}; ask for {', '.join(METERS)}")
    return Meter(*map(int, meter.split("/")))


def _roots(key: Key, bars: int, can_halve: bool, random: Random) -> list[str]:
    table = _MAJOR if MODES[key.mode][2] == 4 else _MINOR
    if not can_halve:
        table = table | {"answer": tuple(answer[1:] for answer in table["answer"])}
    answer_starts = {answer[0] for answer in table["answer"]}
    opening = random.choice([pair for pair in table["opening"] if answer_starts - {pair[-1]}])

    def after_opening(name: str) -> str:
        endings = [ending for ending in table[name] if ending[0] != opening[-1]]
        return f"{opening} {random.choice(endings)}"

    answer = after_opening("answer")
    phrases = {
        "question": after_opening("question"),
        "bridge": random.choice(table["bridge"]),
        "answer": answer,
        "close": answer,
    }
    return " ".join(phrases[name] for name in form_of(bars)).split()


def _symbols(roots: str, key: Key, wishes: Wishes) -> str:
    symbols = []
    for degree in map(int, roots):
        (chord,) = diatonic_chords(key, [degree])
        if chord.quality == "dim":
            (chord,) = diatonic_chords(key, [degree - 2])
        elif wishes.sevenths and degree and chord.quality == "minor":
            (chord,) = diatonic_chords(key, [degree], sevenths=True)
        symbols.append(str(chord))
    return " ".join(symbols)
