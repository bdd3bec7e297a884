"""jitscope.now() in Python. Each host that can compile it says so itself."""

import time


class _Clock:
    """now() returns the nanoseconds of time.monotonic_ns(), in Python and in jitted code."""

    __module__ = "jitscope"
    __name__ = "now"

    def __call__(self) -> int:
        return time.monotonic_ns()

    def __reduce__(self) -> str:
        return "now"


now = _Clock()
