"""The semitones of the scales and chords that Tidal has names for."""


def _by_name(table: str) -> dict[str, tuple[float, ...]]:
    rows = (row.split(":") for row in table.strip().splitlines())
    return {
        name: tuple(map(float, semitones.split()))
        for semitones, names in rows
        for name in names.split()
    }


SCALES = _by_name("""
    0 3 5 7 10: minPent yu
    0 2 4 7 9: majPent gong
    0 2 5 7 9: ritusen zhi
    0 2 5 7 10: egyptian shang
    0 2 3 7 9: kumai
    0 2 3 7 8: hirajoshi
    0 1 5 6 10: iwato
    0 4 6 7 11: chinese
    0 4 5 7 10: indian
    0 1 3 7 8: pelog
    0 2 4 6 11: prometheus
    0 1 4 7 9: scriabin
    0 3 5 8 10: jiao
    0 2 4 6 8 10: whole wholetone messiaen1
    0 3 4 7 8 11: augmented
    0 1 4 5 8 9: augmented2
    0 2 4 7 9 11: hexMajor7
    0 2 3 5 7 10: hexDorian
    0 1 3 5 8 10: hexPhrygian
    0 2 5 7 9 10: hexSus
    0 2 4 5 7 9: hexMajor6
    0 3 5 7 8 10: hexAeolian
    0 2 4 5 7 9 11: major ionian
    0 2 3 5 7 9 10: dorian
    0 1 3 5 7 8 10: phrygian
    0 2 4 6 7 9 11: lydian
    0 2 4 5 7 9 10: mixolydian
    0 2 3 5 7 8 10: aeolian minor melodicMinorDesc
    0 1 3 5 6 8 10: locrian
    0 2 3 5 7 8 11: harmonicMinor
    0 2 4 5 7 8 11: harmonicMajor
    0 2 3 5 7 9 11: melodicMinor
    0 2 4 5 7 8 10: melodicMajor bartok hindu
    0 1 3 6 7 8 11: todi
    0 1 4 6 7 8 11: purvi
    0 1 4 6 7 9 11: marva
    0 1 4 5 7 8 11: bhairav
    0 1 4 5 7 9 10: ahirbhairav
    0 1 3 4 6 8 10: superLocrian
    0 2 3 6 7 9 10: romanianMinor
    0 2 3 6 7 8 11: hungarianMinor
    0 1 3 5 7 8 11: neapolitanMinor
    0 1 4 6 8 10 11: enigmatic
    0 1 4 5 7 8 10: spanish
    0 2 4 6 8 10 11: leadingWhole
    0 2 4 6 7 8 10: lydianMinor
    0 1 3 5 7 9 11: neapolitanMajor
    0 2 4 5 6 8 10: locrianMajor
    0 1 3 4 6 7 9 10: diminished octatonic messiaen2
    0 2 3 5 6 8 9 11: diminished2 octatonic2
    0 2 3 4 6 7 8 10 11: messiaen3
    0 1 2 5 6 7 8 11: messiaen4
    0 1 5 6 7 11: messiaen5
    0 2 4 5 6 8 10 11: messiaen6
    0 1 2 3 5 6 7 8 9 11: messiaen7
    0 1 2 3 4 5 6 7 8 9 10 11: chromatic
    0 1.5 3 5 7 8 10: bayati
    0 1 4 5 7 8.5 10: hijaz
    0 1.5 3.5 5.5 7 8.5 10.5: sikah
    0 2 3.5 5 7 9 10.5: rast
    0 1.5 3 4 6 8 10: saba
    0 1.5 3.5 5 6.5 8.5 10.5: iraq
""")

CHORDS = _by_name("""
    0 4 7: major maj M
    0 4 8: aug plus sharp5
    0 4 7 9: six 6
    0 4 7 9 14: sixNine six9 sixby9 6by9
    0 4 7 11: major7 maj7
    0 4 7 11 14: major9 maj9
    0 4 7 14: add9 dom9
    0 4 7 11 14 17: major11 maj11
    0 4 7 17: add11 dom11
    0 4 7 11 14 21: major13 maj13
    0 4 7 21: add13 dom13
    0 4 7 10: dom7
    0 4 6 10: sevenFlat5 7f5
    0 4 8 10: sevenSharp5 7s5
    0 4 7 10 13: sevenFlat9 7f9
    0 4 7 10 14: nine
    0 4 7 10 14 17: eleven 11
    0 4 7 10 14 17 21: thirteen 13
    0 3 7: minor min m
    0 3 6: diminished dim
    0 3 8: minorSharp5 msharp5 mS5
    0 3 7 9: minor6 min6 m6
    0 3 9 7 14: minorSixNine minor69 min69 minSixNine m69 mSixNine m6by9
    0 3 6 10: minor7flat5 minor7f5 min7flat5 min7f5 m7flat5 m7f5
    0 3 7 10: minor7 min7 m7
    0 3 8 10: minor7sharp5 minor7s5 min7sharp5 min7s5 m7sharp5 m7s5
    0 3 7 10 13: minor7flat9 minor7f9 min7flat9 min7f9 m7flat9 m7f9
    0 3 7 10 14: minor7sharp9 minor7s9 min7sharp9 min7s9 m7sharp9 m7s9 minor9 min9 m9
    0 3 6 9: diminished7 dim7
    0 3 7 10 14 17: minor11 min11 m11
    0 3 7 10 14 17 21: minor13 min13 m13
    0: one 1
    0 7: five 5
    0 2 7: sus2
    0 5 7: sus4
    0 2 7 10: sevenSus2 7sus2
    0 5 7 10: sevenSus4 7sus4
    0 5 7 10 14: nineSus4 ninesus4 9sus4
    0 4 7 10 15: sevenFlat10 7f10
    0 1 13: nineSharp5 9sharp5 9s5
    0 1 14: minor9sharp5 minor9s5 min9sharp5 min9s5 m9sharp5 m9s5
    0 4 8 10 13: sevenSharp5flat9 7s5f9
    0 3 8 10 13: minor7sharp5flat9 m7sharp5flat9
    0 4 7 10 14 18: elevenSharp 11s
    0 3 7 10 14 18: minor11sharp m11sharp m11s
""")
