"""Functions whose true shares of time are known. Prints those, as JSON.

All work is steps of one chain of arithmetic, which passes through every call, so the processor
cannot overlap two calls. A function's share of the work is then its share of the steps.
"""

import ctypes
import json
import sys
import time

import numpy as np
from numba import njit

CALLS = 1_000_000
SHORT = int(sys.argv[2])
usleep = ctypes.CDLL(None).usleep
usleep.argtypes = [ctypes.c_uint]


@njit(inline="always")
def work(x, steps):
    for _ in range(steps):
        x = (x * 6364136223846793005) ^ 0x5555
    return x


@njit
def empty():
    pass


@njit
def subject(x, steps, sleep_us, empty_calls):
    if sleep_us:
        usleep(sleep_us)
    for _ in range(empty_calls):
        empty()
    return work(x, steps)


@njit
def short(x, steps):
    return work(x, steps)


@njit
def longer(x, steps):
    return work(x, steps)


@njit
def drive(steps, sleeps_us, empty_calls, short_steps):
    x = 1
    for call in range(len(steps)):
        x = subject(x, steps[call], sleeps_us[call], empty_calls)
        x = longer(short(x, short_steps), 3 * short_steps)
    return x


def main(scenario):
    steps, sleeps_us, empty_calls = np.full(CALLS, SHORT), np.zeros(CALLS, np.uint32), 0
    if scenario == "one slow call":
        steps[CALLS // 2] = 4 * SHORT * CALLS
    elif scenario == "sleeps":
        sleeps_us[CALLS // 8 :: CALLS // 4] = 100_000
    elif scenario == "becomes slow":
        steps[CALLS // 2 :] *= 10
    elif scenario == "becomes fast":
        steps[:5000] *= 200
    elif "empty" in scenario:
        empty_calls = 100

    drive(steps[:0], sleeps_us[:0], empty_calls, SHORT)
    start = time.perf_counter()
    drive(steps, sleeps_us, empty_calls, SHORT)
    asleep = sleeps_us.sum() / 1e6 / (time.perf_counter() - start)
    by_name = {"subject": int(steps.sum()), "short": SHORT * CALLS, "longer": 3 * SHORT * CALLS}
    shares = {name: (1 - asleep) * own / sum(by_name.values()) for name, own in by_name.items()}
    shares["subject"] += asleep
    print(json.dumps(shares))


main(sys.argv[1])
