"""The built-in Director's cues. Review, given an empty draft, writes the rest of its plan."""

from collections.abc import Sequence

from msgspec.structs import replace

from jamtui.agents.sparks import sparks
from jamtui.music.plan import Cue, Section
from jamtui.music.style import Subgenre

_SURE_TO_PLAY = 6
"""Roles later than this in the order of entry may never be needed."""


def with_spark_cues(arc: Sequence[Section], spark: str, subgenre: Subgenre) -> tuple[Section, ...]:
    """Each of the spark's cues, in the first section of its phase."""
    sections, phases = list(arc), [section.phase for section in arc]
    for cue in sparks()[spark].cues:
        parts = [part for part in cue.parts if part in subgenre.order[:_SURE_TO_PLAY]]
        if parts and cue.phase in phases:
            index = phases.index(cue.phase)
            written = Cue(cue.do, parts[0], cue.say.format(f"the {parts[0]}"))
            sections[index] = replace(sections[index], cues=(*sections[index].cues, written))
    return tuple(sections)
