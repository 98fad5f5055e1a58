"""The journal of a set, its fold and its measures."""
