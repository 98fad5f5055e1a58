"""`jamtui export`, with each file read back by what would really read it."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import mido
import pytest

from jamtui.export.midi_file import TICKS
from jamtui.export.performance import Performance
from jamtui.music.patch import Patch
from jamtui.pattern.blocks import split_blocks
from jamtui.pattern.query import onsets
from jamtui.sets import records as r
from jamtui.sets.measures.summary import summarise
from jamtui.sets.recording import Recording
from jamtui.sets.shelf import DEMO
from jamtui.sound.instruments.catalogue import INSTRUMENTS
from tests.support.model_servers import ClaudeServer
from tests.support.musician import Musician
from tests.support.recorded import Scribe, jamtui

FORMAT_1 = Path(__file__).parents[1] / "sets" / "format-1.jsonl"
MARKUP = "</title></pre><script>window.ran=1</script><img src=x onerror='window.ran=1'>"

# Tidal's types with no stream behind them. Each channel is queried, so that its patterns parse.
BOOT = """\
:set -XOverloadedStrings
import Sound.Tidal.Context
import System.IO
mapM_ (`hSetEncoding` utf8) [stdin, stdout]
let count pat = length (queryArc (pat :: ControlPattern) (Arc 0 4))
let p name pat = putStrLn ("played " ++ name ++ " " ++ show (count pat))
let [d1, d2, d3, d4, d5, d6, d7, d8, d9, d10, d11] = map (p . ('d' :) . show) [1 .. 11 :: Int]
let { hush = return () :: IO (); resetCycles = hush }
let setcps pat = (pat :: Pattern Double) `seq` hush
"""


def exported(journal, tmp_path, suffix, *flags):
    out = tmp_path / f"out{suffix}"
    assert jamtui("export", journal, "--to", out, *flags) == 0
    return out


def fired_in_tidal(text):
    """Block by block, as an editor sends them."""
    script = BOOT + "".join(f":{{\n{block}\n:}}\n" for block in text.split("\n\n"))
    ghci = ["ghci", "-v0", "-ignore-dot-ghci"]
    done = subprocess.run(ghci, input=script, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""
    return [line.split()[1:] for line in done.stdout.splitlines()]


@pytest.fixture
def strangers(tmp_path):
    """Every text in it would write a file, if it were taken for code."""
    action = f'writeFile "{tmp_path / "ran"}" ""'
    text = f"a\n\n{action}\r:}}\n:! touch {tmp_path / 'ran'}\x1b[2J {MARKUP} -}} {{-"
    scribe = Scribe(tmp_path / "set.jsonl").track(text, style=text)
    scribe.move("add", "d1", 's "bd*2"\n\n-- a comment\n# gain 1 -- another', reason=text)
    scribe.note(r.Evaluated, code=action, kind="definition").note(r.Bookmarked, label=text)
    scribe.offer(("model", 0.5), ("builtin", 0.5), heard=text).card(text, surprise=text)
    scribe.move("write", "d1", f's "sn"\n:}}\n{action} -- {MARKUP}')
    scribe.card().move("write", f'x" silence >> {action} >> p "{MARKUP}', 's "cp"')
    return scribe.save()


@pytest.mark.needs("ghci")
@pytest.mark.parametrize("journal", [DEMO, FORMAT_1], ids=["demo", "format 1"])
def test_the_tidal_file_loads_in_real_tidal(journal, tmp_path):
    text = exported(journal, tmp_path, ".tidal", "--trust").read_text(encoding="utf-8")
    written = [s for block in split_blocks(text) for s in block.statements if s.channel]
    played = fired_in_tidal(text)
    assert len(played) == len(written) > 20
    for statement, (channel, events) in zip(written, played, strict=True):
        assert (channel, events == "0") == (statement.channel, statement.expression == "silence")


def test_firing_the_blocks_in_order_gives_each_step_s_program(tmp_path):
    text = exported(DEMO, tmp_path, ".tidal").read_text(encoding="utf-8")
    blocks = [block for block in text.split("\n\n") if block.startswith("-- bar")]
    playing = {}
    for step, block in zip(Recording(DEMO).steps, blocks, strict=True):
        assert block.splitlines()[0].endswith(step.words)
        for statement in (s for b in split_blocks(block) for s in b.statements if s.channel):
            playing[statement.channel] = statement.expression.splitlines()[0]
        heard = {channel: line.code for channel, line in step.scene.heard().items()}
        assert {channel: code for channel, code in playing.items() if code != "silence"} == heard


@pytest.mark.needs("ghci")
def test_a_stranger_s_text_stays_in_the_tidal_comments(strangers, tmp_path, capsys):
    text = exported(strangers, tmp_path, ".tidal").read_text(encoding="utf-8")
    assert "--trust" in capsys.readouterr().err
    assert fired_in_tidal(text) == [["d1", "8"], ["d1", "0"]]
    assert not (tmp_path / "ran").exists()
    assert "\x1b" not in text
    assert all(line.startswith("--") for line in text.splitlines() if "writeFile" in line)


def test_a_definition_and_a_line_that_were_fired_again_are_written_again(tmp_path):
    scribe = Scribe(tmp_path / "set.jsonl").track()
    fired = ['let x = s "bd"', "d1 $ x", 'let x = s "sn"', "d1 $ x", 'let x = s "bd"', "d1 $ x"]
    for definition in fired[::2]:
        scribe.note(r.Evaluated, code=definition, kind="definition")
        scribe.card(source="human").move("write", "d1", "x")
    text = exported(scribe.save(), tmp_path, ".tidal", "--trust").read_text(encoding="utf-8")
    assert [row for row in text.splitlines() if row.startswith(("let", "d1"))] == fired


def test_a_line_kept_from_another_track_keeps_its_place(tmp_path):
    code = 's "<bd sn hh>"'
    journal = Scribe(tmp_path / "set.jsonl").track().move("add", "d1", code).track("Second").save()
    text = exported(journal, tmp_path, ".tidal").read_text(encoding="utf-8")
    first, second = (s.expression for b in split_blocks(text) for s in b.statements if s.channel)
    assert first == code
    # The second track resets the cycles four bars into the line.
    assert [event.value["s"] for event in onsets(second, 0, 3)] == ["sn", "hh", "bd"]


def test_a_mixed_line_that_does_not_parse_is_left_out_by_name(tmp_path, capsys):
    scribe = Scribe(tmp_path / "set.jsonl").track().move("add", "d1", 's "bd"')
    journal = scribe.move("add", "d2", 's "sn" (((', level=-3.0).save()
    assert list(midi_notes(exported(journal, tmp_path, ".mid"))) == ["beat"]
    assert "d2 is left out from bar 1" in capsys.readouterr().err
    assert '--   d2 $ s "sn" (((' in exported(journal, tmp_path, ".tidal").read_text("utf-8")


def midi_notes(path):
    """Each track's name, with its notes as (quarter, key, channel)."""
    tracks = {}
    for track in mido.MidiFile(path, charset="utf-8").tracks[1:]:
        tick, tracks[track.name] = 0, []
        for message in track:
            tick += message.time
            if message.type == "note_on":
                tracks[track.name].append((tick / TICKS, message.note, message.channel))
    return tracks


def test_midi_has_a_track_a_role_tempo_changes_and_general_midi_drums(tmp_path):
    scribe = Scribe(tmp_path / "set.jsonl").track(bpm=120)
    scribe.move("add", "d1", 's "<[jam_kick jam_snare] ~ ~ ~>"')
    scribe.move("add", "d5", 'note "<[0 ~ ~ 7] ~ ~ ~>" # s "jam_lead"')
    scribe.track("Second", bpm=90, meter="3/4").move("remove", "d1", None)
    out = exported(scribe.save(), tmp_path, ".mid")
    assert midi_notes(out) == {
        "beat": [(0, 36, 9), (2, 38, 9)],
        "lead": [(0, 60, 0), (3, 67, 0), (16, 60, 0), (18.25, 67, 0)],
    }
    conductor = mido.MidiFile(out).tracks[0]
    assert [round(mido.tempo2bpm(m.tempo)) for m in conductor if m.type == "set_tempo"] == [120, 90]
    assert [m.numerator for m in conductor if m.type == "time_signature"] == [4, 3]
    assert [m.text for m in conductor if m.type == "marker"] == ["First: build", "Second: build"]


@pytest.mark.parametrize(("journal", "track"), [(DEMO, 2), (FORMAT_1, None)], ids=["demo", "hush"])
def test_midi_reads_back_to_the_same_notes_at_the_same_times(journal, track, tmp_path):
    out = exported(journal, tmp_path, ".mid", *(["--track", track] if track else []))
    seconds, read = 0, {}
    for message in mido.MidiFile(out, charset="utf-8"):
        seconds += message.time
        if message.type == "note_on":
            read.setdefault(message.note, []).append(seconds)
    played = set()
    for note in Performance(journal, track).notes():
        own = INSTRUMENTS.get(note.controls["s"])
        key = {"bd": 36, "sn": 38, "cp": 39}.get(note.controls["s"]) or own.drum_note
        played.add((round(note.seconds, 6), key or 60 + note.controls.get("note", 0), note.channel))
    assert sum(map(len, read.values())) == len(played) > 500
    for key in Counter(key for _, key, _ in played):
        times = sorted(at for at, its_key, _ in played if its_key == key)
        assert read[key] == pytest.approx(times, abs=0.002)


def test_training_pairs_hold_the_prompt_the_choice_and_the_rejections(tmp_path):
    scribe = Scribe(tmp_path / "set.jsonl").track().move("add", "d1", 's "bd"')
    scribe.note(r.PromptStored, id="p", text="the rules").exchange(1, fresh="the program")
    refused = {"id": 9, "card": 9, "bar": 5, "role": "beat", "channel": "d1", "name": "rev"}
    refused |= {"op": "wrap", "value": None, "source": "model", "reason": "turn it", "why": ""}
    scribe.note(r.Rejected, by="human", **refused).note(r.Rejected, by="validator", **refused)
    scribe.offer(("model", 0.6), ("builtin", 0.4), chosen=1, exchanges=(1,)).card()
    scribe.move("set_fx", "d1", 's "bd" # lpf 200', "lpf", 200)
    scribe.offer(("builtin", 1)).card().move("set_fx", "d1", 's "bd" # lpf 100', "lpf", 100)
    scribe.offer(("builtin", 1)).card().move("remove", "d1", None).card(source="human")
    scribe.change(r.Restored, why="undo", words="", code={}, patch=Patch(), undoes=4)
    lines = exported(scribe.save(), tmp_path, ".jsonl").read_text(encoding="utf-8").splitlines()
    asked, unasked = map(json.loads, lines)
    system, user, reply = (message["content"] for message in asked["messages"])
    assert (system, user) == ("the rules", "the program")
    chosen = {"op": "set_fx", "channel": "d1", "name": "lpf", "value": "200", "reason": ""}
    assert json.loads(reply)["proposals"] == asked["chosen"] == [chosen]
    assert [(move["op"], move["name"]) for move in asked["rejected"]] == [("wrap", "rev")]
    assert 'd1 $ s "bd" # lpf 200' in unasked["messages"][1]["content"]
    assert unasked["rejected"] == []


def test_a_set_played_with_a_model_gives_its_own_prompts_and_measures(tmp_path, monkeypatch):
    journal = tmp_path / "set.jsonl"
    with ClaudeServer(Musician()) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        flags = ("--moves", 14, "--seed", 1, "--model", server.choice)
        assert jamtui("simulate", *flags, "--record", journal) == 0
    recording = Recording(journal)
    measures = summarise(recording).set
    assert measures.usage.calls == len(recording.exchanges) > 0
    assert measures.judge_preference.won.of > 0
    lines = exported(journal, tmp_path, ".jsonl").read_text(encoding="utf-8").splitlines()
    prompts = {json.loads(line)["messages"][1]["content"] for line in lines}
    assert prompts & {exchange.fresh for exchange in recording.exchanges.values()}


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.asked_for = []
        page.on("request", lambda request: page.asked_for.append(request.url))
        yield page


@pytest.mark.needs("chromium")
def test_the_page_stands_alone_and_a_stranger_s_text_stays_text(browser, strangers, tmp_path):
    out = exported(DEMO, tmp_path, ".html")
    browser.goto(out.as_uri())
    assert browser.asked_for == [out.as_uri()]
    steps = Recording(DEMO).steps
    assert browser.locator(".step").count() == len(steps)
    browser.locator('svg a[href="#step-8"]').click()
    shown = browser.locator(".step:target").inner_text()
    assert steps[7].words in shown
    assert all(
        line.code in shown for c, line in steps[7].scene.heard().items() if c in steps[7].channels
    )
    assert "Phase fit" in browser.locator("#measures").inner_text()
    browser.set_viewport_size({"width": 390, "height": 800})
    assert browser.evaluate("document.documentElement.scrollWidth") == 390

    browser.goto(exported(strangers, tmp_path, ".html", "--force").as_uri())
    assert browser.locator("script, img").count() == 0
    assert browser.evaluate("window.ran") is None
    assert MARKUP in browser.locator("#step-2").inner_text()


def test_audio_is_as_long_as_the_set(tmp_path):
    pytest.importorskip("nanosynth")
    import soundfile

    journal = (
        Scribe(tmp_path / "set.jsonl").track(bpm=240).move("add", "d1", 's "jam_kick*4"').save()
    )
    sound, rate = soundfile.read(exported(journal, tmp_path, ".flac"))
    assert 4 < len(sound) / rate < 10
    assert abs(sound).max() > 0.05


def test_an_export_overwrites_nothing_unasked(tmp_path, capsys):
    journal = Scribe(tmp_path / "set.jsonl").track().move("add", "d1", 's "bd"').save()
    before, out = journal.read_bytes(), tmp_path / "out.TIDAL"
    out.write_text("mine")
    (link := tmp_path / "link.jsonl").hardlink_to(journal)
    for flags, code, told in (
        ((journal, "--force"), 2, "is the set itself"),
        ((link, "--force"), 2, "is the set itself"),
        ((out,), 2, "--force"),
        ((out, "--force", "--track", 2), 2, "no track 2"),
        ((tmp_path / "out.mp3",), 2, ".flac"),
        ((tmp_path / "nowhere" / "out.mid",), 1, "cannot write"),
    ):
        assert jamtui("export", journal, "--to", *flags) == code
        assert told in capsys.readouterr().err
    assert (journal.read_bytes(), out.read_text()) == (before, "mine")
    assert jamtui("export", journal, "--to", out, "--force") == 0
    assert 'd1 $ s "bd"' in out.read_text(encoding="utf-8")
    assert sorted(tmp_path.iterdir()) == [link, out, journal]


def test_a_game_of_chorus_goes_to_the_studio(tmp_path, capsys):
    game, seats = tmp_path / "game.jsonl", "arpeggio,arpeggio,pedal,pedal"
    assert jamtui("chorus", "--seats", seats, "--seed", 1, "--record", game) == 0
    played = capsys.readouterr().out.splitlines()[0]
    assert len(midi_notes(exported(game, tmp_path, ".mid"))) == 4
    assert jamtui("replay", game) == 0
    assert played in capsys.readouterr().out
