"""A pitch's name as a key would write it."""

from jamtui.music.theory import Key, note_name, pitch_class


def spelt(pitch: int, key: Key | None) -> str:
    """`G#4` in E major and `Ab4` in F minor. A note outside the key has its usual name."""
    for name in key.spelling() if key else ():
        if pitch_class(name) == pitch % 12:
            # The octave is the letter's, so Cb4 lies below middle C.
            natural = pitch - name.count("#") + name.count("b")
            return f"{name}{natural // 12 + 4}"
    return note_name(pitch)
