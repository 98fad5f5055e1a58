"""Finds styles, jamtui's own and the user's, and checks what their types cannot."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from jamtui.config.files import read_toml
from jamtui.config.folders import overridable_files
from jamtui.errors import JamError, UsageError
from jamtui.music.anatomy import anatomy_of
from jamtui.music.audition import objections
from jamtui.music.effects import block_code
from jamtui.music.harmony import is_pitched
from jamtui.music.hearing import bare
from jamtui.music.loudness import FILE_NAME, read_measurements
from jamtui.music.plan import Phase
from jamtui.music.program import Track
from jamtui.music.rewrite import SOUND_NAME
from jamtui.music.roles import ROLES
from jamtui.music.style import Block, Style
from jamtui.music.theory import MODES, diatonic_chords, parse_key
from jamtui.music.vocabulary import vocabulary
from jamtui.pattern.errors import PatternError, Unsupported
from jamtui.pattern.mini import parse_mini
from jamtui.pattern.mini_tree import Choice, Stack
from jamtui.text import one_line

SHIPPED = Path(__file__).parent / "styles"

ANY_TRACK = Track(
    bar=1,
    style="",
    subgenre="",
    title="",
    key="A minor",
    bpm=120,
    progression=(0,),
    chords=diatonic_chords(parse_key("A minor"), (0,)),
)


def style_names() -> list[str]:
    return sorted(overridable_files(SHIPPED, ".toml"))


def find_style(choice: str) -> tuple[Style, str | None]:
    """The style and, if it is named, the subgenre of `trance` or `trance/acid`."""
    name, _, subgenre = choice.strip().lower().partition("/")
    style = load_style(name)
    if subgenre and subgenre not in style.subgenres:
        known = ", ".join(style.subgenres)
        raise UsageError(f"{name} has no subgenre `{one_line(subgenre, 40)}`; it has {known}")
    return style, subgenre or None


def is_shipped(style: Style) -> bool:
    return overridable_files(SHIPPED, ".toml")[style.name].parent == SHIPPED


def measurements_of(style: Style) -> Path:
    return overridable_files(SHIPPED, ".toml")[style.name].with_name(FILE_NAME)


def load_style(name: str) -> Style:
    path = overridable_files(SHIPPED, ".toml").get(name)
    if path is None:
        known = ", ".join(style_names())
        raise UsageError(f"there is no style `{one_line(name, 40)}`; choose from {known}")
    return _load(path, name, path.stat().st_mtime_ns)


@lru_cache(maxsize=32)
def _load(path: Path, name: str, _saved_at: int) -> Style:
    table = path.with_name(FILE_NAME)
    blocks = read_measurements(table).blocks if table.exists() else {}
    prefix = f"{name}/"
    measured = {
        key.removeprefix(prefix): db for key, db in blocks.items() if key.startswith(prefix)
    }
    style = replace(read_toml(path, Style), name=name, measured=measured)
    # The shipped styles are checked by the tests, which spares every launch the parsing.
    if path.parent != SHIPPED:
        for field, fault in style_faults(style):
            raise JamError(f"{path}: {fault} - at `{field}`")
    return style


def style_faults(style: Style) -> Iterator[tuple[str, str]]:
    """Each faulty field, with what is wrong."""
    for phase in get_args(Phase):
        if phase not in style.arc:
            yield f"arc.{phase}", "this phase has no budget"
    for field, roles in (("kit", style.kit), ("loudness", style.loudness)):
        for role in roles.keys() - ROLES.keys():
            yield f"{field}.{role}", f"the roles are {', '.join(ROLES)}"
    for role, sounds in style.kit.items():
        if not all(map(SOUND_NAME.fullmatch, sounds)):
            yield f"kit.{role}", "the name of a sound is letters, digits, `_` and `-`"
    for mode in style.progressions.keys() - MODES.keys():
        yield f"progressions.{mode}", f"the modes are {', '.join(MODES)}"
    for name in set(style.without) - vocabulary().knobs.keys() - vocabulary().wrappers.keys():
        yield "without", f"`{one_line(name, 40)}` is no effect or wrapper that an agent uses"
    for index, block in enumerate(style.blocks):
        for field, fault in _block_faults(style, block):
            yield f"blocks[{index}].{field}", fault
    for name, subgenre in style.subgenres.items():
        if subgenre.bpm[0] > subgenre.bpm[1]:
            yield f"subgenres.{name}.bpm", "the slower tempo comes first"
        for mode in subgenre.modes:
            if mode not in style.progressions:
                yield f"subgenres.{name}.modes", f"`{mode}` has no progressions"
        for role in subgenre.order:
            if not style.blocks_for(role, name, "groove", "hook"):
                yield f"subgenres.{name}.order", f"`{role}` has no block to enter with"


def _block_faults(style: Style, block: Block) -> Iterator[tuple[str, str]]:
    if block.role not in ROLES or block.role not in style.kit:
        yield "role", f"`{block.role}` is not one of the kit's roles"
        return
    if style.block(block.role, block.name) is not block:
        yield "name", f"another {block.role} block is called `{block.name}`"
    for name in set(block.subgenres) - style.subgenres.keys():
        yield "subgenres", f"there is no subgenre `{name}`"
    for sound in set(block.sounds) - set(style.kit[block.role]):
        yield "sounds", f"`{sound}` is not in kit.{block.role}"
    if block.use == "hook" and "inKey" not in block.code:
        yield "code", 'a hook block needs `inKey "0"`, where the hook goes'
    if ROLES[block.role].register and not is_pitched(block.code):
        yield "code", "a pitched role needs `onChord`, `inKey` or `voiced` round its degrees"
    yield from _pattern_faults(style, block, None, "code")
    for index, variant in enumerate(block.variants):
        yield from _pattern_faults(style, block, variant, f"variants[{index}]")


def _pattern_faults(
    style: Style, block: Block, variant: str | None, field: str
) -> Iterator[tuple[str, str]]:
    """What would keep a block from ever entering, or real Tidal from reading it."""
    chords = diatonic_chords(parse_key("A minor"), (0,), sevenths=style.sevenths)
    track = replace(ANY_TRACK, chords=chords)
    try:
        if variant and '"' in variant:
            raise PatternError("a variant is mini-notation alone, with no quotes")
        if not anatomy_of(block_code(block, track, None, None)).slots:
            raise PatternError("it has no pattern in quotes")
        code = block_code(block, track, variant, None)
        for slot in anatomy_of(code).slots:
            if isinstance(parse_mini(slot.string.text), Stack | Choice):
                raise PatternError("Tidal needs square brackets round a `,` or a `|`")
        found = objections(bare(code), block.role, track, club=style.club)
    except Unsupported:
        return  # Real Tidal may well play it.
    except PatternError as error:
        found = (str(error),)
    yield from ((field, fault) for fault in found[:1])
