"""Runs pure Python on request, as a Worker. PEER names a profiler that must start from inside."""

import os
import sys
import threading
import time


def square(x):
    return x * x


def count(steps):
    table = {}
    for i in range(steps):
        table[i & 255] = square(i) + len(str(i))


def descend(depth, steps):
    return descend(depth - 1, steps) if depth else count(steps)


def watched(steps):
    """pyinstrument sees only the thread that starts it."""
    if os.environ.get("PEER") != "pyinstrument":
        return steps()
    from pyinstrument import Profiler

    with Profiler():
        return steps()


def in_threads(steps):
    threads = [
        threading.Thread(target=watched, args=(lambda: count(steps // 8),)) for _ in range(8)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


WORKLOADS = {
    "flat": lambda steps: watched(lambda: count(steps)),
    "deep": lambda steps: watched(lambda: descend(200, steps)),
    "threads": in_threads,
}

for line in sys.stdin:
    name, steps = line.split()
    start = time.perf_counter_ns()
    WORKLOADS[name](int(steps))
    print(time.perf_counter_ns() - start, flush=True)
