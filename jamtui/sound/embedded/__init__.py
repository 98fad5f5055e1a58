"""The embedded engine. `engine` runs in jamtui; `live` and `offline` are child processes."""
