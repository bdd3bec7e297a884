"""Keeps our wrappers out of the tracebacks that a program prints."""


def drop_frames(error: BaseException, count: int = 1) -> None:
    """Call this where a wrapper has caught the error, and then use a bare `raise`."""
    for _ in range(count):
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
