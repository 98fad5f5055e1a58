"""The phase machine: where a track is along its arc, and when its next move is due."""

from msgspec.structs import replace

from jamtui.music.complexity import HURRY_BELOW, shortfall
from jamtui.music.plan import Phase, Plan
from jamtui.music.program import Scene, Track
from jamtui.music.style import Style
from jamtui.music.theory import diatonic_chords, parse_key

USUAL_ORDER: tuple[Phase, ...] = ("build", "groove", "breakdown", "rebuild", "groove2", "outro")
GROOVES: tuple[Phase, ...] = ("groove", "groove2")
UNPLANNED_PACE = 8
"""Bars between moves where there is no plan, or the phase is held."""


def track_of(plan: Plan, style: Style, bar: int) -> Track:
    beats = int(plan.meter.partition("/")[0])
    key = parse_key(plan.key)
    voiced = diatonic_chords(key, plan.progression, beats, sevenths=style.sevenths)
    # A song names its own chords, but the blocks that join it still need voicings.
    chords = tuple(
        replace(chord, voicing=chord.voicing or usual.voicing)
        for chord, usual in zip(plan.chords, voiced, strict=False)
    )
    return Track(
        bar=bar,
        style=plan.style,
        subgenre=plan.subgenre,
        title=plan.title,
        key=str(key),
        bpm=plan.bpm,
        meter=plan.meter,
        progression=plan.progression,
        chords=chords or voiced,
        surprise=plan.surprise,
        phrase=style.phrase,
        duck=style.duck if beats == 4 else 0.0,
        ceiling=style.ceiling,
    )


def resting(scene: Scene) -> list[str]:
    """The co-pilot's lines that are muted for the arrangement's sake."""
    return [
        channel
        for channel, line in scene.lines.items()
        if line.muted and line.owner == "copilot" and channel not in scene.desk.locked
    ]


def is_moving_on(scene: Scene) -> bool:
    """Whether the arc advances at all."""
    return scene.plan is not None and scene.desk.director and not scene.desk.hold


def section_end(scene: Scene) -> int:
    assert scene.section
    return scene.progress.since + scene.section.bars


def is_complete(scene: Scene) -> bool:
    """The section has had its moves, so the next card is the change."""
    return is_moving_on(scene) and scene.progress.moves >= _moves_wanted(scene)


def is_overdue(scene: Scene, bar: int) -> bool:
    """The section has used up its bars, however few moves it had."""
    return is_moving_on(scene) and bar >= section_end(scene)


def due_bar(scene: Scene, bars_per_move: int | None = None) -> int:
    """The bar on which Auto lands its next card: a section's moves share out its bars."""
    track, progress = scene.track, scene.progress
    assert track
    if bars_per_move:
        return progress.last_bar + bars_per_move
    grid = max(1, track.phrase // 2)
    # A section that has run over, because its change was turned down, goes on at an easy pace.
    if not is_moving_on(scene) or progress.last_bar >= section_end(scene):
        due = progress.last_bar + UNPLANNED_PACE
        return due + (track.bar - due) % grid
    end = section_end(scene)
    if is_complete(scene):
        return end
    gap = (end - progress.last_bar) / (_moves_wanted(scene) - progress.moves + 1)
    if scene.phase in GROOVES and shortfall(scene) > HURRY_BELOW:
        gap /= 2
    due = progress.last_bar + max(1, round(gap / grid)) * grid
    return min(end, due - (due - track.bar) % grid)


def _moves_wanted(scene: Scene) -> int:
    assert scene.section
    return max(scene.section.moves, len(scene.section.cues))
