"""Real Tidal, in a GHCi of our own or in somebody's tmux pane."""
