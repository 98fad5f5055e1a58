"""The Chorus screen."""
