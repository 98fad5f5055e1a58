"""The errors that a user is meant to read."""


class JamError(Exception):
    """A failure told in one line: its cause, then its cure."""

    exit_code = 1


class UsageError(JamError):
    """A command, flag or setting was used wrongly."""

    exit_code = 2
