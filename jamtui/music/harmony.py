"""Puts a track's harmony round a line's degrees, so that the line is in key by construction."""

from collections.abc import Sequence

from jamtui.music.anatomy import anatomy_of
from jamtui.music.program import Track
from jamtui.music.rewrite import splice, text_of
from jamtui.music.theory import nearest_degree, parse_key
from jamtui.pattern.parser import parse, walk
from jamtui.pattern.tree import Call, Name

# What a block writes in place of the frame: degrees from the chord's root, from the key, or a
# rhythm of zeros that plays each chord's voicing.
PLACEHOLDERS = ("onChord", "inKey", "voiced")


_FURTHEST_ROOT = 8
"""Semitones from a part's home. Beyond that, a chord's root is taken in the other octave."""


def is_pitched(template: str) -> bool:
    return any(name in template for name in PLACEHOLDERS)


def framed(template: str, track: Track, home: int) -> str:
    """A block's code with the track's key and chords written out."""
    edits = []
    for node in walk(parse(template)):
        match node:
            case Call(function=Name(name=name), arguments=(argument,)) if name in PLACEHOLDERS:
                key = parse_key(track.key or "")
                degrees, tonic = text_of(template, argument), key.tonic_near(home)
                if name != "inKey":
                    harmony = _voicings(track) if name == "voiced" else _roots(track, home)
                    degrees = f'({degrees} |+ "{harmony}")'
                scaled = f'scale "{key.mode}" {degrees}{_offset(tonic)}'
                edits.append((node.start, node.end, scaled))
    return splice(template, *edits)


def reframed(code: str, old: Track, track: Track, home: int) -> str:
    """A line moved to the track's new key and chords. One with no frame is transposed."""
    key, anatomy = parse_key(track.key or ""), anatomy_of(code)
    if (frame := anatomy.frame) is None:
        old_root = parse_key(old.key).root if old.key else key.root
        step = key.tonic_near(old_root) - old_root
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
    voiced = frame.harmony is not None and "," in frame.harmony.text
    if frame.harmony and (voiced or old.progression != track.progression):
        harmony = _voicings(track) if voiced else _roots(track, home)
        edits.append((frame.harmony.start, frame.harmony.end, f'"{harmony}"'))
    return splice(code, *edits)


def _offset(semitones: int, control: str = "") -> str:
    return f" |{'+' if semitones > 0 else '-'} {control}{abs(semitones)}" if semitones else ""


def _voicings(track: Track) -> str:
    return _in_time(track, [f"[{','.join(map(str, c.voicing))}]" for c in track.chords])


def _roots(track: Track, home: int) -> str:
    key, roots = parse_key(track.key or ""), []
    for root in map(nearest_degree, track.progression):
        away = key.tonic_near(home) + key.semitones(root) - home
        roots.append(root + 7 * ((away < -_FURTHEST_ROOT) - (away > _FURTHEST_ROOT)))
    return _in_time(track, list(map(str, roots)))


def _in_time(track: Track, steps: Sequence[str]) -> str:
    if all(chord.beats == track.beats for chord in track.chords):
        return steps[0] if len(set(steps)) == 1 else f"<{' '.join(steps)}>"
    weighted = (f"{step}@{chord.beats:g}" for step, chord in zip(steps, track.chords, strict=True))
    return f"[{' '.join(weighted)}]/{track.harmony_bars}"
