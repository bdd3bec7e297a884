"""Notes when Python starts each thread, which shows whether threads were meant to run together.

Thread.start() returns only once its caller has the GIL back. If the new thread goes straight into
a long jitted call, that is after the call, and so the next thread of a batch starts as the first
one ends. Threads are one batch if their starter waited for nothing between them. Each then counts
as started earlier, and as having waited for the GIL, by the time that start() took before it.
"""

import functools
import resource
import sys
import threading
import time
from typing import Any

from jitscope._ffi import runtime
from jitscope._run import active
from jitscope._run.tracebacks import drop_frames


class _Batch(threading.local):
    delay_ns = 0
    #: As of the return of the latest start().
    waits = -1


_batch = _Batch()


def _count_waits() -> int:
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw


def install() -> None:
    # Without the GIL there is nothing to take turns for.
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        return
    original = threading.Thread.start

    @functools.wraps(original)
    def start(thread: Any) -> None:
        if _count_waits() != _batch.waits:
            _batch.delay_ns = 0
        start_ns = time.monotonic_ns()
        try:
            original(thread)
        except BaseException as error:
            drop_frames(error)
            raise
        if active.recordings and thread.native_id:
            runtime.note_thread_start(thread.native_id, start_ns - _batch.delay_ns, _batch.delay_ns)
        _batch.delay_ns += time.monotonic_ns() - start_ns
        _batch.waits = _count_waits()

    threading.Thread.start = start  # type: ignore[method-assign,assignment]
