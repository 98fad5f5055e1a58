"""Whole tracks as the built-in agents play them in Auto."""

import math
from contextlib import closing

from jamtui.engine.virtual import VirtualSet
from jamtui.export.performance import Performance
from jamtui.music.arc import GROOVES
from jamtui.music.complexity import TOLERANCE, shortfall
from tests.support.virtual import setup_for


def simulated(journal, style, *, seed=1, tracks=1, plan=None, **music):
    settings = {"music": {"style": style, "mode": "auto", **music}}
    setup = setup_for(journal, seed=seed, settings=settings, tracks=tracks, plan=plan)
    with closing(VirtualSet(setup)) as virtual:
        virtual.run_unattended()
    return journal


def scenes_by_bar(journal, track=1):
    """The scene at each of a track's bars in which something sounds."""
    return [
        stretch.scene
        for stretch in Performance(journal, track).stretches()
        for _ in range(math.ceil(stretch.start), math.ceil(stretch.end))
    ]


def share_on_target(scenes):
    """For each groove, the share of its bars whose complexity is near enough its target."""
    grooves = {}
    for scene in scenes:
        if scene.phase in GROOVES:
            near = abs(shortfall(scene)) <= TOLERANCE
            grooves.setdefault(scene.progress.section, []).append(near)
    return [sum(bars) / len(bars) for bars in grooves.values()]
