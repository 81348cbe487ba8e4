"""The errors that every command reports as one plain message."""


class UnusableInput(Exception):
    """A file, folder or option that cannot be used. The message names the cause."""


class CannotStart(RuntimeError):
    """The child failed before any of the learner's code ran, so no grade can be given."""
