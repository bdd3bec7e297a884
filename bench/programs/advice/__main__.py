"""Kernels with one mistake each, and the same kernels after a finding's advice was followed.

A comment "finding: KIND" marks the line that --explain must name. No other line may get a finding.
This reads "KERNEL SECONDS", calls that kernel for so long, and prints the nanoseconds of one call.
"""

import sys
import time

import innocent  # noqa: F401
import memory  # noqa: F401
import outside  # noqa: F401
import vectors  # noqa: F401
from cases import CASES


def time_call(kernel, arguments, seconds):
    kernel(*arguments)
    calls, start = 0, time.thread_time()
    while (elapsed := time.thread_time() - start) < seconds:
        for _ in range(5):
            kernel(*arguments)
        calls += 5
    return 1e9 * elapsed / calls


if sys.argv[1:] == ["--list"]:
    print(*CASES)
else:
    for request in sys.stdin:
        name, seconds = request.split()
        print(time_call(*CASES[name], float(seconds)), flush=True)
