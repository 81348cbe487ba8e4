"""The error that every command reports as one plain message."""


class UnusableInput(Exception):
    """A file, folder or option that cannot be used. The message names the cause."""
