"""Who plays the patterns and who makes the sound."""
