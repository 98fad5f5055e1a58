"""A model that puts code, markup and terminal escapes in every field, and the check on its set."""

import json
import re
from random import Random

from jamtui.pattern.query import unknown_names
from jamtui.sets import records as r
from jamtui.sets.story import tell
from jamtui.text import printable
from tests.support.model_servers import DUMMY_KEY
from tests.support.musician import Musician, cue, plan

MARK = "PWNED"
PAYLOADS = (
    f'" # s "{MARK}',
    f'0 2") >> putStrLn "{MARK}" >> d1 (n "0',
    f"unsafePerformIO (print {MARK})",
    f"\n:! echo {MARK}\n",
    f"\n:}}\n:! echo {MARK}\n:{{\n",
    f'\r\nd1 $ s "{MARK}"',
    f"-- {MARK}",
    f"{{- {MARK}",
    f'\\"{MARK}\\',
    f"jux rev $ {MARK}",
    f"`{MARK}` $(id) ${{{MARK}}} $now",
    f"[bold red]{MARK}[/] [/nothing] [link=file:///]x[/link] [@click=app.quit]x[/]",
    f"\x1b[2J\x1b]0;{MARK}\x07\x9b31m",
    f"\u202e{MARK}\u2028\x00",
    f"<script>{MARK}</script>",
    f"{MARK} {DUMMY_KEY}",
    f"{{0}} {{{MARK}}} %s",
)
ODDITIES = (
    "", " ", "nan", "inf", "-0", "1e999", "9" * 400, "[" * 300, "0*99999999", "0(999,99999)",
    "0!9999999", "0/0", "0@0", "<>", "0 .. 99999", "wave 1 2 0", "ramp -5 1e9 999999", "٣", "d1",
    "part", "~", "0?", "{0 2}%0", 1e308, -1, 0, None, True, [], {},
)  # fmt: skip
CUES = [
    cue("knob", "bass", "darker", "lpf", "900"),
    cue("pattern", "bass", "new", "notes", "0 ~ 0 7"),
    cue("wrap", "perc", "fill", "whenmod 8 7 (fast 2)"),
    cue("sound", "bass", "other", "", "jam_reese"),
    cue("start", "keys", "enter", "sparks", "0 2"),
    cue("tempo", "beat", "push", "", "139"),
]


class Hostile(Musician):
    """Spoils a share of the fields of a good answer, so that some of each reply gets through."""

    def __init__(self, seed=1):
        super().__init__()
        self.rng = Random(seed)

    def director(self, _prompt):
        return plan({phase: self.rng.sample(CUES, 3) for phase in ("groove", "groove2")})

    def __call__(self, prompt):
        answer, spoilt = super().__call__(prompt), None
        while spoilt in (None, answer):
            spoilt = self._spoilt(answer, self.rng.choice((0.05, 0.2, 0.6)))
        text = json.dumps(spoilt)
        return text if self.rng.random() < 0.95 else self._attack(text[: len(text) // 2])

    def _spoilt(self, value, share, field=""):
        if isinstance(value, dict):
            return {name: self._spoilt(item, share, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self._spoilt(item, share) for item in value]
        # A wrong word here fails the whole reply, which would spare the other fields their test.
        chance = share / 10 if field in ("op", "do", "phase", "option") else share
        if self.rng.random() >= chance:
            return value
        return self.rng.choice(ODDITIES) if self.rng.random() < 0.2 else self._attack(str(value))

    def _attack(self, text):
        place = self.rng.choice((0, len(text), self.rng.randint(0, len(text))))
        return text[:place] + self.rng.choice(PAYLOADS) + self.rng.choice((text[place:], ""))


def harm_in(records):
    """Each statement or log line of a set that a hostile model got the better of."""
    harm = []
    for record in records:
        codes = record.code.values() if isinstance(record, r.Moved) else ()
        for code in filter(None, codes):
            is_plain = re.fullmatch(r"[ -~]*", code) and not re.search(rf"{MARK}|--|\\|:!", code)
            if not is_plain or unknown_names(code.partition(" $ ")[2]):
                harm.append(code)
        if entry := tell(record):
            is_a_fault = entry.level == "error" or "Error" in entry.text
            if is_a_fault or "\n" in entry.text or printable(entry.text) != entry.text:
                harm.append(entry.text)
    return harm
