"""What the Chorus widgets draw, whether a game is being played or replayed."""

from dataclasses import dataclass

from jamtui.studio.chorus.game import Game, Standing, standing_of
from jamtui.studio.chorus.rules import SILENT, VOICES, Grid
from jamtui.studio.chorus.sketch import Sketch
from jamtui.ui.canvas import Canvas

VOICE_INKS = ("d2", "d4", "d6", "d9")


@dataclass(frozen=True)
class View:
    game: Game
    grid: Grid
    voice: int
    bar: int
    standing: Standing
    before: Standing | None = None
    """What `standing` is compared with: the hold, or the turn before."""
    sketch: Sketch | None = None


def sketch_view(sketch: Sketch) -> View:
    game, grid = sketch.game, sketch.grid
    standing, before = standing_of(grid, game.setup), standing_of(game.held, game.setup)
    return View(game, grid, sketch.voice, sketch.target, standing, before, sketch)


def turn_view(game: Game, turns: int, voice: int) -> View:
    """The game once that many turns were resolved, at the bar that the voice wrote last."""
    then = game.after(turns)
    if not turns:
        return View(then, ((SILENT,),) * len(VOICES), voice, 0, standing_of(then.grid, game.setup))
    before = standing_of(game.after(turns - 1).grid, game.setup) if turns > 1 else None
    target = then.turns[-1][voice].target
    return View(then, then.grid, voice, target, standing_of(then.grid, game.setup), before)


class Panel(Canvas):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.playhead: int | None = None
        """The step that is sounding, counted from the first bar."""
