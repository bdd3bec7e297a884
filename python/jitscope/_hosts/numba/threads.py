"""Notes when Python starts each thread, which shows whether threads were meant to run together."""

import functools
import sys
import threading
import time
from typing import Any

from jitscope._ffi import runtime
from jitscope._run import active


def install() -> None:
    # Without the GIL there is nothing to take turns for.
    if not getattr(sys, "_is_gil_enabled", lambda: True)():
        return
    original = threading.Thread.start

    @functools.wraps(original)
    def start(thread: Any) -> None:
        start_ns = time.monotonic_ns()
        original(thread)
        if active.recordings and thread.native_id:
            runtime.note_thread_start(thread.native_id, start_ns)

    threading.Thread.start = start  # type: ignore[method-assign,assignment]
