"""What each change does to the scene when it lands."""

from msgspec.structs import replace

from jamtui.music.patch import patched
from jamtui.music.program import Past, Progress, Scene
from jamtui.sets.records import (
    AnyChange,
    CardPlayed,
    Hushed,
    Moved,
    PhaseStarted,
    Restored,
    TrackStarted,
)

RECENT_MOVES = 6


def land(scene: Scene, change: AnyChange) -> Scene:
    progress = scene.progress
    match change:
        case Moved():
            before = scene.lines.get(change.channel)
            past = Past(change.move(), before.code if before else None)
            recent = (*progress.recent, past)[-RECENT_MOVES:]
            scene = replace(scene, progress=replace(progress, recent=recent))
            return patched(scene, change.patch, change.bar)
        case Restored():
            return patched(scene, change.patch, change.bar)
        case CardPlayed():
            progress = replace(
                progress,
                moves=progress.moves + 1,
                last_bar=max(progress.last_bar, change.bar),
                cues_done=progress.cues_done + (() if change.cue is None else (change.cue,)),
                surprised=progress.surprised or change.surprise is not None,
            )
        case PhaseStarted():
            progress = replace(
                progress, section=change.section, since=change.bar, moves=0, cues_done=()
            )
        case TrackStarted():
            progress = Progress(since=change.bar, last_bar=change.bar)
            scene = replace(scene, track=change.track(), plan=change.plan)
        case Hushed():
            playing = tuple(channel for channel, line in scene.lines.items() if not line.muted)
            resting = {channel: replace(line, muted=True) for channel, line in scene.lines.items()}
            return replace(scene, lines=resting, leaving={}, hushed=playing or scene.hushed)
    return replace(scene, progress=progress)


def channels_of(change: AnyChange) -> tuple[str, ...]:
    return tuple(change.patch.lines) if isinstance(change, Moved | Restored) else ()
