"""Puts a track's harmony round a line's degrees, so that the line is in key by construction."""

from collections.abc import Sequence

from jamtui.music.anatomy import anatomy_of
from jamtui.music.program import Track
from jamtui.music.rewrite import splice, text_of
from jamtui.music.theory import Key, nearest_degree, parse_key
from jamtui.pattern.parser import parse, walk
from jamtui.pattern.tree import Call, Name

# What a block writes in place of the frame: degrees from the chord's root, from the key, or a
# rhythm of zeros that plays each chord's voicing.
PLACEHOLDERS = ("onChord", "inKey", "voiced")


def is_pitched(template: str) -> bool:
    return any(name in template for name in PLACEHOLDERS)


def framed(template: str, track: Track, home: int) -> str:
    """A block's code with the track's key and chords written out."""
    edits = []
    for node in walk(parse(template)):
        match node:
            case Call(function=Name(name=name), arguments=(argument,)) if name in PLACEHOLDERS:
                key = parse_key(track.key or "")
                degrees = text_of(template, argument)
                if name != "inKey":
                    degrees = f'({degrees} |+ "{_harmony(track, voiced=name == "voiced")}")'
                scaled = f'scale "{key.mode}" {degrees}{_offset(key.tonic_near(home))}'
                edits.append((node.start, node.end, scaled))
    return splice(template, *edits)


def reframed(code: str, old: Key, track: Track, home: int) -> str:
    """A line moved to the track's new key and chords. One with no frame is transposed."""
    key, anatomy = parse_key(track.key or ""), anatomy_of(code)
    if (frame := anatomy.frame) is None:
        step = key.tonic_near(old.root) - old.root
        if not step or anatomy.slot("notes") is None:
            return code
        return splice(code, (anatomy.root.end, anatomy.root.end, _offset(step, "note ")))
    tonic = key.tonic_near(frame.tonic)
    # One change of key after another must not walk the line out of its register.
    if abs(tonic - home) > max(8, abs(frame.tonic - home) + 2):
        tonic += 12 if tonic < home else -12
    edits = [
        (frame.mode.start, frame.mode.end, f'"{key.mode}"'),
        (frame.scale_end, frame.end, _offset(tonic)),
    ]
    if frame.harmony:
        harmony = _harmony(track, voiced="," in frame.harmony.text)
        edits.append((frame.harmony.start, frame.harmony.end, f'"{harmony}"'))
    return splice(code, *edits)


def _offset(semitones: int, control: str = "") -> str:
    return f" |{'+' if semitones > 0 else '-'} {control}{abs(semitones)}" if semitones else ""


def _harmony(track: Track, *, voiced: bool) -> str:
    if voiced:
        return _in_time(track, [f"[{','.join(map(str, c.voicing))}]" for c in track.chords])
    return _in_time(track, [str(nearest_degree(degree)) for degree in track.progression])


def _in_time(track: Track, steps: Sequence[str]) -> str:
    if all(chord.beats == track.beats for chord in track.chords):
        return steps[0] if len(set(steps)) == 1 else f"<{' '.join(steps)}>"
    weighted = (f"{step}@{chord.beats:g}" for step, chord in zip(steps, track.chords, strict=True))
    return f"[{' '.join(weighted)}]/{track.harmony_bars}"
