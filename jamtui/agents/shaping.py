"""The arc of a plan: its order, its budgets, and the room that a surprise needs in it."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

from msgspec.structs import replace

from jamtui.agents.wishes import Wishes
from jamtui.music.arc import USUAL_ORDER
from jamtui.music.plan import SURPRISES, Phase, Section
from jamtui.music.style import Style, Subgenre
from jamtui.text import counted

MAX_SECTIONS = 9
MAX_CUES = 6
TEMPO_LIFT = 2
"""BPM, twice over."""

_MAY_FOLLOW: dict[Phase, tuple[Phase, ...]] = {
    "build": ("groove", "breakdown"),
    "groove": ("breakdown", "groove2"),
    "breakdown": ("rebuild", "groove", "groove2"),
    "rebuild": ("groove", "groove2"),
    "groove2": ("breakdown", "outro"),
    "outro": (),
}


def shaped_arc(
    asked: Sequence[Section],
    style: Style,
    wishes: Wishes,
    rng: Random,
    repaired: Callable[[str], None],
) -> tuple[Section, ...]:
    """The order and cues that were asked for, if they make a track, with the style's budgets."""
    order = [section.phase for section in asked]
    cues = [section.cues for section in asked]
    if not _makes_a_track(order):
        if asked:
            repaired(
                f"the arc {', '.join(order)} does not make a track, so it became the usual one"
            )
        by_phase = {section.phase: section.cues for section in asked}
        order, cues = list(USUAL_ORDER), [by_phase.get(phase, ()) for phase in USUAL_ORDER]
    # However many sections there are, the track keeps to the style's length.
    usual_bars = sum(budget.bars for budget in style.arc.values())
    share = min(1.0, usual_bars / sum(style.arc[phase].bars for phase in order))
    sections = []
    for phase, its_cues in zip(order, cues, strict=True):
        budget = style.arc[phase]
        moves = round(rng.randint(min(budget.moves), max(budget.moves)) * share)
        bars = max(1, round(budget.bars * share / style.phrase)) * style.phrase
        room = MAX_CUES if wishes.bars_per_move else _room_for_cues(phase, bars, style)
        if len(its_cues) > room:
            repaired(f"{phase} has room for {counted(room, 'cue')}, so the later ones went")
        kept = its_cues[:room]
        # Cues come first, and must not use up the move that brings the rise.
        moves += len(kept) if phase == "rebuild" else 0
        if wishes.bars_per_move:
            bars = (max(moves, len(kept)) + 1) * wishes.bars_per_move
        sections.append(Section(phase, bars, moves, kept))
    return tuple(sections)


def _room_for_cues(phase: Phase, bars: int, style: Style) -> int:
    """Auto plays at most two cards a phrase, and a rebuild's last phrase is its rise."""
    free = bars - style.phrase if phase == "rebuild" else bars
    return max(0, min(MAX_CUES, free // max(1, style.phrase // 2) - 1))


def _makes_a_track(order: Sequence[Phase]) -> bool:
    return (
        0 < len(order) <= MAX_SECTIONS
        and (order[0], order[-1]) == ("build", "outro")
        and all(later in _MAY_FOLLOW[earlier] for earlier, later in pairwise(order))
    )


def last_drop(arc: Sequence[Section]) -> int | None:
    """The place in the arc of the last peak that follows a rebuild or a breakdown."""
    drops = [
        index
        for index, (earlier, later) in enumerate(pairwise(arc), 1)
        if later.phase == "groove2" and earlier.phase in ("rebuild", "breakdown")
    ]
    return drops[-1] if drops else None


def allowed_surprises(
    arc: Sequence[Section], style: Style, subgenre: Subgenre, bpm: float, wishes: Wishes
) -> list[str]:
    phases, drops = {section.phase for section in arc}, last_drop(arc) is not None
    kicks, hooks = "beat" in subgenre.order, style.hook_role in subgenre.order
    has_what_it_needs = {
        "fake_drop": drops and kicks,
        "kickless_drop": drops and kicks,
        "silent_bar": drops,
        "key_lift": drops and not wishes.key,
        "solo_breakdown": "breakdown" in phases,
        "stripped_peak": drops and kicks and hooks,
        "tempo_lift": "rebuild" in phases
        and not wishes.bpm
        and bpm <= style.tempo_range[1] - 2 * TEMPO_LIFT,
        "three_note_hook": hooks,
    }
    return [name for name in SURPRISES if has_what_it_needs[name]]


def with_surprise(
    arc: tuple[Section, ...], surprise: str | None, style: Style
) -> tuple[Section, ...]:
    drop = last_drop(arc)
    if surprise != "fake_drop" or drop is None:
        return arc
    peak = arc[drop]
    false_peak = Section("groove2", style.phrase, 0, detour=True)
    detour = (false_peak, replace(false_peak, phase="breakdown"))
    shorter = replace(peak, bars=max(style.phrase, peak.bars - style.phrase))
    return (*arc[:drop], *detour, shorter, *arc[drop + 1 :])
