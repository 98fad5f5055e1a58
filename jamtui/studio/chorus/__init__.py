"""Chorus: four seats write one piece, a voice each and a bar a turn."""
