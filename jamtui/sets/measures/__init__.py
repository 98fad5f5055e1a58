"""The measures of a recorded set. docs/replay.md defines each."""
