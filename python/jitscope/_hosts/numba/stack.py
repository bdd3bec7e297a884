"""Keeps our hooks' frames from getting in the way of Numba's deep recursion."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from jitscope._hosts.numba.original import Original

_HOOK_FRAMES = 17


@contextmanager
def room_for_hooks() -> Iterator[None]:
    """Our frames must not use up the program's recursion limit."""
    limit = sys.getrecursionlimit()
    with suppress(OverflowError):
        sys.setrecursionlimit(limit + _HOOK_FRAMES)
    try:
        yield
    finally:
        if sys.getrecursionlimit() == limit + _HOOK_FRAMES:
            with suppress(RecursionError):
                sys.setrecursionlimit(limit)


def call_in_one_chunk(original: Original, *args: Any) -> Any:
    """CPython maps and unmaps memory each time a call crosses a 16 kB chunk of its frame stack.

    Our frames can push a hot loop onto such an edge, which slows compiling by a tenth. A frame of
    just over 256 kB gets a chunk of twice that, whose other half serves the calls below it.
    """
    return original(*args)


call_in_one_chunk.__code__ = call_in_one_chunk.__code__.replace(co_stacksize=1 << 15)
