"""The plans of a recorded set, and the check that they differ."""

from jamtui.music.theory import parse_key
from jamtui.sets import records as r


def repeats(plans):
    """Each key, progression or surprise that comes again within four tracks."""
    features = {
        "key": lambda plan: parse_key(plan.key).root,
        "progression": lambda plan: plan.progression,
        "surprise": lambda plan: plan.surprise,
    }
    return [
        f"track {index + 1} repeats a {name}"
        for name, read in features.items()
        for index, plan in enumerate(plans)
        if read(plan) is not None and read(plan) in map(read, plans[max(0, index - 4) : index])
    ]


def plans_in(records):
    return [record.plan for record in records if isinstance(record, r.TrackStarted)]
