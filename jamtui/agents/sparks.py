"""The creative constraints that set one plan apart from the next, from sparks.toml."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

from msgspec import Struct

from jamtui.agents.novelty import Feature
from jamtui.config.files import read_toml
from jamtui.music.plan import CueAction, Phase, Plan


class SparkCue(Struct, frozen=True, forbid_unknown_fields=True):
    phase: Phase
    do: CueAction
    parts: tuple[str, ...]
    """It goes to the first of these that the track has."""
    say: str
    """With `{}` for the part. The steering rules must know its words."""


class Spark(Struct, frozen=True, forbid_unknown_fields=True):
    says: str
    density: int
    """Whether it thins the music (-1), fills it (1), or neither."""
    cues: tuple[SparkCue, ...]
    """The built-in Director's way of following it."""


@cache
def sparks() -> dict[str, Spark]:
    listed = read_toml(Path(__file__).with_suffix(".toml"), dict[str, list[Spark]])["sparks"]
    return {spark.says: spark for spark in listed}


def draw_spark(history: Sequence[Plan], density: int, rng: Random) -> str:
    """One that has waited long, and does not go against the brief."""
    options = [says for says, spark in sparks().items() if spark.density * density >= 0]
    return Feature(history, lambda plan: plan.spark).fresh(options, rng)
