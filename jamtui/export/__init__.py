"""A recorded set as Tidal, audio, MIDI, HTML or training pairs."""
