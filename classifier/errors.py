"""Errors whose message is meant for the user."""


class WebgroveError(Exception):
    """The work cannot go on. The message names the cause and, where there is one, the remedy."""


class InputError(WebgroveError):
    """Something that the user gave is wrong."""


class LimitError(InputError):
    """A document is past one of the stated limits."""


class TableUnavailableError(WebgroveError):
    """A built-in table is not cached and cannot be downloaded."""
