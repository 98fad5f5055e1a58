"""A draft as a piece with its sounds, and as a plan that `jamtui play` performs."""

from msgspec.structs import replace

from jamtui.music.plan import Plan
from jamtui.music.theory import MODES, Chord, Key, diatonic_chords, parse_key, pitch_class
from jamtui.studio.band.brief import Player, Timbre
from jamtui.studio.band.draft import Draft
from jamtui.studio.piece import Piece, Tone, Voice
from jamtui.studio.tidal import expression

ROLE_OF: dict[Player, str] = {"lead": "lead", "harmony": "keys", "bass": "bass", "drums": "beat"}

# The sound and the gain of the lead, the harmony, the bass and the drums. The gains were set by
# rendering each part alone, for about -19, -24, -22 and -22 LUFS.
_BANDS: dict[Timbre, tuple[tuple[str, float], ...]] = {
    "piano": (
        ("jam_piano", 1.02), ("jam_piano", 0.86), ("jam_piano", 1), ("jam_kick_soft", 0.93),
    ),
    "soft": (
        ("jam_softlead", 0.91), ("jam_epiano", 0.91), ("jam_sub", 0.82), ("jam_kick_soft", 0.96),
    ),
    "plucked": (
        ("jam_pluck", 1.1), ("jam_epiano", 0.89), ("jam_sub", 0.83), ("jam_kick_soft", 0.96),
    ),
    "synth": (
        ("jam_lead", 0.9), ("jam_pluck", 0.95), ("jam_sub", 0.88), ("jam_kick", 0.96),
    ),
    "heavy": (
        ("jam_supersaw", 0.94), ("jam_pluck", 0.94), ("jam_reese", 0.99), ("jam_kick_hard", 0.95),
    ),
}  # fmt: skip
_PLACES: dict[Player, Tone] = {
    "lead": Tone("", room=0.3),
    "harmony": Tone("", room=0.3, pan=0.4),
    "bass": Tone(""),
    "drums": Tone(""),
}


def piece_of(draft: Draft) -> Piece:
    brief = draft.brief
    voices = tuple(
        Voice(part, ROLE_OF[player], _PLACES[player]._replace(sound=sound, gain=gain))
        for (player, part), (sound, gain) in zip(
            draft.parts.items(), _BANDS[brief.timbre], strict=False
        )
    )
    return Piece(
        brief.title, parse_key(brief.key), brief.bpm, brief.meter, draft.frame.bars, voices
    )


def plan_of(draft: Draft) -> Plan:
    brief, piece, chords = draft.brief, piece_of(draft), draft.frame.chords
    progression = tuple(_degree(chord, piece.key) for chord in chords)
    voiced = diatonic_chords(piece.key, progression)
    return Plan(
        title=brief.title,
        mood=brief.description,
        style=brief.style,
        subgenre="",
        key=str(piece.key),
        bpm=brief.bpm,
        meter=str(brief.meter),
        progression=progression,
        chords=tuple(
            replace(chord, voicing=_shared(chord, plain.voicing, piece.key))
            for chord, plain in zip(chords, voiced, strict=True)
        ),
        parts={voice.role: expression(piece, voice) for voice in piece.voices},
        source="file",
    )


def _degree(chord: Chord, key: Key) -> int:
    """Of its root; a root outside the key counts as the degree above, flattened."""
    above_tonic = (pitch_class(chord.root) - key.root) % 12
    return sum(step < above_tonic for step in MODES[key.mode]) % 7


def _shared(chord: Chord, voicing: tuple[int, ...], key: Key) -> tuple[int, ...]:
    """The degrees of the key's own chord that this chord has too."""
    tones = chord.pitch_classes()
    return tuple(d for d in voicing if (key.root + key.semitones(d)) % 12 in tones) or voicing
