"""Ways in from outside the screen: editor, MIDI, OSC and the audience page."""
