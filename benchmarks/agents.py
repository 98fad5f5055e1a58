"""The agents through the whole engine, against loopback servers: `python -m benchmarks.agents`."""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby, pairwise
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import fmean, median
from typing import Any

from jamtui.agents.providers.models import known_model
from jamtui.engine import commands as c
from jamtui.music.hooks import degrees_in
from jamtui.music.library import load_style
from jamtui.music.plan import SURPRISES
from jamtui.music.program import Scene
from jamtui.music.theory import parse_key
from jamtui.sets import records as r
from jamtui.sets.fold import Fold
from jamtui.sets.story import tell
from tests.support.hostile import MARK, Hostile, harm_in
from tests.support.model_servers import DUMMY_KEY, ClaudeServer, OpenAIServer
from tests.support.musician import CAUSES, Musician, role_of
from tests.support.osc_listener import OscListener
from tests.support.plans import plans_in, repeats
from tests.support.screen import silent_engine
from tests.support.tracks import share_on_target
from tests.support.virtual import Rehearsal
from tests.support.waiting import until

TRACKS = 60
HOSTILE_REPLIES = 10_000
SLOW_SECONDS = 5
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


@contextmanager
def auto_set(
    server: Any, music: dict[str, Any], judged: bool = False, **setup: Any
) -> Iterator[Any]:
    model = server.choice if server else "none"
    os.environ.update(server.env if server else {})
    agents = {"model": model, "judge": model if judged else "builtin", "spend_limit": 1000}
    settings = {"music": {"mode": "auto"} | music, "agents": agents}
    journal = Path(tempfile.mkdtemp(dir=os.environ["XDG_DATA_HOME"])) / "set.jsonl"
    with closing(Rehearsal(journal, settings=settings, **setup)) as played:
        yield played


def novelty(_arguments: argparse.Namespace) -> None:
    style = load_style("trance")
    with OpenAIServer(Musician()) as server:
        for name, model in (("built-in", None), ("a model with one plan", server)):
            with auto_set(model, {}, tracks=TRACKS) as played:
                played.run_unattended()
            records = played.records()
            plans, tracks = plans_in(records), bars_by_track(records)
            tempos, (slowest, fastest) = {plan.bpm for plan in plans}, style.tempo_range
            heard = [(t[0].plan.surprise, is_heard(t)) for t in tracks if t[0].plan.surprise]
            from_model = sum(plan.source == "model" for plan in plans)
            print(f"{len(plans)} tracks, {name} ({from_model} plans from a model):")
            print(f"  repeats within four tracks: {len(repeats(plans))} (goal 0)")
            print(f"  subgenres: {len({p.subgenre for p in plans})} (goal {len(style.subgenres)})")
            span = (max(tempos) - min(tempos)) / (fastest - slowest)
            played_at = len(tempos) / (fastest - slowest + 1)
            print(f"  tempos span {span:.0%} of the range and use {played_at:.0%} of it (goal 70%)")
            print(f"  off the tonic: {fmean(p.progression[0] > 0 for p in plans):.0%} (goal 25%)")
            print(
                f"  surprises heard as promised: {len({s for s, ok in heard if ok})} kinds (goal "
                f"{len(SURPRISES)}); of {len(heard)}, amiss: {[s for s, ok in heard if not ok]}"
            )
            near = [share for track in tracks for share in share_on_target(track)]
            print(
                f"  groove bars within 2 of the target: {fmean(near):.0%}; most of them in "
                f"{sum(share > 0.5 for share in near)} of {len(near)} grooves"
            )


def bars_by_track(records: list[r.AnyRecord]) -> list[list[Scene]]:
    """The scene at every bar, silent ones too."""
    fold, turns, scenes = Fold(), {}, []
    for record in records:
        turns |= {landed.change.bar: landed.scene for landed in fold.apply(record)}
    for bar in range(min(turns), int(fold.position)):
        scenes.append(turns.get(bar) or scenes[-1])
    return [list(bars) for _, bars in groupby(scenes, lambda scene: scene.track.bar)]


def is_heard(bars: list[Scene]) -> bool:
    """Whether a track's bars do what its surprise promises."""
    plan, phases = bars[0].plan, [scene.phase for scene in bars]
    roles = [{line.role for line in scene.heard().values()} for scene in bars]
    drops = [i for i, phase in enumerate(phases) if phase == "groove2" != phases[i - 1]]
    drop, before = drops[-1], bars[drops[-1] - 1]
    peak = [heard for i, heard in enumerate(roles) if i >= drop and phases[i] == "groove2"]
    match plan.surprise:
        case "fake_drop":
            false = drops[0]
            return (
                phases[false : false + 9] == ["groove2"] * 8 + ["breakdown"]
                and "beat" in roles[false] & roles[drop]
                and "beat" not in roles[false + 8]
                and drop - false <= 16
            )
        case "kickless_drop":
            return "bass" in peak[0] and "beat" not in peak[0] and "beat" in peak[8]
        case "silent_bar":
            return bool(roles[drop - 2] and not roles[drop - 1] and "beat" in roles[drop])
        case "key_lift":
            return parse_key(bars[drop].track.key) == parse_key(before.track.key).shifted(2)
        case "solo_breakdown":
            alone = [len(heard) == 1 for i, heard in enumerate(roles) if phases[i] == "breakdown"]
            return all(alone)
        case "stripped_peak":
            steps = [len(later - earlier) for earlier, later in pairwise(peak)]
            return peak[0] == {"beat", "bass", "perc", "lead"} and max(steps) == 1 < sum(steps)
        case "tempo_lift":
            start = phases.index("rebuild")
            rises = [scene.track.bpm - bars[start - 1].track.bpm for scene in bars[start:drop]]
            return list(dict.fromkeys(rises)) == [2, 4]
        case "three_note_hook":
            return len(degrees_in(plan.hook)) == 3 and plan.hook in bars[drop].lines["d5"].code
    raise AssertionError(f"{plan.surprise} is no surprise")


def prompts(arguments: argparse.Namespace) -> None:
    from tokenizers import Tokenizer

    load = Tokenizer.from_file if Path(arguments.tokenizer).is_file() else Tokenizer.from_pretrained
    tokenizer, price = (
        load(arguments.tokenizer).compile(),
        known_model("claude-haiku-5-5", "claude").price,
    )
    for name, opinions in (("left alone", 0), ("with thumbs and rejections", 4)):
        with ClaudeServer(Musician()) as server, auto_set(server, {}, tracks=6) as played:
            for number in range(opinions):
                played.run(8)
                played.send(c.Rate(up=False, channel="d8") if number else c.Steer("darker"))
                for offer in played.engine.table.pool()[-1:]:
                    played.send(c.Reject(offer.id))
            played.run_unattended()
        asked = [prompt for prompt in server.prompts if role_of(prompt) == "performer"]
        fixed = len(tokenizer.encode(asked[0].fixed).ids)
        fresh = [len(tokenizer.encode(prompt.fresh).ids) for prompt in asked]
        uncached = price.input * (fixed * len(fresh) + sum(fresh))
        cached = price.input * sum(fresh) + fixed * (
            price.cache_write + price.cache_read * (len(fresh) - 1)
        )
        print(f"the Performer's prompt over {len(asked)} calls, {name}:")
        print(f"  longest: {fixed + max(fresh)} tokens (goal 3,600), of which {fixed} are fixed")
        print(f"  different prefixes: {len({prompt.fixed for prompt in asked})} (goal 1)")
        print(f"  median fresh: {median(fresh):g} tokens (goal 800)")
        print(f"  input cost saved by the cache: {1 - cached / uncached:.0%} (goal about 70%)")


def in_time(_arguments: argparse.Namespace) -> None:
    with (
        ClaudeServer(Musician(), delay=SLOW_SECONDS) as server,
        auto_set(server, {}, tracks=3) as played,
    ):
        played.run_unattended()
    asked = {e.id: e for e in played.records(r.Exchanged) if e.agent == "performer"}
    rounds = []
    for earlier, offer in pairwise(played.records(r.Offered)):
        if next(card for card in offer.candidates if card.card == offer.chosen).source != "cue":
            is_own = any(earlier.at < asked[id].at for id in offer.exchanges if id in asked)
            rounds.append((any(card.source == "model" for card in offer.candidates), is_own))
    there, own = map(fmean, zip(*rounds, strict=True))
    print(
        f"with a {SLOW_SECONDS} s model, its cards were there for {there:.0%} of {len(rounds)} "
        f"moves (goal 95%); {own:.0%} without those left over from the move before"
    )


def hostile(_arguments: argparse.Namespace) -> None:
    music, leaks = {"bars_per_move": 1}, 0
    with OpenAIServer(Hostile()) as server, auto_set(server, music, judged=True) as played:
        os.environ["JAMTUI_LOCAL_API_KEY"] = DUMMY_KEY
        while len(server.calls) < HOSTILE_REPLIES:
            played.run(0.5)
            leaks += any(MARK in expression for expression in played.player.playing.values())
            server.prompts.clear()
            played.events.clear()
    records = played.records()
    harm = harm_in(records)
    moves = sum(isinstance(record, r.Moved) and record.source == "model" for record in records)
    print(f"{len(server.calls)} hostile replies, {moves} moves played:")
    print(f"  bad statements or log lines: {len(harm) + leaks} (goal 0)", *harm[:5], sep="\n    ")
    print(f"  keys in the journal: {played.path.read_text().count(DUMMY_KEY)} (goal 0)")


def serve_apart(pipe: Connection) -> None:
    """In a process of its own, or writing 10 MB would delay the listener and look like lateness."""
    with ClaudeServer(Musician(), late_by=8) as server:
        pipe.send(server.env)
        while True:
            server.always = pipe.recv()


def on_the_clock(_arguments: argparse.Namespace) -> None:
    """The real engine process and its scheduler, while the SDK loads and the server misbehaves."""
    folder = Path(tempfile.mkdtemp(dir=os.environ["XDG_DATA_HOME"]))
    server, its_end = Pipe()
    Process(target=serve_apart, args=(its_end,), daemon=True).start()
    os.environ.update(server.recv())
    with OscListener() as dirt:
        target = {"target": f"127.0.0.1:{dirt.port}"}
        music = {"mode": "auto", "bpm": 140, "bars_per_move": 2}
        with closing(silent_engine(folder, dirt=target, music=music)) as client:

            def report(what: str, since: float) -> None:
                events = dirt.heard(since)
                bars = {int(event.cycle) for event in events}
                missed = max(bars) - min(bars) + 1 - len(bars)
                spare = [1000 * (event.due - event.arrived) for event in events]
                print(
                    f"{what}: {missed} bars missed, {sum(ms < 0 for ms in spare)} of {len(events)} "
                    f"events late (goal 0); the closest had {min(spare):.0f} ms to spare"
                )

            def logged(text: str, since: int) -> bool:
                return any(text in e.text for x in client.records[since:] if (e := tell(x)))

            dirt.wait_for(40)
            began = time.time()
            time.sleep(6)
            report("with no model", began)
            began = time.time()
            client.send(c.SetModel("claude"))
            until(lambda: logged("asked claude", 0), 120)
            report(f"while the SDK loads ({time.time() - began:.1f} s)", began)
            began = time.time()
            for misbehaviour, cause in CAUSES.items():
                server.send(misbehaviour)
                seen = len(client.records)
                client.send(c.SetModel("claude"))
                until(lambda: logged(cause, seen), 60, cause)  # noqa: B023
            report(f"through {len(CAUSES)} kinds of misbehaviour, each named in the log", began)


def main() -> None:
    parts = {part.__name__: part for part in (novelty, prompts, in_time, hostile, on_the_clock)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument(
        "--tokenizer", default=TOKENIZER, help="a tokenizer.json, or a model's name"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        for name in arguments.only or parts:
            parts[name](arguments)


if __name__ == "__main__":
    main()
