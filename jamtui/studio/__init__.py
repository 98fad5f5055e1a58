"""The band that writes a song, and the Chorus game."""
