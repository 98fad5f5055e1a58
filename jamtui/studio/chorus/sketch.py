"""The bar that a person is writing, before it is committed."""

from dataclasses import dataclass, field

from jamtui.studio.chorus.game import BarPlayed, Game
from jamtui.studio.chorus.rules import REST, STEPS, TOP_DEGREE, Bar, Grid, with_bar


@dataclass
class Sketch:
    """Each bar that is visited keeps its changes, but only the one in view is committed."""

    game: Game
    voice: int
    target: int
    step: int = 0
    degree: int = 0
    say: str = ""
    notes: str = ""
    _versions: dict[int, list[Bar]] = field(default_factory=dict)

    @property
    def steps(self) -> Bar:
        return self._history[-1]

    @property
    def _history(self) -> list[Bar]:
        return self._versions.setdefault(self.target, [self.game.held[self.voice][self.target]])

    @property
    def grid(self) -> Grid:
        """The piece if this were committed and the other voices held."""
        return with_bar(self.game.held, self.voice, self.target, self.steps)

    def move(self, steps: int = 0, degrees: int = 0) -> None:
        self.step = (self.step + steps) % STEPS
        self.degree = min(TOP_DEGREE, max(0, self.degree + degrees))

    def turn_to(self, bars: int) -> None:
        self.target = min(self.game.turn, max(0, self.target + bars))

    def toggle(self) -> None:
        self.put(REST if self.steps[self.step] == self.degree else self.degree)

    def put(self, token: int) -> None:
        self.write((*self.steps[: self.step], token, *self.steps[self.step + 1 :]))

    def write(self, steps: Bar) -> None:
        if steps != self.steps:
            self._history.append(steps)

    def undo(self) -> None:
        if len(self._history) > 1:
            self._history.pop()

    def played(self) -> BarPlayed:
        return BarPlayed(self.game.turn, self.voice, self.target, self.steps, self.say, self.notes)
