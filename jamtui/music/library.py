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
from jamtui.music.harmony import framed, is_pitched
from jamtui.music.plan import Phase
from jamtui.music.program import Track
from jamtui.music.rewrite import SOUND_NAME
from jamtui.music.roles import ROLES
from jamtui.music.style import Block, Style
from jamtui.music.theory import MODES, diatonic_chords, parse_key
from jamtui.pattern.errors import PatternError
from jamtui.pattern.mini import parse_mini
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


def load_style(name: str) -> Style:
    path = overridable_files(SHIPPED, ".toml").get(name)
    if path is None:
        known = ", ".join(style_names())
        raise UsageError(f"there is no style `{one_line(name, 40)}`; choose from {known}")
    return _load(path, name, path.stat().st_mtime_ns)


@lru_cache(maxsize=32)
def _load(path: Path, name: str, _saved_at: int) -> Style:
    style = replace(read_toml(path, Style), name=name)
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
    try:
        if not anatomy_of(framed(block.code, ANY_TRACK, 0)).slots:
            yield "code", "it has no pattern in quotes"
    except PatternError as error:
        yield "code", str(error)
    for index, variant in enumerate(block.variants):
        try:
            parse_mini(variant)
        except PatternError as error:
            yield f"variants[{index}]", str(error)
