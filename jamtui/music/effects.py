"""What each move does to the program. Whether it should be played is the validator's business."""

from msgspec.structs import replace

from jamtui.music import rewrite
from jamtui.music.anatomy import anatomy_of
from jamtui.music.harmony import framed, reframed
from jamtui.music.mixer import FADE_IN_BARS, FADE_OUT_BARS, level_for
from jamtui.music.moves import Move, Ramp, Wave
from jamtui.music.patch import Patch
from jamtui.music.program import Fade, Line, Scene, Track
from jamtui.music.roles import ROLE_ON, ROLES
from jamtui.music.style import Block, Style
from jamtui.music.theory import diatonic_chords, parse_key, parse_progression
from jamtui.music.vocabulary import vocabulary

SONG_PART = "part"
"""The block name under which a composed song's part enters."""


def effect_of(move: Move, scene: Scene, style: Style, bar: int, *, cut: bool = False) -> Patch:
    """The patch for a legal move that lands on this bar. With `cut`, lines do not fade."""
    track = scene.track
    assert track
    match move.op:
        case "tempo":
            assert isinstance(move.value, int | float)
            return Patch(track=replace(track, bpm=move.value))
        case "key":
            return _reharmonised(scene, style, str(move.value), track.progression)
        case "progression":
            degrees = parse_progression(str(move.value))
            return _reharmonised(scene, style, track.key or "", degrees)
        case "add":
            block = style.block(ROLE_ON[move.channel].name, move.name)
            # A riser is one long event, which would keep the gain that its fade starts from.
            gesture = block is not None and block.use in ("rise", "drop")
            fades = ROLE_ON[move.channel].fades and not (cut or gesture)
            line = replace(
                entering_line(move, scene, style),
                fade_in=Fade(bar, FADE_IN_BARS) if fades else None,
            )
            return Patch({move.channel: line})
        case "remove":
            role = scene.lines[move.channel].role
            fades = role is not None and ROLES[role].fades and not cut
            return Patch({move.channel: None}, fade=FADE_OUT_BARS if fades else 0)
    line = scene.lines[move.channel]
    cycle = bar - (line.origin or 0)
    return Patch({move.channel: _changed(line, move, style, cycle)})


def block_code(block: Block, track: Track, pattern: str | None, sound: str | None) -> str:
    """A block written out for a track, with another first pattern or sound if given."""
    code = framed(block.code, track, ROLES[block.role].home + 12 * block.octave)
    if sound:
        code = with_sound(code, sound)
    if pattern:
        code = rewrite.with_pattern(code, anatomy_of(code).slots[0], pattern)
    return code


def sound_of(code: str) -> str:
    """The line's instrument, or the first of its drums."""
    slot = anatomy_of(code).slot("sound")
    found = rewrite.SOUND_NAME.search(slot.string.text) if slot else None
    return found[0] if found else ""


def with_sound(code: str, sound: str) -> str:
    slot, old = anatomy_of(code).slot("sound"), sound_of(code)
    if slot is None:
        return rewrite.with_control(code, "s", f'"{sound}"')
    swapped = rewrite.SOUND_NAME.sub(
        lambda name: sound if name[0] == old else name[0], slot.string.text
    )
    return rewrite.with_pattern(code, slot, swapped)


def entering_line(move: Move, scene: Scene, style: Style) -> Line:
    track, plan, role = scene.track, scene.plan, ROLE_ON[move.channel].name
    assert track
    if plan and move.name == SONG_PART and role in plan.parts:
        code = plan.parts[role]
    else:
        block = style.block(role, move.name)
        assert block
        code = block_code(block, track, str(move.value) if move.value else None, None)
        sound = plan.sounds.get(role) if plan else None
        if sound and sound in block.sounds:
            code = with_sound(code, sound)
    return Line(
        code, role, move.name, level=level_of(code, role, move.name, style), origin=track.bar
    )


def level_of(code: str, role: str, block: str, style: Style) -> float:
    return level_for(style, role, block, sound_of(code), code)


def _changed(line: Line, move: Move, style: Style, cycle: int) -> Line:
    if move.op in ("mute", "unmute"):
        return replace(line, muted=move.op == "mute", fade_in=None)
    code = _rewritten(line.code, move, cycle)
    level = line.level
    if level is not None and line.role:
        before, after = (level_of(c, line.role, line.block, style) for c in (line.code, code))
        level = round(level + after - before, 1)
    return replace(line, code=code, level=level)


def _rewritten(code: str, move: Move, cycle: int) -> str:
    anatomy = anatomy_of(code)
    match move.op:
        case "set_pattern" if slot := anatomy.slot(move.name):
            return rewrite.with_pattern(code, slot, str(move.value))
        case "set_fx" | "set_pf" if isinstance(move.value, int | float | Wave | Ramp):
            value = rewrite.knob_value(move.value, cycle)
            return rewrite.with_control(code, move.name, value, own=move.op == "set_pf")
        case "remove_fx" if control := anatomy.control(move.name):
            return rewrite.without_control(code, control)
        case "wrap" if anatomy.frame and vocabulary().wrappers[move.name].moves_time:
            return rewrite.with_degrees_wrapped(code, anatomy.frame, move.name)
        case "wrap":
            return rewrite.wrapped(code, move.name)
        case "unwrap" if wrapper := anatomy.wrapper(move.name):
            return rewrite.unwrapped(code, wrapper)
        case "sound":
            return with_sound(code, str(move.value))
    raise ValueError(f"{move.op} {move.name} was not validated against this line")


def _reharmonised(scene: Scene, style: Style, key: str, progression: tuple[int, ...]) -> Patch:
    old = scene.track
    assert old
    new_key, progression = parse_key(key), progression or (0,)
    beats = [chord.beats for chord in old.chords] if progression == old.progression else []
    chords = diatonic_chords(new_key, progression, old.beats, sevenths=style.sevenths)
    if beats:
        chords = tuple(replace(c, beats=length) for c, length in zip(chords, beats, strict=True))
    track = replace(old, key=str(new_key), progression=progression, chords=chords)
    lines: dict[str, Line | None] = {}
    for channel, line in scene.lines.items():
        if line.owner == "copilot" and line.role and ROLES[line.role].register:
            code = reframed(line.code, old, track, ROLES[line.role].home)
            if code != line.code:
                lines[channel] = replace(line, code=code)
    return Patch(lines, track=track)
