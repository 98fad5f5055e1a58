"""A stand-in model that reads its prompts and answers sensibly: a reply function."""

import re
from random import Random

PHASES = ("build", "groove", "breakdown", "rebuild", "groove2", "outro")
VARY, TRIM = "answer the last phrase with a new figure", "ease its level to suit the others"
CAUSES = {
    "late": "late: no whole reply",
    "hung": "late: no whole reply",
    "trickling": "late: no whole reply",
    "401": "the key was refused",
    "429": "rate limited",
    "529": "is overloaded",
    "refusal": "the model refused",
    "cut off": "cut off",
    "prose": "holds no JSON",
    "10 MB": "256 kB",
}
"""What the log says when the model's server misbehaves."""


def cue(do, part, say, name="", value=""):
    return {"do": do, "part": part, "name": name, "value": value, "say": say}


def plan(cues=None, **fields):
    """`cues` is by phase."""
    return {
        "title": "Paper Lantern",
        "mood": "patient and warm",
        "subgenre": "uplifting",
        "key": "A minor",
        "bpm": 138,
        "progression": [0, 5, 2, 6],
        "hook": "<[4@3 2@3 0@2] [2@3 0@3 5@2] [6@3 4@3 2@2] [3@4 1@2 ~@2]>",
        "parts": [{"part": "lead", "block": "anthem", "sound": "jam_supersaw"}],
        "surprise": "silent_bar",
        "arc": [{"phase": phase, "cues": (cues or {}).get(phase, [])} for phase in PHASES],
    } | fields


def proposal(op, channel, name="", value="", reason="try this next"):
    return {"op": op, "channel": channel, "name": name, "value": value, "reason": reason}


def role_of(prompt):
    fields = prompt.schema["properties"]
    keys = {"proposals": "performer", "title": "director", "odds": "judge", "line": "narrator"}
    return next(role for key, role in keys.items() if key in fields)


class Musician:
    """A keyword named for a role replaces its answer, with a value or a function of the prompt."""

    def __init__(self, **answers):
        self.answers = answers
        self._rng = Random(1)

    def __call__(self, prompt):
        role = role_of(prompt)
        answer = self.answers.get(role, getattr(self, role))
        return answer(prompt) if callable(answer) else answer

    def director(self, _prompt):
        return plan()

    def narrator(self, _prompt):
        return {"line": "The model narrates."}

    def judge(self, prompt):
        options = re.findall(r"^([a-z]): ", prompt.fresh, re.M)
        return {"odds": [{"option": name, "percent": self._rng.randint(5, 50)} for name in options]}

    def performer(self, prompt):
        rng, playing = self._rng, re.findall(r"^(d\d) \$", prompt.fresh, re.M)
        notes = " ".join(rng.choices(("0", "2", "4", "7", "~"), k=8))
        drums = " ".join(rng.choices(("jam_hat", "jam_openhat", "jam_clap", "~"), k=8))
        patterns = [
            proposal("set_pattern", channel, "", drums if channel == "d8" else notes, VARY)
            for channel in playing
            if channel in ("d2", "d4", "d6", "d8", "d9")
        ]
        rng.shuffle(patterns)
        knobs = [
            proposal("set_fx", channel, "gain", f"{rng.uniform(0.93, 1.08):.3f}", TRIM)
            for channel in rng.sample(playing, len(playing))
        ]
        entries = re.findall(r"(d\d) \w+: (\w+)", prompt.fresh.partition("Can add:")[2])
        adds = [proposal("add", *entry, reason="add a layer") for entry in entries]
        return {
            "hears": "a steady groove",
            "proposals": [*patterns[:2], *knobs[:1], *adds, *knobs[1:]][:3],
        }
