"""The package's one exception."""


class Error(Exception):
    """jitscope cannot do what was asked. The message names the cause."""

    __module__ = "jitscope"
