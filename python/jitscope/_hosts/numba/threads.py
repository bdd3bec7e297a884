"""Notes when Python starts each thread, which shows whether threads were meant to run together.

Thread.start() returns only once its caller has the GIL back. If the new thread goes straight into
a long jitted call, that is after the call, and so the next thread of a batch starts as the first
one ends. Its start is therefore taken to be that of the batch, unless a join came between.
"""

import functools
import sys
import threading
import time
from typing import Any

from jitscope._ffi import runtime
from jitscope._run import active
from jitscope._run.tracebacks import drop_frames

_LONGEST_PAUSE_NS = 10_000_000


class _Batch(threading.local):
    start_ns = 0
    #: When the latest start() returned, or 0 after a join.
    returned_ns = 0


_batch = _Batch()


def install() -> None:
    # Without the GIL there is nothing to take turns for.
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        return
    original_start, original_join = threading.Thread.start, threading.Thread.join

    @functools.wraps(original_start)
    def start(thread: Any) -> None:
        now_ns = time.monotonic_ns()
        if now_ns - _batch.returned_ns > _LONGEST_PAUSE_NS:
            _batch.start_ns = now_ns
        try:
            original_start(thread)
        except BaseException as error:
            drop_frames(error)
            raise
        _batch.returned_ns = time.monotonic_ns()
        if active.recordings and thread.native_id:
            runtime.note_thread_start(thread.native_id, _batch.start_ns)

    @functools.wraps(original_join)
    def join(thread: Any, timeout: float | None = None) -> None:
        _batch.returned_ns = 0
        try:
            original_join(thread, timeout)
        except BaseException as error:
            drop_frames(error)
            raise

    threading.Thread.start = start  # type: ignore[method-assign,assignment]
    threading.Thread.join = join  # type: ignore[method-assign,assignment]
