import re
from random import Random

import pytest

from jamtui.errors import UsageError
from jamtui.music.faults.dullness import bars_of
from jamtui.studio.band.draft import assemble
from jamtui.studio.builtin.arranger import arrange
from jamtui.studio.builtin.critic import criticise
from jamtui.studio.builtin.figures import METERS
from tests.support.studio import REQUESTS, builtin_song, fault_counts, final_draft


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("a slow bright waltz in G", {"key": "G major", "beats": 3, "drums": False}),
        ("A SAD JIG IN F# MINOR AT 120 BPM", {"key": "F# minor", "bpm": 120, "unit": 8}),
        ("techno in B flat minor, no drums", {"key": "Bb minor", "groove": True, "drums": False}),
        ("12 bars of 5/4, D dorian", {"key": "D dorian", "beats": 5, "bars": 12}),
        ("a dark tune in a minor", {"key": "A minor"}),
        ("a lofi tune in Em", {"key": "E minor", "style": "lofi"}),
        ("A minor", {"key": "A minor"}),
        ("short, at 999 bpm", {"bars": 8, "bpm": 240}),
        ("a waltz at 96.5 bpm", {"bpm": 96}),
        ("techno, tempo: 125", {"bpm": 125}),
        ("in a at 60 bpm", {"key": "A major", "bpm": 60}),
        ("drumless techno", {"drums": False}),
        ("pop with no synths or drums", {"drums": False, "timbre": "plucked"}),
    ],
)
def test_the_brief_follows_the_request(words, wanted):
    brief = arrange(words, Random(1))
    assert {name: getattr(brief, name) for name in wanted} == wanted


@pytest.mark.parametrize(
    "words", ["a waltz in a garden", "A WALTZ IN A GARDEN", "a tune in a minor key", "I am calm"]
)
def test_ordinary_words_do_not_fix_the_key(words):
    assert len({arrange(words, Random(seed)).key.split()[0] for seed in range(12)}) > 2


def test_moods_set_the_mode_and_the_pace():
    slow, fast = (arrange(words, Random(1)) for words in ("slow, happy, not sad", "fast and dark"))
    assert (slow.key.split()[1], fast.key.split()[1]) == ("major", "minor")
    assert slow.bpm < 90 < 110 < fast.bpm


def test_a_meter_beyond_the_band_is_refused():
    with pytest.raises(UsageError, match="cannot play in 13/16"):
        arrange("a tune in 13/16", Random(1))


@pytest.mark.parametrize("seed", range(20))
def test_a_song_has_a_hook_a_late_peak_and_a_cadence(seed):
    song = builtin_song(REQUESTS[seed % len(REQUESTS)], seed)
    draft, counts = final_draft(song), fault_counts(song)
    lead, frame = draft.parts["lead"], draft.frame
    assert counts == sorted(counts, reverse=True)
    assert counts[-1] <= 2
    bars = bars_of(lead, frame)
    assert bars[0] in bars[4:]
    assert frame.bar_of(max(lead.notes, key=lambda note: note.pitch).begin) > frame.bars / 2
    assert lead.notes[-1].pitch % 12 == draft.parts["bass"].notes[-1].pitch % 12 == frame.key.root
    assert (draft.parts["harmony"].notes[-1].pitch - frame.key.root) % 12 in (3, 4)


@pytest.mark.parametrize("meter", METERS)
@pytest.mark.parametrize("feel", ["calm short", "12 bars of pop", "playful short", "short house"])
def test_every_meter_and_feel_gives_a_readable_song(meter, feel):
    song = builtin_song(f"{feel} in {meter} with drums", len(meter + feel))
    assert str(song.brief.meter) == meter
    assert final_draft(song).count <= 8


def test_seeds_differ_and_each_repeats():
    tunes = [builtin_song("a waltz", seed).rounds[-1].notation["lead"] for seed in (1, 2, 3, 1)]
    assert len(set(tunes)) == 3


def test_the_critic_wants_a_tune():
    brief = arrange("a short waltz in C", Random(1))
    parts = {"lead": "G5/2. | C5/4 C5/4 D5/4", "harmony": "E6/2. | E6/2.", "bass": "C3/2. | C3/2."}
    verdict = criticise(assemble(brief, parts), 1)
    assert not verdict.approve
    assert [change.player for change in verdict.changes] == ["lead"] * 3 + ["harmony"]


def test_a_song_in_sharps_is_written_in_sharps():
    song = builtin_song("a sad ballad in C# minor", 8)
    draft = final_draft(song)
    assert "G#m" in map(str, draft.frame.chords)
    asked = [change.text for change in song.rounds[0].verdicts["checker"].changes]
    assert not re.search(r"[A-G]b\d", " ".join([*song.rounds[-1].notation.values(), *asked]))
