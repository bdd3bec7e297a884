"""Waits until XLA has finished the calls that were made."""

import glob
import sys
import time
from contextlib import suppress
from types import FrameType

import jax
from jax._src import xla_bridge

from jitscope._run import signals

_POLL_SECONDS = 0.0005
# XLA runs these in the middle of a program.
_CALLBACK_FILES = ("/jax/_src/callback.py", "/jax/_src/debugging.py")


def wait_for_results(deadline: float = float("inf")) -> bool:
    """Work that is pending would be missing from the trace. Return whether there is none left."""
    for array in jax.live_arrays() if xla_bridge.backends_are_initialized() else ():
        # It may have been donated, or have failed, which is for the program to find.
        with suppress(Exception):
            # block_until_ready would keep the program's signal handlers waiting.
            while not array.is_ready():
                if not _wait_a_moment(deadline):
                    return False
    return True


def wait_for_threads(deadline: float) -> bool:
    """Only XLA's threads show a call whose result the program has dropped."""
    # One look could miss work that passes from a later thread in the list to an earlier one.
    while _is_xla_busy() or _is_xla_busy():
        if not _wait_a_moment(deadline):
            return False
    return True


def is_in_callback(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.endswith(_CALLBACK_FILES):
        frame = frame.f_back
    return frame is not None


def _wait_a_moment(deadline: float) -> bool:
    if signals.has_raised() or time.monotonic() >= deadline:
        return False
    time.sleep(_POLL_SECONDS)
    return True


def _is_xla_busy() -> bool:
    return any(map(_is_busy_xla_thread, glob.glob("/proc/self/task/*/stat"))) or any(
        map(is_in_callback, sys._current_frames().values())
    )


def _is_busy_xla_thread(status_file: str) -> bool:
    # The thread may have ended.
    with suppress(OSError), open(status_file, "rb") as file:
        name, _, rest = file.read().rpartition(b") ")
        return b"XLA" in name and rest.startswith((b"R", b"D"))
    return False
