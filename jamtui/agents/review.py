"""Turns a draft into a plan. Review repairs and never rejects, so an empty draft gives the
built-in Director's own plan."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents.brief import leaning_of
from jamtui.agents.builtin.director import with_spark_cues
from jamtui.agents.casting import cast
from jamtui.agents.novelty import WINDOW, Feature
from jamtui.agents.shaping import MAX_CUES, allowed_surprises, shaped_arc, with_surprise
from jamtui.agents.sparks import draw_spark
from jamtui.agents.wishes import Wishes
from jamtui.errors import JamError
from jamtui.music.hooks import degrees_in, shape_of, write_hook
from jamtui.music.idea import Idea
from jamtui.music.moves import Move
from jamtui.music.plan import Plan, Section
from jamtui.music.program import Scene
from jamtui.music.refusal import Refusal
from jamtui.music.roles import ROLES
from jamtui.music.style import Style, Subgenre
from jamtui.music.theory import Key, parse_key
from jamtui.music.validator import validate
from jamtui.pattern.errors import PatternError
from jamtui.text import one_line

TEMPO_BANDS = 5
_HOOK_TRIES = 24


class Draft(Struct, frozen=True, kw_only=True):
    """What a Director asked for. Anything may be missing or wrong."""

    title: str = ""
    mood: str = ""
    subgenre: str = ""
    key: str = ""
    bpm: float = 0
    progression: tuple[int, ...] = ()
    hook: str = ""
    blocks: dict[str, str] = {}
    sounds: dict[str, str] = {}
    arc: tuple[Section, ...] = ()
    surprise: str = ""
    spark: str = ""
    source: Literal["builtin", "model"] = "builtin"


class Review:
    def __init__(
        self, draft: Draft, style: Style, history: Sequence[Plan], wishes: Wishes, rng: Random
    ) -> None:
        self.draft, self.style, self.history, self.wishes = draft, style, history, wishes
        self.rng, self.leaning = rng, leaning_of(wishes.brief, style)
        self.repairs: list[str] = []

    def plan(self) -> Plan:
        draft, style = self.draft, self.style
        name = self._subgenre()
        subgenre = style.subgenre(name)
        key = self._key(subgenre)
        spark = draft.spark or draw_spark(self.history, self.leaning.density, self.rng)
        asked = [self._with_playable_cues(section, subgenre) for section in draft.arc]
        arc = shaped_arc(asked, style, self.wishes, self.rng, self.repairs.append)
        if draft.source == "builtin":
            arc = with_spark_cues(arc, spark, subgenre)
        bpm = self._tempo(subgenre)
        surprise = self._surprise(arc, subgenre, bpm)
        blocks, sounds = cast(
            draft.blocks, draft.sounds, style, name, self.history, self.rng, self.repairs.append
        )
        plan = Plan(
            title=self._title(),
            mood=one_line(draft.mood, 80) or self.rng.choice(self.leaning.moods or style.moods),
            style=style.name,
            subgenre=name,
            key=str(key),
            bpm=bpm,
            progression=self._progression(key),
            blocks=blocks,
            sounds=sounds,
            arc=with_surprise(arc, surprise, style),
            surprise=surprise,
            spark=spark,
            source=draft.source,
        )
        return replace(plan, hook=self._hook(plan))

    def _replaced(self, what: str, asked: object, why: str, given: object) -> None:
        if asked:
            self.repairs.append(f"{what} {one_line(str(asked), 60)} {why}, so it became {given}")

    def _with_playable_cues(self, section: Section, subgenre: Subgenre) -> Section:
        kept = []
        for cue in section.cues[: 2 * MAX_CUES]:
            if cue.do == "tempo" and self.wishes.bpm:
                self.repairs.append(f"a tempo cue in {section.phase} went, as the tempo is fixed")
            elif cue.do != "tempo" and cue.part not in subgenre.order:
                part = one_line(cue.part, 20)
                self.repairs.append(f"a cue in {section.phase} went, as the track has no {part}")
            else:
                kept.append(cue)
        return replace(section, cues=tuple(kept))

    def _subgenre(self) -> str:
        names, asked, bpm = self.style.subgenres, self.draft.subgenre.lower(), self.wishes.bpm
        if self.wishes.subgenre:
            return self.wishes.subgenre
        at_tempo = [name for name, s in names.items() if bpm and s.bpm[0] <= bpm <= s.bpm[1]]
        wanted = self.leaning.among_subgenres(self.style)
        options = [name for name in wanted if name in at_tempo] or at_tempo or wanted
        feature = Feature(self.history, lambda plan: plan.subgenre, len(options))
        if asked in options and not feature.is_stale(asked):
            return asked
        given = feature.fresh(options, self.rng)
        self._replaced("the subgenre", asked, "is recent or not on offer", given)
        return given

    def _key(self, subgenre: Subgenre) -> Key:
        if self.wishes.key:
            return parse_key(self.wishes.key)
        try:
            asked = parse_key(self.draft.key)
        except JamError:
            asked = None
        roots = Feature(self.history, lambda plan: parse_key(plan.key).root)
        playable = asked is not None and asked.mode in self.style.progressions
        if asked and playable and not roots.is_stale(asked.root):
            return asked
        modes = self.leaning.among_modes(subgenre.modes)
        mode = asked.mode if asked and playable else self.rng.choice(modes)
        given = Key(suggested_root(self.history, self.rng), mode)
        self._replaced("the key", self.draft.key, "is recent or does not suit the style", given)
        return given

    def _tempo(self, subgenre: Subgenre) -> float:
        if self.wishes.bpm:
            return self.wishes.bpm
        slowest, fastest = self.style.tempo_range

        def band(bpm: float) -> int:
            return int(TEMPO_BANDS * (bpm - slowest) // (fastest - slowest + 1))

        bands = Feature(self.history, lambda plan: band(plan.bpm), TEMPO_BANDS)
        tempos = Feature(self.history, lambda plan: plan.bpm)
        usual = self.leaning.among_tempos(range(subgenre.bpm[0], subgenre.bpm[1] + 1))
        options = [bpm for bpm in usual if not bands.is_stale(band(bpm))] or usual
        if self.draft.bpm in options and not tempos.is_stale(self.draft.bpm):
            return self.draft.bpm
        given = float(tempos.fresh(options, self.rng))
        self._replaced("the tempo", self.draft.bpm, "is recent or out of range", f"{given:g}")
        return given

    def _progression(self, key: Key) -> tuple[int, ...]:
        asked, library = self.draft.progression, self.style.progressions
        options = library.get(key.mode) or [p for group in library.values() for p in group]
        feature = Feature(self.history, lambda plan: plan.progression)
        last = feature.past[1 - WINDOW :]
        must_leave_home = len(last) == WINDOW - 1 and all(past[:1] == (0,) for past in last)

        def is_new(progression: tuple[int, ...]) -> bool:
            return not feature.is_stale(progression) and not (
                must_leave_home and not progression[0]
            )

        if len(asked) in (2, 4, 8) and set(asked) <= set(range(7)) and is_new(asked):
            return asked
        # Starting a known loop from another of its chords is the gentlest way to a new one.
        turned = [p[turn:] + p[:turn] for p in options for turn in range(1, len(p))]
        new = list(filter(is_new, options)) or list(filter(is_new, turned)) or list(options)
        given = feature.fresh(new, self.rng)
        why = "is recent, starts on the tonic once too often, or is not 2, 4 or 8 degrees"
        self._replaced("the progression", list(asked), why, list(given))
        return given

    def _title(self) -> str:
        titles, asked = self.style.titles, one_line(self.draft.title, 40).split()
        first = Feature(self.history, lambda plan: plan.title.partition(" ")[0].lower())
        if asked and not first.is_stale(asked[0].lower()):
            return " ".join(asked)
        words = {word.lower(): word for word in titles.first}
        rest = asked[1:] or [self.rng.choice(titles.second)]
        given = " ".join([words[first.fresh(words, self.rng)], *rest])
        self._replaced("the title", " ".join(asked), "starts like a recent one", given)
        return given

    def _surprise(self, arc: Sequence[Section], subgenre: Subgenre, bpm: float) -> str | None:
        asked = "" if self.draft.surprise == "none" else self.draft.surprise
        options = allowed_surprises(arc, self.style, subgenre, bpm, self.wishes)
        if not options or not surprise_is_due(self.history):
            self._replaced("the surprise", asked, "comes too soon or lacks what it needs", "none")
            return None
        surprising = [plan for plan in self.history if plan.surprise]
        feature = Feature(surprising, lambda plan: plan.surprise or "", len(options))
        if asked in options and not feature.is_stale(asked):
            return asked
        given = feature.fresh(options, self.rng)
        self._replaced("the surprise", asked, "is recent or lacks what it needs", given)
        return given

    def _hook(self, plan: Plan) -> str:
        role = self.style.hook_role
        if role is None or role not in plan.blocks:
            return ""
        shapes = []
        for past in self.history[-WINDOW:]:
            # A plan.json may hold any text as its hook.
            with suppress(PatternError, ValueError):
                shapes += [shape_of(past.hook)] if past.hook else []
        rhythms = [shape.rhythm for shape in shapes][::-1][: len(self.style.hook.rhythms) - 2]
        three_notes = plan.surprise == "three_note_hook"

        def checked(hook: str) -> str:
            move = Move("add", ROLES[role].channel, plan.blocks[role], hook)
            idea = Idea((move,), "", plan=plan, section=0, structural=True)
            printed = str(validate(idea, Scene(), self.style, 1).idea.moves[0].value)
            shape = shape_of(printed)
            if shape.rhythm in rhythms or any(shape.contour == past.contour for past in shapes):
                raise Refusal("its rhythm or contour is that of a recent hook")
            if three_notes and len(degrees_in(printed)) != 3:
                raise Refusal("the surprise keeps it to three pitches")
            return printed

        if self.draft.hook:
            try:
                return checked(self.draft.hook)
            except Refusal as refusal:
                self._replaced("the hook", self.draft.hook, f"failed ({refusal})", "a new one")
        for _ in range(_HOOK_TRIES):
            hook = write_hook(self.style.hook, plan.progression, self.rng, three_notes=three_notes)
            with suppress(Refusal):
                return checked(hook)
        return hook


def surprise_is_due(history: Sequence[Plan]) -> bool:
    """Every second track, and not the very first."""
    return bool(history) and history[-1].surprise is None


def suggested_root(history: Sequence[Plan], rng: Random) -> int:
    """A root that is not recent: half the time a neighbour of the last on the circle of fifths."""
    roots = Feature(history, lambda plan: parse_key(plan.key).root)
    neighbours = [(root + step) % 12 for root in roots.past[-1:] for step in (5, 7)]
    near = [root for root in neighbours if not roots.is_stale(root)]
    return rng.choice(near) if near and rng.random() < 0.5 else roots.fresh(range(12), rng)
