"""Guesses how large XLA's trace has grown, which XLA does not say until the trace has ended."""

import ctypes
import os


class _Statistics(ctypes.Structure):
    """The C library's struct mallinfo2."""

    _fields_ = (
        ("before", ctypes.c_size_t * 7),
        ("in_use", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    )


_ask = getattr(ctypes.CDLL(None), "mallinfo2", None)
if _ask:
    _ask.restype = _Statistics


def measure_resident() -> int:
    with open("/proc/self/statm", "rb") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def measure_small_blocks() -> int:
    """The trace is made of these. Large arrays and Python's objects are not."""
    # With another allocator in its place, the C library has next to nothing in use.
    in_use = _ask().in_use if _ask else 0
    return in_use if in_use > 1 << 20 else measure_resident()
