"""Chooses the moments at which XLA's trace is read, and a new one started.

That keeps the trace small, and brings its calls into the checkpoints. Nothing is traced in between,
so no call may be running. That is certain only if the main thread makes all the calls, does the
reading itself, and first sees that every result is ready.
"""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import jax
from jax._src import xla_bridge

from jitscope._ffi import runtime
from jitscope._hosts.jax import compilations
from jitscope._run import signals, stacks

# Reading this many takes about 40 MiB.
_EVENTS_PER_TRACE = 80_000
_LONGEST_SECONDS = 2.0
_READY_SECONDS = 0.0005
_OWN_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
# XLA runs these in the middle of a program.
_CALLBACK_FILES = ("/jax/_src/callback.py", "/jax/_src/debugging.py")

_add_pending_call = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.py_object)(
    ("Py_AddPendingCall", ctypes.pythonapi)
)


class Pauses:
    def __init__(self, read: Callable[[], int]) -> None:
        """The function starts a new trace, and returns the number of events in the old one."""
        self._read = read
        self._is_requested = False
        self._events_per_call = 15.0
        #: For a program whose traces are small, reading them takes 1% of the time at most.
        self._interval = _LONGEST_SECONDS
        self._retry_after = 0.0
        self.note_new_trace()

    def note_new_trace(self) -> None:
        self._calls_before, _ = runtime.count_imported_calls()
        self._started = time.monotonic()
        self._due_since = 0.0

    def request_if_due(self) -> None:
        """Any thread may call this."""
        now, (calls, caller) = time.monotonic(), runtime.count_imported_calls()
        calls -= self._calls_before
        if not calls or caller != os.getpid() or self._is_requested or now < self._retry_after:
            return
        is_large = calls * self._events_per_call >= _EVENTS_PER_TRACE
        if is_large or now - self._started >= self._interval:
            self._due_since = self._due_since or now
            # Unlike a callback of ctypes, this lets a KeyboardInterrupt through to the program.
            self._is_requested = True
            if _add_pending_call(ctypes.pythonapi.PyObject_IsTrue, self):
                self._is_requested = False

    def __bool__(self) -> bool:
        """Python calls this on the main thread, between two of the program's instructions."""
        self._is_requested = False
        if self._due_since and not _is_inside_a_call(sys._getframe().f_back):
            with signals.held():
                stacks.count_as_own(self._pause)
        return False

    def _pause(self) -> None:
        start = time.monotonic()
        # Most programs wait for a result now and then, and the next request comes just after.
        if not wait_for_results(min((start - self._due_since) / 10, 1)):
            self._retry_after = start + 10 * (time.monotonic() - start)
            return
        calls = runtime.count_imported_calls()[0] - self._calls_before
        self._events_per_call = self._read() / max(calls, 1)
        self._interval = max(_LONGEST_SECONDS, 100 * (time.monotonic() - start))


def _is_inside_a_call(frame: FrameType | None) -> bool:
    while frame:
        file = frame.f_code.co_filename
        is_dispatching = frame.f_code.co_name.endswith("cache_miss") and "/jax/" in file
        if is_dispatching or file.endswith(_CALLBACK_FILES) or _is_our_hook(file):
            return True
        frame = frame.f_back
    return compilations.is_compiling()


def _is_our_hook(file: str) -> bool:
    """Our other frames may lie under a whole notebook or test."""
    return file.startswith(tuple(_OWN_FOLDER + part for part in ("_hosts", "_run", "_ffi")))


def wait_for_results(seconds: float = float("inf")) -> bool:
    """Work that is pending would be missing from the trace. Return whether there is none left."""
    deadline = time.monotonic() + seconds
    for array in jax.live_arrays() if xla_bridge.backends_are_initialized() else ():
        # It may have been donated, or have failed, which is for the program to find.
        with suppress(Exception):
            # block_until_ready would keep the program's signal handlers waiting.
            while not array.is_ready():
                if signals.has_raised() or time.monotonic() >= deadline:
                    return False
                time.sleep(_READY_SECONDS)
    return True
