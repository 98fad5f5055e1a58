"""The band that writes a song: its brief, its rounds of review, and what it hands over."""
