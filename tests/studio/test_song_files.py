"""What a song's folder holds, read by real Tidal, a real browser and the live engine."""

import json
import re
import shutil
import signal
import subprocess
import sys

import mido
import msgspec
import numpy as np
import pytest
import soundfile

from jamtui.cli.main import main
from jamtui.music.plan import Plan
from jamtui.studio.band.draft import assemble
from jamtui.studio.band.folder import read_song
from jamtui.studio.band.history import history_page
from jamtui.studio.band.pressing import plan_of
from tests.support.studio import builtin_song, final_draft
from tests.support.tidal_oracle import tidal_onsets
from tests.support.waiting import until

WALTZ = ["compose", "a short waltz in Eb with drums", "--seed", "4", "--model", "none", "--out"]


@pytest.fixture
def folder(tmp_path):
    assert main([*WALTZ, str(tmp_path / "song")]) == 0
    return tmp_path / "song"


def test_the_audio_repeats_exactly_and_sounds_the_score(folder, tmp_path):
    main([*WALTZ, str(tmp_path / "again")])
    assert (folder / "song.wav").read_bytes() == (tmp_path / "again" / "song.wav").read_bytes()
    draft = final_draft(read_song(folder))
    sound, rate = soundfile.read(folder / "song.wav")
    last = draft.parts["lead"].notes[-1]
    ending = sound[round(last.begin * 60 / draft.brief.bpm * rate) :][:rate].mean(axis=1)
    spectrum = np.abs(np.fft.rfft(ending * np.hanning(rate)))
    hertz = round(261.63 * 2 ** (last.pitch / 12))
    assert spectrum[hertz - 3 : hertz + 4].max() > 0.2 * spectrum.max()
    assert 0.2 < np.abs(sound).max() < 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_the_rendering_and_the_same_command_finishes(tmp_path):
    command = ["compose", "a waltz at 40 bpm", "--seed=1", "--model=none", f"--out={tmp_path}"]
    with subprocess.Popen(
        [sys.executable, "-m", "jamtui", *command],
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs deaf to Ctrl-C, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        until(lambda: any(tmp_path.glob(".jamtui-*")))
        run.send_signal(signal.SIGINT)
        assert "Run the same command to continue" in run.stderr.read()
    assert run.returncode == 130
    assert not [*tmp_path.glob("*.wav"), *tmp_path.glob(".jamtui-*")]
    assert main(command) == 0
    assert read_song(tmp_path).published


def test_the_midi_file_holds_every_note(folder):
    draft, file = final_draft(read_song(folder)), mido.MidiFile(folder / "song.mid")
    struck = {t.name: [e.note - 60 for e in t if e.type == "note_on"] for t in file.tracks}
    assert struck["lead"] == [note.pitch for note in draft.parts["lead"].notes]
    assert len(struck["drums"]) == len(draft.parts["drums"].notes)
    assert file.length == pytest.approx(8 * 3 * 60 / draft.brief.bpm, abs=0.01)


@pytest.mark.needs("ghci")
def test_real_tidal_plays_the_notes_of_the_score(folder):
    draft = final_draft(read_song(folder))
    text = (folder / "song.tidal").read_text()
    assert f"setcps ({draft.brief.bpm}/60/3)" in text
    written = re.findall(r"-- (\w+)\nd\d \$ (.*\n(?:  .*\n)*)", text)
    cases = [(draft.parts[name], code) for name, code in written]
    awkward = {
        "lead": "r/4 G4/2~ | G4/8 Bb4/16. r/32 Eb5/2" + " | Eb5/2." * 6,
        "harmony": "E4/2 Eb4/4 | r/2." + " | G3/2." * 6,
        "bass": "Eb2/2.",
        "drums": "C2/4 D3/4 F#4/4",
    }
    tied = assemble(draft.brief, awkward)
    cases += zip(tied.parts.values(), plan_of(tied).parts.values(), strict=True)
    assert len(cases) == 8
    for (part, _), events in zip(cases, tidal_onsets([c for _, c in cases], range(8)), strict=True):
        heard = sorted((3 * begin, 3 * end, value.get("note")) for begin, end, value in events)
        assert heard == [(n.begin, n.end, n.pitch if part.pitched else None) for n in part.notes]


def test_the_copilot_performs_the_plan(folder, tmp_path):
    plan = msgspec.json.decode((folder / "plan.json").read_bytes(), type=Plan)
    journal = tmp_path / "set.jsonl"
    assert (
        main(["simulate", str(folder / "plan.json"), "--tracks", "1", "--record", str(journal)])
        == 0
    )
    records = [json.loads(line) for line in journal.read_text().splitlines()]
    track = next(record for record in records if record["type"] == "track")
    assert (track["title"], track["meter"]) == (plan.title, "3/4")
    code = " ".join(str(record["code"]) for record in records if record["type"] == "move")
    for part in plan.parts.values():
        assert re.search(r'"(<.*>)"', part)[1] in code


@pytest.mark.needs("chromium")
def test_the_history_works_offline_in_a_browser(folder):
    from playwright.sync_api import sync_playwright

    song = read_song(folder)
    marked_up = builtin_song("a <b id=bold>waltz</b> & $more", 1)
    drafts = {r.number: assemble(marked_up.brief, r.notation) for r in marked_up.rounds}
    (folder / "other.html").write_text(
        history_page(marked_up, drafts, dict.fromkeys(drafts, "")), "utf-8"
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True).new_page()
        troubles = []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or troubles.append(r.url))
        page.goto((folder / "history.html").as_uri())
        assert page.locator("section").count() == len(song.rounds) > 1
        assert page.locator(".verdict").count() == 2 * len(song.rounds)
        notes = sum(len(part.notes) for part in final_draft(song).parts.values())
        assert page.locator(".chosen rect.note").count() == notes
        assert page.locator("#round-1 .count").first.is_visible()
        page.wait_for_function("[...document.querySelectorAll('audio')].every(a => a.duration > 8)")
        page.locator(".chosen svg").click()
        page.wait_for_function("document.querySelector('.chosen audio').currentTime > 4")
        page.wait_for_function("document.querySelector('.playhead').style.visibility == 'visible'")
        assert not troubles
        page.goto((folder / "other.html").as_uri())
        assert page.locator("#bold").count() == 0
        assert "<b id=bold>waltz</b> & $more" in page.inner_text("body")
